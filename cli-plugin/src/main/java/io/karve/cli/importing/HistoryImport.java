package io.karve.cli.importing;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.history.Records;
import io.karve.cli.history.SacctFile;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;

/** Reads a file of sacct twice: to check all of it, and then to send it. */
final class HistoryImport implements SacctFile.Listener {
    static final Flag ZONE =
            Flag.of("--time-zone=ZONE", "with sacct: that of the file's times, unless they are seconds since 1970");
    static final Flag SKIP = Flag.of("--skip-bad", "with sacct: import the other lines, where some cannot be used");
    static final Flag SERIES =
            Flag.of("--series=N", "with sacct: 2 to 9 for further clusters, so that their ids stay apart");
    static final Flag DRY_RUN = Flag.of("--dry-run", "with sacct: only check the file, which needs no cluster");
    static final List<Flag> FLAGS = List.of(ZONE, SKIP, SERIES, DRY_RUN);

    private static final int FAULTS_SHOWN = 100;

    private final String path;
    private final Caller caller;
    private long faults;

    HistoryImport(String path, Caller caller) {
        this.path = path;
        this.caller = caller;
    }

    void run(CommandLine line, Gateway gateway) throws IOException {
        long offset = JobId.FIRST_IMPORTED
                * line.last(SERIES, text -> Numbers.parse(text, 1, 9)).orElse(1);
        var records = new Records(offset, line.last(ZONE, HistoryImport::zone), Instant.now());
        if (path.equals("-") || !caller.describe(path).isRegular()) {
            throw new InvalidInputException(
                    path + " must be a plain file, since all of it is checked before any is imported");
        }
        if (!line.has(DRY_RUN)) {
            // So that whoever may not import learns it at once.
            var _ = gateway.call(new GatewayCall.ImportHistory(List.of()));
        }
        SacctFile.Totals totals = read(records, this);
        if (faults > 0 && !line.has(SKIP)) {
            throw new InvalidInputException(path + ": nothing was imported, since " + faults
                    + (faults == 1 ? " line" : " lines") + " cannot be used; mend the file, or give --skip-bad");
        }
        if (!totals.lacking().isEmpty()) {
            caller.err()
                    .println(path + " lacks " + String.join(", ", totals.lacking())
                            + ", which fair-share and reports go by; an import cannot be amended");
        }
        var counts = new LinkedHashMap<String, Long>();
        if (line.has(DRY_RUN)) {
            counts.put("Records to import", totals.jobs());
        } else {
            var upload = new Upload(gateway);
            totals = read(records, upload);
            long added = upload.finish();
            counts.put("Records imported", added);
            counts.put("Already there", totals.jobs() - added);
        }
        counts.put("Jobs left out until they have ended", totals.unended());
        counts.put("Steps left out of very large jobs", totals.surplusSteps());
        counts.put("Bad lines skipped", totals.faults());
        counts.forEach((what, count) -> {
            if (count > 0 || what.startsWith("Records")) {
                caller.out().println(what + ": " + count);
            }
        });
        caller.out().println("Slurm's job 1 is job " + (offset + 1) + " here, and so on.");
    }

    private SacctFile.Totals read(Records records, SacctFile.Listener listener) throws IOException {
        try (var file = caller.open(path)) {
            return SacctFile.read(file, records, listener);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(path + ": " + e.getMessage());
        }
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException _) {
            throw new InvalidInputException("expected a zone such as Europe/Oslo or UTC");
        }
    }

    @Override
    public void job(JobRecord record, int weight) {}

    @Override
    public void fault(long line, String why) {
        if (++faults <= FAULTS_SHOWN) {
            caller.err().println(path + ":" + line + ": " + why);
        }
    }
}
