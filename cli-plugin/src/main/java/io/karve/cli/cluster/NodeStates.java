package io.karve.cli.cluster;

import io.karve.cli.nodes.NodeState;
import io.karve.cli.selection.Lists;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ClusterView;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** What {@code sinfo -t} selects. As in Slurm, idle includes drained nodes and alloc includes mixed ones. */
final class NodeStates {
    private NodeStates() {}

    /** Any of a list with commas, or all of one with ampersands. */
    static Predicate<NodeState> parse(String text) {
        List<Predicate<NodeState>> tests =
                Lists.split(text.replace('&', ',')).stream().map(NodeStates::of).toList();
        return text.contains("&")
                ? state -> tests.stream().allMatch(test -> test.test(state))
                : state -> tests.stream().anyMatch(test -> test.test(state));
    }

    private static Predicate<NodeState> of(String word) {
        if (word.matches("[~!].+")) {
            return of(word.substring(1)).negate();
        }
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "all" -> _ -> true;
            case "idle" -> state -> state.base() == NodeState.Base.IDLE;
            case "mix", "mixed" -> state -> state.base() == NodeState.Base.MIXED;
            case "alloc", "allocated" -> NodeState::isBusy;
            case "comp", "completing" -> NodeState::completing;
            case "down" -> state -> state.base() == NodeState.Base.DOWN;
            case "drain" -> NodeState::drain;
            case "drained" -> state -> state.drain() && !state.isBusy();
            case "drng", "draining" -> state -> state.drain() && state.isBusy();
            case "maint" -> NodeState::isInMaintenance;
            case "resv", "reserved" -> NodeState::isReserved;
            case "reboot" -> state -> state.rebooting() != ClusterView.Rebooting.NO;
            case "reboot_requested" -> state -> state.rebooting() == ClusterView.Rebooting.REQUESTED;
            case "reboot_issued", "reboot^" -> state -> state.rebooting() == ClusterView.Rebooting.ISSUED;
            case "power_down" -> state -> state.powering() == ClusterView.Powering.DOWN_REQUESTED;
            case "powering_down" -> state -> state.powering() == ClusterView.Powering.GOING_DOWN;
            case "powered_down" -> state -> state.powering() == ClusterView.Powering.OFF;
            case "powering_up" -> state -> state.powering() == ClusterView.Powering.COMING_UP;
            case "no_respond" -> state -> !state.responding();
            // No node of Karve's is ever in one of these.
            case "blocked",
                    "cloud",
                    "inval",
                    "npc",
                    "perfctrs",
                    "futr",
                    "fail",
                    "future",
                    "planned",
                    "unk",
                    "unknown" -> _ -> false;
            default ->
                throw new InvalidInputException(
                        "Bad state string: " + word
                                + "; the states are idle, mixed, allocated, completing, down, drain, drained, draining, reboot, maint, reserved, power_down, powering_down, powered_down, powering_up and no_respond");
        };
    }
}
