package io.karve.cli.nodes;

import io.karve.cli.table.Column;
import io.karve.cli.table.Label;
import io.karve.cli.table.Vacancies;
import io.karve.cli.table.Vacant;
import java.util.List;

/** The one table of node and partition columns: sinfo's letters, names and header, and how each groups nodes. */
public enum NodeColumn implements Column {
    PARTITION("P", "Partition", "PARTITION", Kind.OF_PARTITION),
    PARTITION_NAME("R", "PartitionName", "PARTITION", Kind.OF_PARTITION),
    AVAILABLE("a", "Available", "AVAIL", Kind.OF_PARTITION),
    MAX_TIME("l", "Time", "TIMELIMIT", Kind.OF_PARTITION),
    DEFAULT_TIME("L", "DefaultTime", "DEFAULTTIME", Kind.OF_PARTITION),
    JOB_SIZE("s", "Size", "JOB_SIZE", Kind.OF_PARTITION),
    MAX_CPUS("B", "MaxCPUsPerNode", "MAX_CPUS_PER_NODE", Kind.OF_PARTITION),
    PRIORITY("p", "PriorityTier Priority", "PRIO_TIER", Kind.OF_PARTITION),
    PRIORITY_FACTOR("I", "PriorityJobFactor", "PRIO_JOB_FACTOR", Kind.OF_PARTITION),
    PREEMPT_MODE("M", "PreemptMode", "PREEMPT_MODE", Kind.OF_PARTITION),
    SUBMIT_NODES("S", "AllocNodes", "ALLOCNODES", Kind.OF_PARTITION),
    ROOT_ONLY("r", "Root", "ROOT", Kind.OF_PARTITION),
    OVERSUBSCRIBE("h", "OverSubscribe", "OVERSUBSCRIBE", Kind.OF_PARTITION),
    GROUPS("g", "Groups", "GROUPS", Kind.OF_PARTITION),
    CLUSTER("V", "Cluster", "CLUSTER", Kind.OF_PARTITION),

    HOST("n", "NodeHost", "HOSTNAMES", Kind.OF_NODE),
    ADDRESS("o", "NodeAddr", "NODE_ADDR", Kind.OF_NODE),
    STATE("T", "StateLong", "STATE", Kind.OF_NODE),
    STATE_CODE("t", "StateCompact", "STATE", Kind.OF_NODE),
    STATE_FLAGS("", "StateComplete", "STATECOMPLETE", Kind.OF_NODE),
    FEATURES("f", "Features", "AVAIL_FEATURES", Kind.OF_NODE),
    ACTIVE_FEATURES("b", "features_act", "ACTIVE_FEATURES", Kind.OF_NODE),
    GPUS("G", "Gres", "GRES", Kind.OF_NODE),
    USED_GPUS("", "GresUsed", "GRES_USED", Kind.OF_NODE),
    USED_MEMORY("", "AllocMem", "ALLOCMEM", Kind.OF_NODE),
    VERSION("v", "Version", "VERSION", Kind.OF_NODE),
    LOAD("O", "CPUsLoad", "CPU_LOAD", Kind.GAUGE),
    FREE_MEMORY("e", "FreeMem", "FREE_MEM", Kind.GAUGE),
    REASON("E", "Reason", "REASON", Kind.OF_NODE),
    REASON_USER("uU", "User UserLong", "USER", Kind.OF_NODE),
    REASON_TIME("H", "TimeStamp", "TIMESTAMP", Kind.OF_NODE),

    CPUS("c", "CPUs", "CPUS", Kind.SIZE),
    MEMORY("m", "Memory", "MEMORY", Kind.SIZE),
    SOCKETS("X", "Sockets", "SOCKETS", Kind.SIZE),
    CORES("Y", "Cores", "CORES", Kind.SIZE),
    THREADS("Z", "Threads", "THREADS", Kind.SIZE),
    SOCKETS_CORES_THREADS("z", "SocketCoreThread", "S:C:T", Kind.SIZE),
    DISK("d", "Disk", "TMP_DISK", Kind.SIZE),
    WEIGHT("w", "Weight", "WEIGHT", Kind.SIZE),

    NODE_LIST("N", "NodeList", "NODELIST", Kind.TOTAL),
    NODES("D", "Nodes", "NODES", Kind.TOTAL),
    BUSY_AND_IDLE_NODES("A", "NodeAI", "NODES(A/I)", Kind.TOTAL),
    NODES_BY_USE("F", "NodeAIOT", "NODES(A/I/O/T)", Kind.TOTAL),
    CPUS_BY_USE("C", "CPUsState", "CPUS(A/I/O/T)", Kind.TOTAL);

    public enum Kind {
        /** Partitions that differ in it have a line each. */
        OF_PARTITION,
        /** Nodes that differ in it have a line each. */
        OF_NODE,
        /** Nodes that differ in it share a line, which shows the least and a plus, unless exact lines are asked for. */
        SIZE,
        /** Like a size, but the line shows the least and the most. */
        GAUGE,
        /** Summed over the line's nodes. */
        TOTAL
    }

    public static final List<NodeColumn> ALL = List.of(values());

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final Label label;

    private final Kind kind;

    NodeColumn(String letters, String names, String header, Kind kind) {
        label = new Label(letters, names, header);
        this.kind = kind;
    }

    @Override
    public Label label() {
        return label;
    }

    /** A count that lost its last digits would still look right. */
    @Override
    public boolean isCut() {
        return kind != Kind.TOTAL || this == NODE_LIST;
    }

    @Override
    public String keptOf(String value) {
        return this == PARTITION && value.endsWith("*") ? "*" : "";
    }

    @Override
    public boolean isNumber() {
        return switch (this) {
            case MAX_CPUS, PRIORITY, PRIORITY_FACTOR, USED_MEMORY, NODES, LOAD, FREE_MEMORY -> true;
            default -> kind == Kind.SIZE && this != SOCKETS_CORES_THREADS;
        };
    }

    public static Vacancies vacancies() {
        return Vacancies.of(
                List.of(Vacant.columns("(null)", "Comment/COMMENT Extra/EXTRA")),
                List.of(Vacant.columns("0", "Port/PORT"), Vacant.columns("", "i/Reservation/RESERVATION")));
    }

    public Kind kind() {
        return kind;
    }
}
