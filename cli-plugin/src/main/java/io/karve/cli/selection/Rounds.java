package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.table.Timestamps;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Numbers;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.IntSupplier;

/** The lines around a listing of squeue's or sinfo's, and its repeats. */
public final class Rounds {
    public static final Flag NO_HEADER = Flag.of("-h, --noheader", "leave out the header");
    public static final Flag ITERATE = Flag.of("-i, --iterate=SECONDS", "list again and again, at this interval");
    public static final Flag VERBOSE = Flag.of("-v, --verbose", "begin with the time of the listing");

    private Rounds() {}

    /** Lists once, or until a listing fails or nobody reads it. */
    public static int run(CommandLine line, Caller caller, IntSupplier listing) throws InterruptedException {
        Optional<Integer> seconds = line.last(ITERATE, text -> Numbers.parse(text, 1, Integer.MAX_VALUE));
        int status = listing.getAsInt();
        while (seconds.isPresent() && status == 0) {
            caller.out().println();
            if (caller.out().checkError()) {
                return 1;
            }
            Thread.sleep(Duration.ofSeconds(seconds.get()));
            status = listing.getAsInt();
        }
        return status;
    }

    public static void printHeading(
            CommandLine line, boolean isLong, Optional<String> cluster, Instant now, Caller caller) {
        if (line.has(NO_HEADER)) {
            return;
        }
        if (isLong || line.has(ITERATE) || line.has(VERBOSE)) {
            caller.out().println(Timestamps.heading(now, caller.zone()));
        }
        cluster.ifPresent(name -> caller.out().println("CLUSTER: " + name));
    }
}
