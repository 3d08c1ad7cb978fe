package io.karve.cli.cluster;

import static io.karve.cli.selection.Rounds.NO_HEADER;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.cli.multicluster.Tour;
import io.karve.cli.nodes.NodeCells;
import io.karve.cli.nodes.NodeColumn;
import io.karve.cli.nodes.NodeGroup;
import io.karve.cli.nodes.NodeState;
import io.karve.cli.nodes.NodeValues;
import io.karve.cli.nodes.ReservationDetail;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.selection.Rounds;
import io.karve.cli.table.Column;
import io.karve.cli.table.Columns;
import io.karve.cli.table.Detail;
import io.karve.cli.table.Export;
import io.karve.cli.table.Format;
import io.karve.cli.table.SortKey;
import io.karve.cli.table.TimeFormat;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.ReservationView;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Lists partitions and nodes. */
public final class Sinfo extends PlainCommand {
    private static final Flag PARTITION = Flag.of("-p, --partition=LIST", "only these partitions");
    private static final Flag NODES = Flag.of("-n, --nodes=LIST", "only these nodes");
    private static final Flag STATES = Flag.of("-t, --states=LIST", "only nodes in these states, such as idle,mix");
    private static final Flag DEAD = Flag.of("-d, --dead", "only nodes that do not respond");
    private static final Flag RESPONDING = Flag.of("-r, --responding", "only nodes that respond");
    private static final Flag REASONS =
            Flag.of("-R, --list-reasons", "why nodes take no jobs, and which GPUs have failed");
    private static final Flag RESERVATIONS = Flag.of("-T, --reservation", "the reservations, and not the nodes");
    private static final Flag BY_NODE = Flag.of("-N, --Node", "a line for each node in each partition");
    private static final Flag SUMMARY = Flag.of("-s, --summarize", "a line for each partition");
    private static final Flag EXACT = Flag.of("-e, --exact", "nodes of different sizes never share a line");
    private static final Flag LONG = Flag.of("-l, --long", "more columns");
    private static final Flag FUTURE = Flag.of("-F, --future", "include nodes in the state FUTURE; none ever is");
    private static final Flag FIELDS = Flag.of("--helpformat, --helpFormat", "list the letters and names of columns");
    private static final List<Column> COLUMNS = NodeColumn.vacancies().after(NodeColumn.ALL);
    private static final Flag LETTERS = Flag.of("-o, --format=FORMAT", "columns by letter, as in \"%P %.6D\"");
    private static final Flag NAMES = Flag.of("-O, --Format=FORMAT", "columns by name, as in partition,nodes:.6");
    private static final Flag SORT = Flag.of("-S, --sort=LIST", "letters to sort by");

    private static final Options OPTIONS = new Options(
            "sinfo [OPTION...]",
            Map.of(
                    "SINFO_PARTITION",
                    PARTITION,
                    "SINFO_SORT",
                    SORT,
                    "SINFO_ALL",
                    Clusters.HIDDEN_TOO,
                    "SINFO_FEDERATION",
                    Clusters.FEDERATION,
                    "SINFO_LOCAL",
                    Clusters.LOCAL,
                    "SINFO_FUTURE",
                    FUTURE,
                    Clusters.VARIABLE,
                    Clusters.NAMED),
            PARTITION,
            NODES,
            STATES,
            DEAD,
            RESPONDING,
            REASONS,
            BY_NODE,
            SUMMARY,
            EXACT,
            LONG,
            NO_HEADER,
            LETTERS,
            NAMES,
            SORT,
            Clusters.HIDDEN_TOO,
            Clusters.HIDE,
            FUTURE,
            Flag.of("--noconvert", "print memory in megabytes, as always"),
            Rounds.ITERATE,
            Rounds.VERBOSE,
            Clusters.NAMED,
            Clusters.FEDERATION,
            Clusters.LOCAL,
            FIELDS,
            RESERVATIONS,
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    private static final int LEAST_NAME_WIDTH = 9;

    private final InstantSource clock;

    public Sinfo(InstantSource clock) {
        super(OPTIONS);
        this.clock = clock;
    }

    @Override
    public List<Glossary> glossaries() {
        var all = new ArrayList<>(
                List.of(variables("SINFO_FORMAT", TimeFormat.VARIABLE), Columns.glossary("Fields", NodeColumn.ALL)));
        all.addAll(NodeColumn.vacancies().glossaries());
        return all;
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        Options.refuseOperands(line);
        if (line.has(FIELDS)) {
            Columns.glossary("", COLUMNS).words().forEach(caller.out()::println);
            return 0;
        }
        Tour clusters = Clusters.tour("sinfo", line, caller, gateway);
        if (line.has(RESERVATIONS)
                && Export.of(line).isPresent()
                && clusters.members().size() > 1) {
            throw new InvalidInputException(
                    "reservations are exported for one cluster at a time; name one with --clusters");
        }
        return Rounds.run(
                line,
                caller,
                clusters,
                stop -> line.has(RESERVATIONS) ? reservations(line, stop, caller) : nodes(line, stop, caller));
    }

    private int nodes(CommandLine line, Tour.Stop stop, Caller caller) {
        Optional<Format<Column>> asked = askedFormat(line, caller);
        // Slurm's #P is the order of its configuration; Karve's partitions are in order of name.
        String sort = line.last(SORT)
                .orElse(line.has(BY_NODE) ? "N" : line.has(REASONS) ? "-t" : "#P,-t")
                .replace("#P", "R");
        List<SortKey<NodeColumn>> keys = SortKey.parse(sort, NodeColumn.ALL);
        Predicate<ClusterView.Node> shown = shownNodes(line);
        List<String> partitions = Lists.words(line, PARTITION);

        ClusterView cluster = stop.gateway().call(new GatewayCall.DescribeCluster());
        var cells = new NodeCells(stop.givenName().orElse(cluster.name()), TimeFormat.of(caller, clock.instant()));
        var grouping = new Grouping(cluster, cells);
        List<NodeGroup> members = grouping.partitions(partitions, shown);
        Format<Column> format = asked.orElseGet(() -> Format.ofLetters(defaultFormat(line, members, cells), COLUMNS));
        Optional<Export> export = Export.of(line);
        boolean whole = Export.isWhole(line, LETTERS, NAMES, SUMMARY);
        List<Column> columns = whole
                ? NodeColumn.ALL.stream()
                        .filter(column -> line.has(BY_NODE) || column.kind() != NodeColumn.Kind.GAUGE)
                        .map(Column.class::cast)
                        .toList()
                : format.columns();
        List<NodeColumn> filled =
                NodeColumn.ALL.stream().filter(columns::contains).toList();
        List<NodeGroup> lines = line.has(BY_NODE)
                ? Grouping.eachNode(members)
                : grouping.alike(members, filled, line.has(EXACT) || export.isPresent(), !line.has(REASONS));
        grouping.sort(lines, keys);
        if (export.isPresent()) {
            Rounds.export(export.get(), "sinfo", columns, NodeColumn.CLUSTER, line, stop, caller)
                    .print(
                            lines,
                            (column, group) ->
                                    column instanceof NodeColumn known ? new NodeValues(cells).of(known, group) : null);
            return 0;
        }
        Rounds.printHeading(line, line.has(LONG), stop, clock.instant(), caller);
        Rounds.labelled(format, asked.isPresent(), line, stop)
                .print(
                        caller.out(),
                        !line.has(NO_HEADER),
                        lines,
                        (column, group) -> cells.text((NodeColumn) column, group));
        return 0;
    }

    private int reservations(CommandLine line, Tour.Stop stop, Caller caller) {
        List<ReservationView> all =
                stop.gateway().call(new GatewayCall.ListReservations()).reservations();
        if (stop.givenName().isPresent() && Export.of(line).isEmpty()) {
            Rounds.printHeading(line, false, stop, clock.instant(), caller);
        }
        var details = new ReservationDetail(TimeFormat.of(caller, clock.instant()));
        Export.of(line)
                .ifPresentOrElse(
                        export -> Detail.export(
                                export,
                                caller.out(),
                                "reservations",
                                all.stream().map(details::of).toList()),
                        () -> details.printTable(caller.out(), !line.has(NO_HEADER), all));
        return 0;
    }

    private static Predicate<ClusterView.Node> shownNodes(CommandLine line) {
        Set<String> names = Set.copyOf(Lists.nodes(line, NODES));
        boolean reasons = line.has(REASONS);
        boolean dead = line.has(DEAD);
        boolean responding = line.has(RESPONDING);
        Optional<Predicate<NodeState>> states = line.last(STATES, NodeStates::parse);
        return node -> (names.isEmpty() || names.contains(node.name()))
                && (node.responding() ? !dead : !responding)
                && states.map(asked -> asked.test(NodeState.of(node)))
                        .orElseGet(() -> !reasons
                                || !NodeState.of(node).takesJobs()
                                || node.hardware().faults().isPresent());
    }

    private static Optional<Format<Column>> askedFormat(CommandLine line, Caller caller) {
        boolean preset = line.has(SUMMARY) || line.has(REASONS) || line.has(BY_NODE) || line.has(LONG);
        return Format.of(line.last(LETTERS), line.last(NAMES), COLUMNS)
                .or(() -> preset
                        ? Optional.empty()
                        : Format.of(caller.environment().get("SINFO_FORMAT"), Optional.empty(), COLUMNS));
    }

    /** The columns of names are as wide as the longest that is shown. */
    private static String defaultFormat(CommandLine line, List<NodeGroup> members, NodeCells cells) {
        int partition = LEAST_NAME_WIDTH;
        int node = LEAST_NAME_WIDTH;
        for (NodeGroup group : members) {
            if (!group.nodes().isEmpty() || !line.has(BY_NODE)) {
                partition = Math.max(
                        partition, cells.text(NodeColumn.PARTITION, group).length());
            }
            for (ClusterView.Node member : group.nodes()) {
                node = Math.max(node, member.name().length());
            }
        }
        boolean isLong = line.has(LONG);
        if (line.has(SUMMARY)) {
            return "%" + partition + "P %.5a %.10l %.16F %N";
        }
        if (line.has(BY_NODE) && !line.has(REASONS)) {
            return "%" + node + "N %.6D %." + partition
                    + (isLong ? "P %.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "P %6t");
        }
        if (line.has(REASONS)) {
            return isLong ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
        }
        return "%" + partition + "P %.5a %.10l " + (isLong ? "%.10s %.4r %.8h %.10g %.6D %.11T %N" : "%.6D %.6t %N");
    }
}
