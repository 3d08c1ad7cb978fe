package io.karve.cli.lsf;

import io.karve.core.job.Pause;
import io.karve.core.job.Phase;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Controls;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.LsfEnds;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** The long forms of bjobs, bhist and bacct: a job's facts, then its events. No line is wrapped. */
final class Story {
    static final String RULE = "-".repeat(78);

    private Story() {}

    static void tell(List<String> lines, PrintStream out) {
        out.println();
        lines.forEach(line -> out.println(Controls.masked(line)));
        out.println(RULE);
    }

    /** As bjobs -l has it. */
    static List<String> status(JobLine line) {
        List<String> lines = events(line);
        line.obstacle()
                .ifPresent(reason -> lines.addAll(List.of(
                        line.job().phase() == Phase.PENDING ? " PENDING REASONS:" : " SUSPENDING REASONS:",
                        " " + reason + ";")));
        if (!line.job().timeLimit().isUnlimited()) {
            lines.addAll(
                    List.of("", " RUNLIMIT", " " + JobFields.minutes(line.job().timeLimit()) + " min"));
        }
        line.peakMegabytes()
                .ifPresent(size -> lines.addAll(List.of("", " MEMORY USAGE:", " MAX MEM: " + size + " Mbytes")));
        return lines;
    }

    static List<String> events(JobLine line) {
        JobView job = line.job();
        JobView.Times times = job.times();
        var lines = new ArrayList<String>();
        lines.add("Job <" + line.id() + line.index() + ">, Job Name <" + line.name() + ">, User <"
                + job.owner().name() + ">, Project <" + line.project() + ">, Status <" + line.state() + ">, Queue <"
                + job.partition() + ">");
        lines.add(line.longTime(times.submitted()) + ": Submitted from host <" + job.submitHost() + ">, CWD <"
                + job.files().workingDir()
                + (job.isInteractive() ? "" : ">, Output File <" + job.files().output()) + ">, "
                + job.size().tasks() + " Task(s)"
                + line.option(Field.DEPENDENCY)
                        .map(terms -> ", Dependency Condition <" + terms + ">")
                        .orElse("") + ";");
        if (times.started() != null) {
            lines.add(line.longTime(times.started()) + ": Started " + job.size().tasks() + " Task(s) on Host(s) <"
                    + String.join("> <", line.hosts()) + ">, Allocated "
                    + job.size().cpus() + " Slot(s);");
        }
        for (Pause pause : times.pauses()) {
            lines.add(line.longTime(pause.from()) + ": Suspended for "
                    + pause.length().toSeconds() + " seconds;");
        }
        if (times.ended() != null) {
            String at = line.longTime(times.ended()) + ": ";
            boolean done = job.phase() == Phase.COMPLETED;
            lines.add(at
                    + (done
                            ? "Done successfully."
                            : line.exitCode()
                                    .map(code -> "Exited with exit code " + code + ".")
                                    .orElse("Exited."))
                    + line.cpuSeconds()
                            .map(seconds -> " The CPU time used is " + JobFields.tenths(seconds) + " seconds.")
                            .orElse(""));
            String why = LsfEnds.reason(job.phase()).orElse(line.exitCode().isEmpty() && !done ? job.message() : "");
            lines.add(at + "Completed <" + (done ? "done" : "exit") + ">" + (why.isEmpty() ? "." : "; " + why));
        }
        return lines;
    }
}
