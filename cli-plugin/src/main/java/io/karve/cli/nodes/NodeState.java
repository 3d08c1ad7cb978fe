package io.karve.cli.nodes;

import io.karve.protocol.gateway.ClusterView;
import java.util.Locale;

/** A node's state as Slurm has it: a base, and flags on top. */
public record NodeState(Base base, boolean drain, boolean completing, boolean responding) {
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
        return new NodeState(base, outage != null && !outage.down(), node.completing(), node.responding());
    }

    public boolean isBusy() {
        return base == Base.ALLOCATED || base == Base.MIXED || (completing && base == Base.IDLE);
    }

    public boolean takesJobs() {
        return base != Base.DOWN && !drain && responding;
    }

    /** As in {@code sinfo -l}. */
    String word() {
        String word;
        if (drain) {
            word = isBusy() ? "draining" : "drained";
        } else {
            word = completing && base != Base.DOWN ? "completing" : base.name().toLowerCase(Locale.ROOT);
        }
        return responding ? word : word + "*";
    }

    /** As in plain {@code sinfo}. */
    String code() {
        return word().replace("draining", "drng")
                .replace("drained", "drain")
                .replace("completing", "comp")
                .replace("allocated", "alloc")
                .replace("mixed", "mix");
    }

    /** As in {@code scontrol show node}. */
    public String flags() {
        return base
                + (completing ? "+COMPLETING" : "")
                + (drain ? "+DRAIN" : "")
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
        return rank + (drain ? 4 : 0) + (completing ? 8 : 0) + (responding ? 0 : 16);
    }
}
