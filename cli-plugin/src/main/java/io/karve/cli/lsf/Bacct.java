package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.core.job.Phase;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import java.io.PrintStream;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Sums up jobs that have ended. */
public final class Bacct extends LsfCommand {
    private static final Flag DONE = Flag.of("-d", "only jobs that succeeded");
    private static final Flag EXITED = Flag.of("-e", "only jobs that did not");
    private static final Flag LONG = Flag.of("-l, -UF", "each job's events and figures, before the summary");

    public Bacct() {
        super(
                "bacct [OPTION...] [JOB | \"JOB[INDICES]\"...]",
                List.of(DONE, EXITED, LONG),
                Choice.FLAGS,
                Interval.FLAGS,
                List.of(Flag.refused("-b, -w, -x, -U", "use -l, or sacct and sreport")));
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        Choice choice = Choice.of(line, caller, gateway);
        Interval interval = Interval.of(line, caller.zone());
        Stream<JobLine> jobs = choice.recorded(interval.from(), interval.to(), caller, gateway)
                .filter(interval::sawEndOf)
                .flatMap(JobLine::elements)
                .filter(job -> line.has(DONE) == line.has(EXITED)
                        || line.has(DONE) == (job.job().phase() == Phase.COMPLETED));
        PrintStream out = caller.out();
        out.println("\nAccounting information about jobs that are:");
        String whose = line.last(Choice.USER)
                .map(user -> user.equals("all") ? "all users" : "users " + user)
                .orElse("you");
        out.println(Controls.masked(
                choice.ids().isEmpty() ? "  - submitted by " + whose + "." : "  - named by their ids."));
        out.println("  - "
                + (line.has(DONE) == line.has(EXITED)
                        ? "completed normally or exited"
                        : line.has(DONE) ? "completed normally" : "exited"));
        out.println(Story.RULE);
        var totals = new Totals();
        jobs.forEach(job -> {
            totals.add(job);
            if (line.has(LONG)) {
                Story.tell(story(job), out);
            }
        });
        if (totals.turnaround.getCount() == 0) {
            return fail("No matching job found", caller);
        }
        out.print(totals.text());
        return 0;
    }

    private static List<String> story(JobLine job) {
        List<String> lines = Story.events(job);
        String row = "%10s %8s %14s %8s %14s %6s %7s";
        lines.addAll(List.of(
                "",
                "Accounting information about this job:",
                row.formatted("CPU_T", "WAIT", "TURNAROUND", "STATUS", "HOG_FACTOR", "MEM", "SWAP"),
                row.formatted(
                        figure(job.cpuSeconds(), 2),
                        job.secondsWaited(),
                        job.secondsInAll(),
                        job.state().toLowerCase(Locale.ROOT),
                        figure(hogFactor(job), 4),
                        job.peakMegabytes().map(size -> size + "M").orElse("-"),
                        "-")));
        return lines;
    }

    private static Optional<Double> hogFactor(JobLine job) {
        return job.cpuSeconds().filter(_ -> job.secondsInAll() > 0).map(seconds -> seconds / job.secondsInAll());
    }

    private static String figure(Optional<Double> number, int decimals) {
        return number.map(known -> String.format(Locale.ROOT, "%." + decimals + "f", known))
                .orElse("-");
    }

    /** A job whose use is not known has no part in the figures of use. */
    private static final class Totals {
        private final DoubleSummaryStatistics cpu = new DoubleSummaryStatistics();
        private final DoubleSummaryStatistics wait = new DoubleSummaryStatistics();
        private final DoubleSummaryStatistics turnaround = new DoubleSummaryStatistics();
        private final DoubleSummaryStatistics hog = new DoubleSummaryStatistics();
        private long done;

        void add(JobLine job) {
            done += job.job().phase() == Phase.COMPLETED ? 1 : 0;
            job.cpuSeconds().ifPresent(cpu::accept);
            hogFactor(job).ifPresent(hog::accept);
            wait.accept((double) job.secondsWaited());
            turnaround.accept((double) job.secondsInAll());
        }

        String text() {
            return """

                    SUMMARY:      ( time unit: second )
                     Total number of done jobs: %7s      Total number of exited jobs: %5s
                     Total CPU time consumed:  %8s      Average CPU time consumed: %7s
                     Maximum CPU time of a job: %7s      Minimum CPU time of a job: %7s
                     Total wait time in queues: %7s
                     Average wait time in queue: %6s
                     Maximum wait time in queue: %6s      Minimum wait time in queue: %6s
                     Average turnaround time:  %8s (seconds/job)
                     Maximum turnaround time:  %8s      Minimum turnaround time:  %8s
                     Average hog factor of a job: %5s ( cpu time / turnaround time )
                     Maximum hog factor of a job: %5s      Minimum hog factor of a job: %5s
                    """.formatted(Stream.of(
                            Stream.of(done, turnaround.getCount() - done).map(String::valueOf),
                            figures(cpu, 1),
                            figures(wait, 1),
                            figures(turnaround, 0).skip(1),
                            figures(hog, 2).skip(1))
                    .flatMap(some -> some)
                    .toArray());
        }

        private static Stream<String> figures(DoubleSummaryStatistics all, int decimals) {
            return Stream.of(all.getSum(), all.getAverage(), all.getMax(), all.getMin())
                    .map(number -> figure(Optional.of(number).filter(_ -> all.getCount() > 0), decimals));
        }
    }
}
