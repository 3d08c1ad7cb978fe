package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.multicluster.Tour;
import io.karve.cli.table.Column;
import io.karve.cli.table.Export;
import io.karve.cli.table.Format;
import io.karve.cli.table.Sheet;
import io.karve.cli.table.Timestamps;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Numbers;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The lines around a listing of squeue's or sinfo's, and its repeats. */
public final class Rounds {
    public static final Flag NO_HEADER = Flag.of("-h, --noheader", "leave out the header");
    public static final Flag ITERATE = Flag.of("-i, --iterate=SECONDS", "list again and again, at this interval");
    public static final Flag VERBOSE = Flag.of("-v, --verbose", "begin with the time of the listing");

    private Rounds() {}

    /** Lists once, or until a listing fails or nobody reads it. */
    public static int run(CommandLine line, Caller caller, Tour clusters, Tour.Errand listing)
            throws IOException, InterruptedException {
        Optional<Integer> seconds = line.last(ITERATE, text -> Numbers.parse(text, 1, Integer.MAX_VALUE));
        int status = clusters.run(listing);
        while (seconds.isPresent() && status == 0) {
            caller.out().println();
            if (caller.out().checkError()) {
                return 1;
            }
            Thread.sleep(Duration.ofSeconds(seconds.get()));
            status = clusters.run(listing);
        }
        return status;
    }

    public static void printHeading(CommandLine line, boolean isLong, Tour.Stop cluster, Instant now, Caller caller) {
        if (line.has(NO_HEADER)) {
            return;
        }
        cluster.separate();
        if (isLong || line.has(ITERATE) || line.has(VERBOSE)) {
            caller.out().println(Timestamps.heading(now, caller.zone()));
        }
        cluster.givenName().ifPresent(name -> caller.out().println("CLUSTER: " + Controls.masked(name)));
    }

    /** With no headings to tell several clusters apart, a format that the caller did not choose begins with the name. */
    public static <C extends Column> Format<C> labelled(
            Format<C> format, boolean chosen, CommandLine line, Tour.Stop cluster) {
        return chosen || !line.has(NO_HEADER) || !cluster.isOneOfSeveral()
                ? format
                : new Format<>("%-8s ".formatted(Controls.masked(cluster.name())), format.slots());
    }

    /** One export for all the clusters. If they are several, it has the column with their names. */
    public static Sheet<Column> export(
            Export export,
            String name,
            List<Column> columns,
            Column ofNames,
            CommandLine line,
            Tour.Stop cluster,
            Caller caller) {
        List<Column> all = cluster.isOneOfSeveral() && !columns.contains(ofNames)
                ? Stream.concat(Stream.of(ofNames), columns.stream()).toList()
                : columns;
        return cluster.sheet(() -> export.open(caller.out(), name, !line.has(NO_HEADER), all));
    }
}
