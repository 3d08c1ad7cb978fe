package io.karve.cli.control;

import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.GatewayCall.NodeChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Reads the words of {@code scontrol update} for nodes. */
final class NodeUpdate {
    private static final String FORM = "NodeName=LIST State=DRAIN|DOWN|RESUME [Reason=TEXT]";

    private NodeUpdate() {}

    static List<GatewayCall.ChangeNodes> parse(List<String> words, Gateway gateway) {
        var values = new HashMap<String, String>();
        for (String word : words) {
            String[] pair = word.split("=", 2);
            if (pair[0].equalsIgnoreCase("StepId")) {
                JobUpdate.glossary().refuse(pair[0]);
            }
            String key = Keywords.ofNodes()
                    .find(pair[0])
                    .filter(_ -> pair.length == 2)
                    .orElseThrow(() -> new InvalidInputException("update " + pair[0]
                            + " is not supported; scontrol updates only JobId=JOB KEY=VALUE, PartitionName=NAME KEY=VALUE and "
                            + FORM));
            values.put(key, pair[1]);
        }
        String list = values.get("NodeName");
        String state = values.get("State");
        String reason = values.getOrDefault("Reason", "");
        if (list == null || (state == null && reason.isBlank())) {
            throw new InvalidInputException("expected update " + FORM);
        }
        List<String> nodes = list.equals("ALL")
                ? NodeReboot.nodes(List.of(list), gateway)
                : InvalidInputException.at("NodeName", () -> Lists.hosts(list));
        if (state == null) {
            return reworded(nodes, reason, gateway);
        }
        String meant = Keywords.ofNodeStates()
                .find(state)
                .orElseThrow(() -> new InvalidInputException(
                        "State=" + state + " is not supported; use DRAIN, DOWN, RESUME, POWER_DOWN or POWER_UP"));
        NodeChange change =
                meant.equals("IDLE") || meant.equals("UNDRAIN") ? NodeChange.RESUME : NodeChange.valueOf(meant);
        if (reason.isBlank() && (change == NodeChange.DRAIN || change == NodeChange.DOWN)) {
            throw new InvalidInputException(
                    "You must specify a reason when DOWNING or DRAINING a node: add Reason=TEXT");
        }
        if (!reason.isBlank() && change == NodeChange.POWER_UP) {
            throw new InvalidInputException("State=POWER_UP keeps no reason; leave it out");
        }
        List<String> changed =
                meant.equals("UNDRAIN") ? without(nodes, outages(nodes, gateway).getOrDefault(true, List.of())) : nodes;
        return List.of(new GatewayCall.ChangeNodes(changed, change, reason));
    }

    /** The words of {@code scontrol power}, which is short for an update. */
    static List<GatewayCall.ChangeNodes> power(List<String> words, Gateway gateway) {
        String state = String.join("_", words.subList(0, Math.max(0, words.size() - 1)));
        if (!state.matches("(?i)up|down(_asap|_force)?")) {
            throw new InvalidInputException("expected power up|down [asap] ALL|NODES");
        }
        return parse(List.of("NodeName=" + words.getLast(), "State=POWER_" + state), gateway);
    }

    private static List<GatewayCall.ChangeNodes> reworded(List<String> nodes, String reason, Gateway gateway) {
        Map<Boolean, List<String>> byDown = outages(nodes, gateway);
        List<String> others =
                without(nodes, byDown.values().stream().flatMap(List::stream).toList());
        if (!others.isEmpty()) {
            throw new InvalidInputException(
                    new HostList(others) + " is neither drained nor down, so it has no reason; add State=DRAIN");
        }
        return byDown.entrySet().stream()
                .map(some -> new GatewayCall.ChangeNodes(
                        some.getValue(), some.getKey() ? NodeChange.DOWN : NodeChange.DRAIN, reason))
                .toList();
    }

    /** Those of the nodes that are out of service, by whether they are down. */
    private static Map<Boolean, List<String>> outages(List<String> nodes, Gateway gateway) {
        Set<String> named = Set.copyOf(nodes);
        var byDown = new HashMap<Boolean, List<String>>();
        for (ClusterView.Node node :
                gateway.call(new GatewayCall.DescribeCluster()).nodes()) {
            if (node.outage() != null && named.contains(node.name())) {
                byDown.computeIfAbsent(node.outage().down(), _ -> new ArrayList<>())
                        .add(node.name());
            }
        }
        return byDown;
    }

    private static List<String> without(List<String> nodes, List<String> left) {
        return nodes.stream().filter(Predicate.not(Set.copyOf(left)::contains)).toList();
    }
}
