package io.karve.cli.nodes;

import io.karve.cli.command.Version;
import io.karve.cli.table.TimeFormat;
import io.karve.core.hardware.Hardware;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ClusterView;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text and order of each column, for a line's nodes. */
public record NodeCells(String cluster, TimeFormat times) {
    private static final String ABSENT = "(null)";

    public String text(NodeColumn column, NodeGroup group) {
        return switch (column.kind()) {
            case OF_PARTITION -> group.partition() == null ? "n/a" : ofPartition(column, group.partition());
            case OF_NODE ->
                group.nodes().isEmpty()
                        ? ofNoNode(column)
                        : ofNode(column, group.nodes().getFirst());
            case SIZE -> size(column, group);
            case GAUGE -> gauge(column, group);
            case TOTAL -> total(column, group);
        };
    }

    /** Nodes sort by their place in the list given, numbers and states by size, and the rest by their text. */
    public Comparator<NodeGroup> order(NodeColumn column, Map<String, Integer> places) {
        return switch (column) {
            case NODE_LIST, HOST -> byFirstNode(node -> places.getOrDefault(node.name(), 0));
            case STATE, STATE_CODE, STATE_FLAGS ->
                byFirstNode(node -> NodeState.of(node).rank());
            case USED_MEMORY -> byFirstNode(node -> node.allocated().memory().megabytes());
            case NODES -> Comparator.comparingInt(group -> group.nodes().size());
            case CPUS, MEMORY, SOCKETS, CORES, THREADS, DISK ->
                Comparator.comparingLong(group -> sizes(column, group).getMin());
            case LOAD, FREE_MEMORY ->
                Comparator.comparingLong(group -> readings(column, group).getMin());
            case PRIORITY, PRIORITY_FACTOR -> byPartition(PartitionConfig::priority);
            case MAX_TIME -> byPartition(partition -> seconds(partition.maxTime()));
            case DEFAULT_TIME -> byPartition(partition -> seconds(partition.defaultTime()));
            default -> Comparator.comparing(group -> text(column, group));
        };
    }

    private static Comparator<NodeGroup> byFirstNode(ToLongFunction<ClusterView.Node> key) {
        return Comparator.comparingLong(group ->
                group.nodes().isEmpty() ? -1 : key.applyAsLong(group.nodes().getFirst()));
    }

    private static Comparator<NodeGroup> byPartition(ToLongFunction<PartitionConfig> key) {
        return Comparator.comparingLong(group -> group.partition() == null ? -1 : key.applyAsLong(group.partition()));
    }

    private static long seconds(@Nullable TimeLimit limit) {
        return limit == null || limit.isUnlimited() ? Long.MAX_VALUE : limit.seconds();
    }

    private String ofPartition(NodeColumn column, PartitionConfig partition) {
        return switch (column) {
            case PARTITION -> partition.isDefault() ? partition.name() + "*" : partition.name();
            case PARTITION_NAME -> partition.name();
            case AVAILABLE -> partition.state().name().toLowerCase(Locale.ROOT);
            case MAX_TIME -> limit(partition.maxTime());
            case DEFAULT_TIME -> partition.defaultTime() == null ? "n/a" : limit(partition.defaultTime());
            case JOB_SIZE -> jobSize(Math.max(1, partition.minNodes()), partition.maxNodes());
            case MAX_CPUS -> Objects.toString(partition.maxCpusPerNode(), "UNLIMITED");
            case PREEMPT_MODE ->
                partition.preemption() == null
                        ? "OFF"
                        : partition.preemption().mode().name();
            case SUBMIT_NODES -> "all";
            case PRIORITY, PRIORITY_FACTOR -> Integer.toString(partition.priority());
            case ROOT_ONLY -> "no";
            case OVERSUBSCRIBE -> "NO";
            case GROUPS ->
                partition.terms().groups().isEmpty()
                        ? "all"
                        : String.join(",", new TreeSet<>(partition.terms().groups()));
            case CLUSTER -> cluster;
            default -> throw new IllegalArgumentException(column.name());
        };
    }

    private static String limit(TimeLimit limit) {
        return limit.isUnlimited() ? "infinite" : limit.compact();
    }

    private static String jobSize(int min, @Nullable Integer max) {
        return max != null && max == min ? Integer.toString(min) : min + "-" + Objects.toString(max, "infinite");
    }

    private String ofNode(NodeColumn column, ClusterView.Node node) {
        ClusterView.Outage outage = node.outage();
        return switch (column) {
            case HOST -> node.name();
            case ADDRESS -> node.address();
            case STATE -> NodeState.of(node).word();
            case STATE_CODE -> NodeState.of(node).code();
            case STATE_FLAGS -> NodeState.of(node).flags().toLowerCase(Locale.ROOT);
            case FEATURES, ACTIVE_FEATURES -> node.features().isEmpty() ? ABSENT : String.join(",", node.features());
            case GPUS -> gpus(node, false);
            case USED_GPUS -> gpus(node, true);
            case USED_MEMORY -> Long.toString(node.allocated().memory().megabytes());
            case REASON ->
                outage != null
                        ? outage.reason()
                        : node.responding() ? node.hardware().faults().orElse("none") : "Not responding";
            case REASON_USER -> outage == null ? "Unknown" : outage.by();
            case REASON_TIME -> outage == null ? "Unknown" : times.text(outage.since());
            case VERSION -> Version.NUMBER_OF_SLURM;
            default -> throw new IllegalArgumentException(column.name());
        };
    }

    private static String ofNoNode(NodeColumn column) {
        return switch (column) {
            case FEATURES, ACTIVE_FEATURES, GPUS, USED_GPUS -> ABSENT;
            case HOST, ADDRESS -> "";
            case USED_MEMORY -> "0";
            default -> "n/a";
        };
    }

    /** Each model and resource that the node offers, with how many of it there are, or are in use. */
    private static String gpus(ClusterView.Node node, boolean inUse) {
        ClusterView.Amount amount = inUse ? node.allocated() : node.offered();
        var text = new StringJoiner(",").setEmptyValue(ABSENT);
        for (var model : byModel(node, node.offered().gpus(), amount.gpus()).entrySet()) {
            text.add(
                    inUse
                            ? withIndices(model)
                            : "gpu:" + model.getKey() + ":" + model.getValue().size());
        }
        node.offered()
                .resources()
                .counts()
                .keySet()
                .forEach(name ->
                        text.add(name + ":" + Resources.text(amount.resources().of(name))));
        return text.toString();
    }

    /** The models among some of the node's GPUs, each with those of it that are held. */
    static Map<String, IndexSet> byModel(ClusterView.Node node, IndexSet among, IndexSet held) {
        var models = new LinkedHashMap<String, IndexSet>();
        List<Hardware.Gpu> gpus = node.hardware().gpus();
        for (int i = 0; i < gpus.size(); i++) {
            if (among.contains(i)) {
                models.merge(gpus.get(i).model(), held.contains(i) ? IndexSet.of(i) : IndexSet.EMPTY, IndexSet::or);
            }
        }
        return models;
    }

    static String withIndices(Map.Entry<String, IndexSet> model) {
        IndexSet held = model.getValue();
        return "gpu:" + model.getKey() + ":" + held.size() + "(IDX:" + (held.isEmpty() ? "N/A" : held) + ")";
    }

    private static String gauge(NodeColumn column, NodeGroup group) {
        LongSummaryStatistics all = readings(column, group);
        int decimals = column == NodeColumn.LOAD ? 2 : 0;
        return all.getCount() == 0
                ? "N/A"
                : LongStream.of(all.getMin(), all.getMax())
                        .distinct()
                        .mapToObj(value -> BigDecimal.valueOf(value, decimals).toString())
                        .collect(Collectors.joining("-"));
    }

    private static LongSummaryStatistics readings(NodeColumn column, NodeGroup group) {
        return group.nodes().stream()
                .flatMap(node -> Stream.ofNullable(node.load()))
                .mapToLong(load -> column == NodeColumn.LOAD
                        ? load.hundredths()
                        : load.free().megabytes())
                .summaryStatistics();
    }

    private static String size(NodeColumn column, NodeGroup group) {
        if (column == NodeColumn.SOCKETS_CORES_THREADS) {
            return String.join(
                    ":",
                    size(NodeColumn.SOCKETS, group),
                    size(NodeColumn.CORES, group),
                    size(NodeColumn.THREADS, group));
        }
        LongSummaryStatistics sizes = sizes(column, group);
        return group.nodes().isEmpty() ? "0" : sizes.getMin() + (sizes.getMin() < sizes.getMax() ? "+" : "");
    }

    private static LongSummaryStatistics sizes(NodeColumn column, NodeGroup group) {
        var sizes = new LongSummaryStatistics();
        for (ClusterView.Node node : group.nodes()) {
            long size = switch (column) {
                case CPUS -> group.cpus(node);
                case MEMORY -> node.offered().memory().megabytes();
                case SOCKETS -> NodeGroup.sockets(node);
                case CORES -> node.hardware().cores().size() / NodeGroup.sockets(node);
                case THREADS -> node.hardware().threadsPerCore();
                case DISK -> node.tmpDisk().megabytes();
                case WEIGHT -> 1;
                default -> throw new IllegalArgumentException(column.name());
            };
            sizes.accept(size);
        }
        return sizes;
    }

    private static String total(NodeColumn column, NodeGroup group) {
        return switch (column) {
            case NODE_LIST ->
                new HostList(group.nodes().stream().map(ClusterView.Node::name).toList()).toString();
            case NODES -> Integer.toString(group.nodes().size());
            case BUSY_AND_IDLE_NODES -> Use.ofNodes(group).busyAndIdle();
            case NODES_BY_USE -> Use.ofNodes(group).all();
            case CPUS_BY_USE -> Use.ofCpus(group).all();
            default -> throw new IllegalArgumentException(column.name());
        };
    }
}
