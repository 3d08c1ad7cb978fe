package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** topology.conf as labels of the Nodes, one for each level of switches. */
final class SwitchTree {
    private static final int DEEPEST = 8;
    private static final String LABEL = "topology.karve.io/level-";
    private static final Function<String, String> NAME = Values.like(
            "[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?",
            "a switch's name is a label's value: at most 63 letters, digits and _ . -, with a letter or digit at each end");

    private final Nodes nodes;
    private final Notes notes;
    private final Map<String, Setting> switches = new HashMap<>();
    private final Map<String, String> parents = new HashMap<>();
    private final Map<String, String> leaves = new HashMap<>();

    SwitchTree(Nodes nodes, Notes notes) {
        this.nodes = nodes;
        this.notes = notes;
    }

    void carry(Keys cluster, List<List<Setting>> topologyConf, Fields spec) {
        Optional<Setting> plugin =
                cluster.take("TopologyPlugin").filter(given -> !given.lower().matches("topology/(none|default|flat)"));
        List<Keys> lines = topologyConf.stream()
                .map(line -> new Keys(line, Map.of(), notes))
                .toList();
        if (plugin.filter(given -> given.lower().equals("topology/tree")).isEmpty()) {
            plugin.ifPresent(given -> notes.lost(given, "only trees of switches are known"));
            lines.forEach(line -> line.drop("slurm.conf lacks TopologyPlugin=topology/tree"));
            return;
        }
        if (lines.isEmpty()) {
            notes.lost(plugin.get(), "no topology.conf with switches lies beside this file");
            return;
        }
        lines.stream().filter(this::define).toList().forEach(this::connect);
        var paths = new HashMap<String, List<String>>();
        leaves.values().forEach(leaf -> paths.computeIfAbsent(leaf, this::pathOf));
        int depth = paths.values().stream().mapToInt(List::size).max().orElse(0);
        var outside = new ArrayList<String>();
        for (Nodes.Node node : nodes.all()) {
            List<String> path = paths.getOrDefault(leaves.getOrDefault(node.name(), ""), List.of());
            if (path.isEmpty()) {
                outside.add(node.name());
            }
            // A node needs a label for every level, so a short branch repeats its leaf.
            for (int level = 0; level < depth && !path.isEmpty(); level++) {
                node.labels().put(LABEL + (depth - 1 - level), path.get(Math.min(level, path.size() - 1)));
            }
        }
        if (!outside.isEmpty()) {
            notes.contradiction(plugin.get(), "topology.conf, which has no switch for " + Values.shown(outside));
        }
        if (depth > 0) {
            spec.set(
                    "topology.labels",
                    IntStream.range(0, depth)
                            .mapToObj(level -> LABEL + (depth - 1 - level))
                            .toList());
        }
    }

    private boolean define(Keys line) {
        Setting head = line.head();
        if (!head.lowerKey().equals("switchname")) {
            line.drop("only lines that begin with SwitchName are known");
            return false;
        }
        if (notes.parse(head, NAME).isEmpty()) {
            line.takeRest();
            return false;
        }
        Setting earlier = switches.putIfAbsent(head.value, head);
        if (earlier != null) {
            notes.contradiction(head, earlier.cited(head) + "; the two are taken as one switch");
        }
        return true;
    }

    private void connect(Keys line) {
        String name = line.head().value;
        line.take("Nodes")
                .ifPresent(list -> nodes.named(list).forEach(node -> attach(leaves, node.name(), name, list)));
        line.take("Switches").ifPresent(list -> {
            for (String child : Values.hosts(list, list.value, notes)) {
                if (switches.containsKey(child)) {
                    attach(parents, child, name, list);
                } else {
                    notes.contradiction(list, "the SwitchName lines, which lack some of these");
                }
            }
        });
    }

    private void attach(Map<String, String> above, String member, String name, Setting list) {
        if (!above.computeIfAbsent(member, _ -> name).equals(name)) {
            notes.lost(list, "some of these are under an earlier switch too, and in Karve's tree only that one counts");
        }
    }

    /** From the top down. */
    private List<String> pathOf(String leaf) {
        var path = new ArrayList<String>();
        for (String next = leaf; next != null; next = parents.get(next)) {
            if (path.contains(next)) {
                notes.contradiction(
                        Objects.requireNonNull(switches.get(next)), "the switches beneath it, of which it is one");
                break;
            }
            if (path.size() == DEEPEST) {
                notes.lost(Objects.requireNonNull(switches.get(next)), "a tree has at most " + DEEPEST + " levels");
                break;
            }
            path.addFirst(next);
        }
        return path;
    }
}
