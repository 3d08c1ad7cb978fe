package io.karve.cli.pbs;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.pbs.Units;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.JobView;
import java.io.PrintStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** qstat's two tables of jobs. */
final class JobTables {
    private static final String NONE = "--";

    private JobTables() {}

    static void printDefault(CommandLine line, List<PbsJob> jobs, Instant now, PrintStream out) {
        Grid grid = line.has(Qstat.WIDE)
                ? new Grid("Job id:30", "Name:15", "User:15+", "Time Use:.8", "S:1", "Queue:15")
                : new Grid("Job id:16+", "Name:16", "User:16+", "Time Use:.8", "S:1", "Queue:5");
        grid.printHeader(out);
        for (PbsJob job : jobs) {
            JobView view = job.view();
            grid.printRow(
                    out,
                    List.of(
                            job.id(),
                            view.name(),
                            view.owner().name(),
                            job.hasRun() ? used(job.seconds(now)) : "0",
                            String.valueOf(job.state()),
                            view.partition()));
        }
    }

    /** From 100 hours on, the seconds would not fit. */
    private static String used(long seconds) {
        return seconds < 100 * 3600 ? Units.length(seconds) : minutes(seconds);
    }

    static void printAlternate(CommandLine line, List<PbsJob> jobs, Instant now, PrintStream out) {
        Grid grid = line.has(Qstat.WIDE)
                ? new Grid(
                        "Job ID:30",
                        "Username:15",
                        "Queue:15",
                        "Jobname:15",
                        "SessID:.8",
                        "NDS:.4",
                        "TSK:.5",
                        "Memory:.6",
                        "Time:5",
                        "S:1",
                        "Time:5")
                : new Grid(
                        "Job ID:15",
                        "Username:8",
                        "Queue:8",
                        "Jobname:10",
                        "SessID:.6",
                        "NDS:.3",
                        "TSK:.3",
                        "Memory:.6",
                        "Time:5",
                        "S:1",
                        "Time:5");
        out.println("\n" + PbsId.SERVER + ":");
        grid.printAbove(out, "Req'd ", "Req'd", "", "Elap");
        grid.printHeader(out);
        for (PbsJob job : jobs) {
            JobView view = job.view();
            var more = new ArrayList<String>();
            if (line.has(Qstat.NODES)) {
                more.add(job.hosts().isEmpty() ? NONE : job.hosts());
            }
            if (line.has(Qstat.COMMENTS)) {
                more.add(view.message().isEmpty() ? NONE : view.message());
            }
            grid.printRow(
                    out,
                    List.of(
                            job.id(),
                            view.owner().name(),
                            view.partition(),
                            view.name(),
                            NONE,
                            Integer.toString(view.size().nodes()),
                            Integer.toString(view.size().cpus()),
                            size(view.size().memory()),
                            view.timeLimit().isUnlimited()
                                    ? NONE
                                    : limit(view.timeLimit().seconds()),
                            String.valueOf(job.state()),
                            job.hasRun() ? minutes(job.seconds(now)) : NONE,
                            line.has(Qstat.ONE_LINE) ? String.join(" ", more) : ""));
            if (!line.has(Qstat.ONE_LINE)) {
                more.forEach(text -> out.println("   " + Controls.masked(text)));
            }
        }
    }

    /** To the nearest gigabyte, where megabytes would not fit. */
    static String size(Memory memory) {
        return Units.size(
                memory.megabytes() < 10_000 ? memory : new Memory(Math.round(memory.megabytes() / 1024.0) * 1024));
    }

    /** From 100 hours on, in hours alone. */
    private static String limit(long seconds) {
        return seconds < 100 * 3600 ? minutes(seconds) : seconds / 3600 + "h";
    }

    private static String minutes(long seconds) {
        String length = Units.length(seconds);
        return length.substring(0, length.lastIndexOf(':'));
    }
}
