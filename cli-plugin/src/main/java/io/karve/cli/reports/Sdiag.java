package io.karve.cli.reports;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.table.Datum;
import io.karve.cli.table.Export;
import io.karve.cli.table.Timestamps;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.Statistics;
import io.karve.protocol.gateway.Statistics.Timed;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows what the operator has been doing. */
public final class Sdiag extends PlainCommand {
    private static final Flag RESET = Flag.of("-r, --reset", "count from zero again; for admins");
    private static final Flag BY_NAME = Flag.of("-i, --sort-by-id", "list calls by name, and not by their count");
    private static final Flag BY_TIME = Flag.of("-t, --sort-by-time", "list calls by their total time");
    private static final Flag BY_MEAN = Flag.of("-T, --sort-by-time2", "list calls by their mean time");
    private static final Options OPTIONS = new Options(
            "sdiag [OPTION...]",
            Map.of(),
            RESET,
            BY_NAME,
            BY_TIME,
            BY_MEAN,
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG,
            Flag.of("-a, --all", "show everything, as always"),
            Flag.refused("-M, --cluster=NAME", "a kubeconfig context picks the cluster"));

    private static final String RULE = "*".repeat(55);
    private static final int LABEL_WIDTH = 16;

    private enum Section {
        JOBS(""),
        CYCLES("Main schedule statistics (microseconds):"),
        BACKFILL("Backfilling stats"),
        CALLS_BY_KIND("Remote Procedure Call statistics by message type"),
        CALLS_BY_USER("Remote Procedure Call statistics by user");

        private final String title;

        Section(String title) {
            this.title = title;
        }
    }

    private enum Part implements Datum {
        SINCE,
        SECTION,
        NAME,
        VALUE,
        TOTAL_MICROSECONDS
    }

    /** Only calls have a time. */
    private record Figure(
            Section section,
            String name,
            long value,
            @Nullable Timed time) {
        Figure(Section section, String name, long value) {
            this(section, name, value, null);
        }
    }

    public Sdiag() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        Options.refuseOperands(line);
        Optional<Export> export = Export.of(line);
        if (line.has(RESET)) {
            if (export.isPresent()) {
                throw new InvalidInputException("--reset prints nothing to export; leave one out");
            }
            gateway.call(new GatewayCall.ResetStatistics());
            caller.out().println("Reset scheduling statistics");
            return 0;
        }
        Statistics statistics = gateway.call(new GatewayCall.ReadStatistics());
        var figures = new ArrayList<>(counts(statistics));
        figures.addAll(calls(Section.CALLS_BY_KIND, statistics.callsByKind(), line));
        figures.addAll(calls(Section.CALLS_BY_USER, statistics.callsByUser(), line));
        if (export.isEmpty()) {
            print(caller, statistics, figures);
            return 0;
        }
        export.get()
                .open(caller.out(), "statistics", true, List.of(Part.values()))
                .print(figures, (part, figure) -> switch (part) {
                    case SINCE -> statistics.since();
                    case SECTION -> figure.section().name().toLowerCase(Locale.ROOT);
                    case NAME ->
                        figure.time() == null
                                ? figure.name().toLowerCase(Locale.ROOT).replace(' ', '_')
                                : figure.name();
                    case VALUE -> figure.value();
                    case TOTAL_MICROSECONDS ->
                        figure.time() == null ? null : figure.time().total();
                });
        return 0;
    }

    private static List<Figure> counts(Statistics statistics) {
        Statistics.Jobs jobs = statistics.jobs();
        Timed cycles = statistics.cycles();
        long seconds = Math.max(
                60, Duration.between(statistics.since(), statistics.now()).toSeconds());
        return List.of(
                new Figure(Section.JOBS, "Jobs submitted", jobs.submitted()),
                new Figure(Section.JOBS, "Jobs started", jobs.started()),
                new Figure(Section.JOBS, "Jobs completed", jobs.completed()),
                new Figure(Section.JOBS, "Jobs canceled", jobs.cancelled()),
                new Figure(Section.JOBS, "Jobs failed", jobs.failed()),
                new Figure(Section.JOBS, "Jobs pending", jobs.pending()),
                new Figure(Section.JOBS, "Jobs running", jobs.running()),
                new Figure(Section.CYCLES, "Last cycle", cycles.last()),
                new Figure(Section.CYCLES, "Max cycle", cycles.longest()),
                new Figure(Section.CYCLES, "Total cycles", cycles.count()),
                new Figure(Section.CYCLES, "Mean cycle", cycles.mean()),
                new Figure(Section.CYCLES, "Cycles per minute", cycles.count() * 60 / seconds),
                new Figure(Section.BACKFILL, "Total backfilled jobs", statistics.backfilled()),
                new Figure(Section.BACKFILL, "Total cycles", statistics.passes()),
                new Figure(Section.BACKFILL, "Last depth cycle", statistics.lastDepth()),
                new Figure(Section.BACKFILL, "Depth Mean", statistics.totalDepth() / Math.max(1, statistics.passes())));
    }

    private static List<Figure> calls(Section section, Map<String, Timed> calls, CommandLine line) {
        Function<Timed, Long> rank = line.has(BY_NAME)
                ? _ -> 0L
                : line.has(BY_TIME) ? Timed::total : line.has(BY_MEAN) ? Timed::mean : Timed::count;
        return new TreeMap<>(calls)
                .entrySet().stream()
                        .sorted(Map.Entry.comparingByValue(
                                Comparator.comparing(rank).reversed()))
                        .map(call -> new Figure(
                                section, call.getKey(), call.getValue().count(), call.getValue()))
                        .toList();
    }

    private static void print(Caller caller, Statistics statistics, List<Figure> figures) {
        PrintStream out = caller.out();
        out.println(RULE);
        out.println("sdiag output at " + moment(statistics.now(), caller));
        out.println("Data since      " + moment(statistics.since(), caller));
        out.println(RULE);
        for (Section section : Section.values()) {
            String indent = section == Section.JOBS ? "" : "\t";
            out.print(section == Section.JOBS ? "" : "\n" + section.title + "\n");
            figures.stream()
                    .filter(figure -> figure.section() == section)
                    .forEach(figure -> out.println(indent + text(figure)));
        }
    }

    private static String text(Figure figure) {
        Timed time = figure.time();
        return time == null
                ? figure.name() + ":"
                        + " ".repeat(Math.max(1, LABEL_WIDTH - 1 - figure.name().length())) + figure.value()
                : String.format(
                        Locale.ROOT,
                        "%-24s count:%-6d ave_time:%-6d total_time:%d",
                        Controls.masked(figure.name()),
                        time.count(),
                        time.mean(),
                        time.total());
    }

    private static String moment(Instant time, Caller caller) {
        return Timestamps.heading(time, caller.zone()) + " (" + time.getEpochSecond() + ")";
    }
}
