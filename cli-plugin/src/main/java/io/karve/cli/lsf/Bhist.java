package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Numbers;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows how long jobs spent in each state. */
public final class Bhist extends LsfCommand {
    private static final Flag LONG = Flag.of("-l, -UF", "each job's events");
    private static final Flag WEEKS = Flag.of("-n=N", "look back N weeks, or with 0 to the first record");
    private static final String STATES = "PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL";

    /** Time on hold counts as PEND, and all suspension as USUSP. */
    private static final List<Cell<JobLine>> TIMES = List.of(
            new Cell<>("pend", 7, JobLine::secondsWaited),
            new Cell<>("psusp", 7, _ -> "-"),
            new Cell<>("run", 7, JobLine::secondsRun),
            new Cell<>("ususp", 7, line -> line.job().times().suspended().toSeconds()),
            new Cell<>("ssusp", 7, _ -> "-"),
            new Cell<>("unkwn", 7, _ -> "-"),
            new Cell<>("total", 7, JobLine::secondsInAll));

    public Bhist() {
        super(
                "bhist [OPTION...] [JOB | \"JOB[INDICES]\"...]",
                States.FLAGS,
                List.of(States.EXITED, LONG, WEEKS, Listing.WIDE),
                Choice.FLAGS,
                Interval.FLAGS,
                List.of(Flag.refused("-b, -t", "use -l")));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        Choice choice = Choice.of(line, caller, gateway);
        Interval interval = Interval.of(line, caller.zone());
        int weeks = line.last(WEEKS, count -> Numbers.parse(count, 0, 10_000)).orElse(1);
        boolean open = line.has(Interval.ENDED) || weeks == 0 || !choice.ids().isEmpty();
        Instant from = open ? interval.from() : Instant.now().minus(Duration.ofDays(7L * weeks));
        Iterator<JobLine> jobs = choice.recorded(from, interval.to(), caller, gateway)
                .filter(line.has(Interval.ENDED) ? interval::sawEndOf : _ -> true)
                .filter(States.wanted(line, !choice.ids().isEmpty() || line.has(Interval.ENDED)))
                .iterator();
        if (!jobs.hasNext()) {
            return fail("No matching job found", caller);
        }
        if (line.has(LONG)) {
            jobs.forEachRemaining(alike -> alike.elements().forEach(job -> Story.tell(story(job), caller.out())));
            return 0;
        }
        var listing = Listing.parse(
                "jobid: user: job_name:9 pend: psusp: run: ususp: ssusp: unkwn: total:",
                !line.has(Listing.WIDE),
                "",
                Stream.concat(JobFields.ALL.stream(), TIMES.stream()).toList());
        caller.out().println("Summary of time in seconds spent in various states:");
        listing.header(caller.out());
        jobs.forEachRemaining(alike ->
                alike.elements().forEach(job -> listing.line(cell -> cell.of(job), caller.out())));
        return 0;
    }

    private static List<String> story(JobLine job) {
        List<String> lines = Story.status(job);
        lines.add("");
        lines.add("Summary of time in seconds spent in various states by  " + job.longTime(job.now()));
        lines.add("  " + STATES);
        lines.add(TIMES.stream()
                .map(cell -> String.format(Locale.ROOT, "%-8s", cell.of(job)))
                .collect(Collectors.joining(" ", "  ", "")));
        return lines;
    }
}
