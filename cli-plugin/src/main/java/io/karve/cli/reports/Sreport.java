package io.karve.cli.reports;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.multicluster.Tour;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.table.Export;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.cli.table.Sheet;
import io.karve.cli.table.Timestamps;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.UsageReport;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reports the use of the cluster and its cost over a period. */
public final class Sreport extends PlainCommand {
    private static final Flag UNIT =
            Flag.of("-t=UNIT", "seconds, minutes (default), hours, percent, secper, minper or hourper");
    private static final Flag TRES =
            Flag.of("-T, --tres=LIST", "cpu (default), mem, energy, node, billing, gres/gpu or all");
    private static final Flag CLUSTERS =
            Flag.of("-M, --cluster, --clusters=LIST", "these clusters or kubeconfig contexts, or all");
    private static final Flag ALL_CLUSTERS = Flag.of("-a, --all_clusters", "the same as --clusters=all");
    private static final Options OPTIONS = new Options(
            """
            sreport [OPTION...] cluster Utilization [TERM...]
                   sreport cluster AccountUtilizationByUser [tree] [TERM...]
                   sreport cluster UserUtilizationByAccount [TERM...]
                   sreport user TopUsage [group] [topcount=N] [TERM...]
                   sreport cost [ByAccount|ByUser|ByPartition] [TERM...]

            Terms: start=TIME end=TIME format=LIST accounts=LIST users=LIST partitions=LIST
            Times are in the site's zone. The period is yesterday unless you give one.""",
            Map.of("SREPORT_TRES", TRES, "SREPORT_CLUSTER", CLUSTERS),
            UNIT,
            TRES,
            CLUSTERS,
            Layout.NO_HEADER,
            Layout.PARSABLE,
            Layout.PARSABLE2,
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG,
            ALL_CLUSTERS,
            Clusters.LOCAL,
            Flag.of("-Q, --quiet", "print no warnings, as always"));

    private static final String RULE = "-".repeat(80);

    public Sreport() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        var words = new ArrayDeque<>(line.operands());
        Kind kind = Kind.take(words);
        Terms terms = Terms.parse(words, kind.keys());
        Layout layout = Layout.of(line);
        boolean export = layout.export() != null;
        Unit unit = line.last(UNIT, Unit::parse).orElse(Unit.MINUTES);
        List<Resource> asked = line.last(TRES, Resource::parse).orElse(List.of(Resource.CPU));
        Report<UsageColumn> table = Report.of(format(kind, terms, line), kind.columns(), layout);
        if (export && unit.isTwofold()) {
            throw new InvalidInputException(
                    "-t: an export has one number in each field; choose a unit of time, or percent");
        }
        boolean onlyCost = kind.isCost() && !table.columns().contains(UsageColumn.USED);
        List<Resource> resources = onlyCost ? List.of(Resource.BILLING) : asked;
        if (onlyCost) {
            if (line.has(UNIT)
                    || (line.has(TRES)
                            && caller.environment().get("SREPORT_TRES").isEmpty())) {
                throw new InvalidInputException("a cost report is in hours; -t and -T count only if format= has Used");
            }
        }

        List<String> names = line.has(ALL_CLUSTERS)
                ? List.of("all")
                : Stream.concat(Lists.words(line, CLUSTERS).stream(), terms.list(Term.CLUSTERS).stream())
                        .toList();
        String counted = kind.isCost()
                ? "Cost in the unit of the partitions' billing weights"
                : "Usage reported in " + (unit == Unit.PERCENT ? "" : line.has(TRES) ? "TRES " : "CPU ") + unit.title();
        return Tour.of("sreport", names, caller, gateway).run(cluster -> {
            UsageReport own = cluster.gateway()
                    .call(new GatewayCall.ReportUsage(
                            terms.given().get(Term.START), terms.given().get(Term.END)));
            UsageReport report = cluster.givenName().map(own::calling).orElse(own);
            List<Line> lines = new Lines(report, terms).of(kind, resources.getFirst());
            List<UsageCells> each = resources.stream()
                    .map(tres -> new UsageCells(report, tres, unit, export))
                    .toList();
            Sheet<UsageColumn> sheet = cluster.sheet(() -> {
                if (layout.header() && !export) {
                    caller.out().println(String.join("\n", RULE, title(kind, terms, report), counted, RULE));
                }
                return table.open(caller.out(), "usage");
            });
            lines.forEach(row -> each.forEach(cells -> sheet.row(column -> cells.of(column, row))));
            return 0;
        });
    }

    private static String format(Kind kind, Terms terms, CommandLine line) {
        if (terms.has(Term.FORMAT)) {
            return String.join(",", terms.list(Term.FORMAT));
        }
        if (Export.of(line).isPresent()) {
            String known = kind.format(true).replaceAll(",(Proper|Planned)\\b", "");
            return "Start,End," + known + (kind.isCost() ? "" : ",TimeUnit");
        }
        String format = kind.format(line.has(TRES));
        return terms.has(Term.TREE) ? format.replace("Account", "Account%-20") : format;
    }

    /** As in Slurm, it names the period's last second. */
    private static String title(Kind kind, Terms terms, UsageReport report) {
        ZoneId zone = ZoneId.of(report.zone());
        long seconds = Duration.between(report.from(), report.until()).toSeconds();
        return (kind == Kind.TOP_USERS ? "Top " + terms.topCount() + " " : "") + kind.title() + " "
                + Timestamps.plain(report.from(), zone) + " - "
                + Timestamps.plain(report.until().minusSeconds(1), zone)
                + (kind == Kind.UTILIZATION ? "" : " (" + seconds + " secs)");
    }
}
