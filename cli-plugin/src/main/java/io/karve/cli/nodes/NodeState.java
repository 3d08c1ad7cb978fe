package io.karve.cli.nodes;

import io.karve.protocol.gateway.ClusterView;
import java.util.Locale;

/** A node's state as Slurm has it: a base, and flags on top. */
public record NodeState(
        Base base,
        boolean drain,
        boolean completing,
        boolean responding,
        ClusterView.Rebooting rebooting,
        ClusterView.Powering powering,
        ClusterView.Reserved reserved) {
    public enum Base {
        DOWN,
        IDLE,
        ALLOCATED,
        MIXED
    }

    public static NodeState of(ClusterView.Node node) {
        ClusterView.Outage outage = node.outage();
        int used = node.allocated().cores();
        Base base;
        if (outage != null && outage.down()) {
            base = Base.DOWN;
        } else if (used == 0) {
            base = Base.IDLE;
        } else {
            base = used < node.offered().cores() ? Base.MIXED : Base.ALLOCATED;
        }
        return new NodeState(
                base,
                outage != null && !outage.down(),
                node.completing(),
                node.responding(),
                node.rebooting(),
                node.powering(),
                node.reserved());
    }

    public boolean isBusy() {
        return base == Base.ALLOCATED || base == Base.MIXED || (completing && base == Base.IDLE);
    }

    public boolean isReserved() {
        return reserved != ClusterView.Reserved.NO;
    }

    public boolean isInMaintenance() {
        return reserved == ClusterView.Reserved.FOR_MAINTENANCE;
    }

    public boolean takesJobs() {
        return base != Base.DOWN && !drain && responding;
    }

    /** As in {@code sinfo -l}. */
    String word() {
        if (rebooting == ClusterView.Rebooting.ISSUED) {
            return "reboot^";
        }
        String word;
        if (drain) {
            word = isBusy() ? "draining" : "drained";
        } else {
            word = completing && base != Base.DOWN ? "completing" : base.name().toLowerCase(Locale.ROOT);
        }
        if (word.equals("idle") && isReserved() && (isInMaintenance() || powering == ClusterView.Powering.ON)) {
            word = isInMaintenance() ? "maint" : "reserved";
        } else if (isInMaintenance()) {
            return word + "$";
        }
        return word
                + switch (powering) {
                    case ON -> !responding ? "*" : rebooting == ClusterView.Rebooting.REQUESTED ? "@" : "";
                    case DOWN_REQUESTED -> "!";
                    case GOING_DOWN -> "%";
                    case OFF -> "~";
                    case COMING_UP -> "#";
                };
    }

    /** As in plain {@code sinfo}. */
    String code() {
        return word().replace("draining", "drng")
                .replace("drained", "drain")
                .replace("completing", "comp")
                .replace("allocated", "alloc")
                .replace("mixed", "mix")
                .replace("reboot", "boot")
                .replace("reserved", "resv");
    }

    /** As in {@code scontrol show node}. */
    public String flags() {
        return base
                + (completing ? "+COMPLETING" : "")
                + (drain ? "+DRAIN" : "")
                + (isInMaintenance() ? "+MAINTENANCE" : "")
                + (isReserved() ? "+RESERVED" : "")
                + (rebooting == ClusterView.Rebooting.NO ? "" : "+REBOOT_" + rebooting)
                + switch (powering) {
                    case ON -> "";
                    case DOWN_REQUESTED -> "+POWER_DOWN";
                    case GOING_DOWN -> "+POWERING_DOWN";
                    case OFF -> "+POWERED_DOWN";
                    case COMING_UP -> "+POWERING_UP";
                }
                + (responding ? "" : "+NOT_RESPONDING");
    }

    /** Its place in Slurm's sort order. */
    int rank() {
        int rank = switch (base) {
            case DOWN -> 0;
            case IDLE -> 1;
            case ALLOCATED -> 2;
            case MIXED -> 3;
        };
        return rank
                + (drain ? 4 : 0)
                + (completing ? 8 : 0)
                + (responding ? 0 : 16)
                + (isReserved() ? 32 : 0)
                + (isInMaintenance() ? 64 : 0)
                + switch (powering) {
                    case ON -> 0;
                    case OFF -> 128;
                    case COMING_UP -> 256;
                    case GOING_DOWN -> 512;
                    case DOWN_REQUESTED -> 1024;
                };
    }
}
