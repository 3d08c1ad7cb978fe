package io.karve.cli.control;

import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.core.node.AfterReboot;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the words of {@code scontrol reboot} and {@code cancel_reboot}. */
final class NodeReboot {
    private NodeReboot() {}

    static GatewayCall.RebootNodes parse(List<String> words, Gateway gateway) {
        boolean asap = false;
        AfterReboot next = AfterReboot.UNCHANGED;
        String reason = "";
        var names = new ArrayList<String>();
        for (String word : words) {
            String[] pair = word.split("=", 2);
            if (word.equalsIgnoreCase("ASAP")) {
                asap = true;
            } else if (pair.length == 1) {
                names.add(word);
            } else if (pair[0].equalsIgnoreCase("reason")) {
                reason = pair[1];
            } else if (word.matches("(?i)nextstate=(resume|down)")) {
                next = AfterReboot.valueOf(pair[1].toUpperCase(Locale.ROOT));
            } else {
                throw new InvalidInputException(word
                        + " is not supported; expected reboot [ASAP] [nextstate=RESUME|DOWN] [reason=TEXT] ALL|NODES");
            }
        }
        return new GatewayCall.RebootNodes(nodes(names, gateway), asap, next, reason);
    }

    static GatewayCall.ChangeNodes cancel(List<String> words, Gateway gateway) {
        return new GatewayCall.ChangeNodes(nodes(words, gateway), GatewayCall.NodeChange.CANCEL_REBOOT, "");
    }

    /** Only one word may name them, so that a reason without its quotes reboots nothing. */
    static List<String> nodes(List<String> words, Gateway gateway) {
        if (words.size() != 1) {
            throw new InvalidInputException(
                    "name the nodes in one word, such as n[1-4], or say ALL; put a reason in quotes");
        }
        return words.getFirst().equalsIgnoreCase("ALL")
                ? gateway.call(new GatewayCall.DescribeCluster()).nodes().stream()
                        .map(ClusterView.Node::name)
                        .toList()
                : Lists.hosts(words.getFirst());
    }
}
