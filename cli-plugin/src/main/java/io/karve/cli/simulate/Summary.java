package io.karve.cli.simulate;

import io.karve.core.replay.Outcome;
import io.karve.core.replay.Trace;
import java.io.PrintStream;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The figures of one or more schedules of the same jobs, by name. */
record Summary(Map<String, Outcome> outcomes) {
    void print(PrintStream out) {
        Trace trace = outcomes.values().iterator().next().trace();
        out.printf(
                Locale.ROOT,
                "%d jobs on %d processors; %d dropped, which never ran or are too large%n%n",
                trace.jobs().size(),
                trace.procs(),
                trace.dropped());
        out.printf("%-26s", "");
        outcomes.keySet().forEach(name -> out.printf(" %12s", name));
        out.println();
        List<Outcome.Waits> waits =
                outcomes.values().stream().map(Outcome::waits).toList();
        row(out, "Mean bounded slowdown", "%.2f", waits, Outcome.Waits::slowdown);
        row(out, "Wait, mean (s)", "%.0f", waits, Outcome.Waits::mean);
        row(out, "Wait, median (s)", "%d", waits, Outcome.Waits::median);
        row(out, "Wait, 99th percentile (s)", "%d", waits, Outcome.Waits::p99);
        row(out, "Wait, longest (s)", "%d", waits, Outcome.Waits::longest);
        row(out, "Wait, by core-hours (s)", "%.0f", waits, Outcome.Waits::byCoreHours);
        row(out, "Utilisation (%)", "%.1f", outcomes.values(), outcome -> 100 * outcome.utilisation());
        outcomes.forEach((name, outcome) -> printWidths(out, name, outcome));
    }

    private static <T> void row(
            PrintStream out, String label, String format, Collection<T> columns, Function<T, Number> value) {
        out.printf("%-26s", label);
        columns.forEach(column -> out.printf(" %12s", String.format(Locale.ROOT, format, value.apply(column))));
        out.println();
    }

    private static void printWidths(PrintStream out, String name, Outcome outcome) {
        out.printf(
                "%nWaits by width (s), %s%n%-16s %9s %9s %9s %9s %9s %9s%n",
                name, "Processors", "Jobs", "Mean", "Median", "99th", "Longest", "Slowdown");
        for (Outcome.Width width : outcome.byWidth()) {
            Outcome.Waits waits = width.waits();
            out.printf(
                    Locale.ROOT,
                    "%-16s %9d %9.0f %9d %9d %9d %9.2f%n",
                    label(width),
                    waits.jobs(),
                    waits.mean(),
                    waits.median(),
                    waits.p99(),
                    waits.longest(),
                    waits.slowdown());
        }
    }

    static String label(Outcome.Width width) {
        return width.least() + (width.least() == width.most() ? "" : "-" + width.most());
    }
}
