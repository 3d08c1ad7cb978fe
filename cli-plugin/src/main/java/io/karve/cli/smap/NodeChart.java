package io.karve.cli.smap;

import io.karve.jobspec.value.HostList;
import io.karve.protocol.overview.NodeCondition;
import io.karve.protocol.overview.NodeMap;
import io.karve.protocol.overview.NodeTile;
import io.karve.protocol.overview.Stock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** The nodes in lines of some width: each with its name and a bar where they fit so, and else as one character. */
record NodeChart(Snapshot cluster, int columns) {
    private static final int BAR = 8;
    private static final int GROUP = 10;
    private static final int MOST_GROUPS = 10;

    private record Mark(String sign, Ink ink) {}

    private static Mark markOf(NodeCondition condition) {
        return switch (condition) {
            case IDLE -> new Mark(".", Ink.PLAIN);
            case MIXED -> new Mark("1-9", Ink.CYAN);
            case ALLOCATED -> new Mark("#", Ink.GREEN);
            case RESERVED -> new Mark("r", Ink.MAGENTA);
            case REBOOTING -> new Mark("b", Ink.MAGENTA);
            case ASLEEP -> new Mark("z", Ink.PLAIN);
            case WAKING -> new Mark("w", Ink.MAGENTA);
            case DRAINING -> new Mark("d", Ink.YELLOW);
            case DRAINED -> new Mark("D", Ink.YELLOW);
            case SILENT -> new Mark("?", Ink.RED);
            case DOWN -> new Mark("X", Ink.RED);
        };
    }

    private static String word(NodeCondition condition) {
        return condition.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** The legend, the nodes, and why some are out of service. They may be more lines than there are rows. */
    List<Line> lines(int rows) {
        List<NodeTile> nodes = cluster.nodes();
        List<Line> troubles = troubles(nodes);
        int nameWidth =
                nodes.stream().mapToInt(node -> node.name().length()).max().orElse(0);
        var lines = new ArrayList<>(
                evenly(nodes.stream().map(node -> tile(node, nameWidth)).toList()));
        if (lines.size() + troubles.size() > rows) {
            lines = new ArrayList<>(legend(nodes));
            lines.addAll(evenly(cluster.map().racks().stream()
                    .flatMap(rack -> strips(rack, nameWidth).stream())
                    .toList()));
        }
        lines.addAll(troubles);
        return lines;
    }

    private List<Line> evenly(List<Line> pieces) {
        int widest = pieces.stream().mapToInt(Line::width).max().orElse(0);
        return Line.flow(
                pieces.stream().map(piece -> piece.padTo(widest, Ink.PLAIN)).toList(), columns);
    }

    private static Line tile(NodeTile node, int nameWidth) {
        Ink ink = markOf(node.condition()).ink();
        Stock held = node.allocated();
        int full = part(node, BAR);
        return Line.of(Ink.BOLD, node.name())
                .padTo(nameWidth + 1, Ink.PLAIN)
                .add(ink, "[" + "#".repeat(full) + ".".repeat(BAR - full) + "] " + word(node.condition()))
                .add(Ink.PLAIN, " " + held.cores() + "/" + node.offered().cores())
                .add(
                        Ink.PLAIN,
                        node.offered().gpus() == 0
                                ? ""
                                : " gpu " + held.gpus() + "/" + node.offered().gpus());
    }

    /** Of the cores that jobs hold. It is none or the whole only if that is exact. */
    private static int part(NodeTile node, int whole) {
        long held = node.allocated().cores();
        long offered = node.offered().cores();
        return held == 0 ? 0 : held >= offered ? whole : Math.clamp(whole * held / offered, 1, whole - 1);
    }

    /** Each begins with the name of its first node. */
    private List<Line> strips(NodeMap.Rack rack, int nameWidth) {
        int groups = Math.clamp((columns - nameWidth) / (GROUP + 1), 1, MOST_GROUPS);
        // A switch's nodes are few enough to count, and without gaps more switches fit side by side.
        boolean gaps = rack.switches().isEmpty();
        return rack.nodes().stream()
                .gather(Gatherers.windowFixed(groups * GROUP))
                .map(nodes -> {
                    Line strip = Line.of(Ink.BOLD, nodes.getFirst().name()).padTo(nameWidth, Ink.PLAIN);
                    for (int i = 0; i < nodes.size(); i++) {
                        if (i == 0 || (gaps && i % GROUP == 0)) {
                            strip.add(Ink.PLAIN, " ");
                        }
                        strip.add(markOf(nodes.get(i).condition()).ink(), signOf(nodes.get(i)));
                    }
                    return strip;
                })
                .toList();
    }

    private static String signOf(NodeTile node) {
        return node.condition() == NodeCondition.MIXED
                ? Integer.toString(Math.clamp(part(node, 10), 1, 9))
                : markOf(node.condition()).sign();
    }

    private List<Line> legend(List<NodeTile> nodes) {
        var counts = new EnumMap<NodeCondition, Integer>(NodeCondition.class);
        nodes.forEach(node -> counts.merge(node.condition(), 1, Integer::sum));
        var entries = new ArrayList<Line>();
        counts.forEach((condition, count) ->
                entries.add(Line.of(markOf(condition).ink(), markOf(condition).sign())
                        .add(
                                Ink.PLAIN,
                                (condition == NodeCondition.MIXED ? " tenths in use" : " " + word(condition)) + " ("
                                        + count + ")")));
        return Line.flow(entries, columns);
    }

    private static List<Line> troubles(List<NodeTile> nodes) {
        var alike = nodes.stream()
                .filter(node -> node.condition().needsAttention())
                .collect(Collectors.groupingBy(
                        node -> node.condition() + " " + node.reason(), TreeMap::new, Collectors.toList()));
        return alike.values().stream()
                .map(some -> {
                    NodeTile first = some.getFirst();
                    return Line.of(markOf(first.condition()).ink(), word(first.condition()))
                            .add(
                                    Ink.PLAIN,
                                    " "
                                            + new HostList(some.stream()
                                                    .map(NodeTile::name)
                                                    .toList()))
                            .add(Ink.PLAIN, first.reason() == null ? "" : ": " + first.reason());
                })
                .toList();
    }
}
