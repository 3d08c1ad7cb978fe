package io.karve.cli.lsf;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The options by which bjobs and bhist choose jobs by their state. */
final class States {
    static final Flag ALL = Flag.of("-a", "also jobs that have ended lately");
    static final Flag DONE = Flag.of("-d", "jobs that have ended lately");
    static final Flag EXITED = Flag.of("-e", "jobs that have failed lately");
    static final Flag PENDING = Flag.of("-p, -p0, -p1, -p2, -p3", "waiting jobs");
    static final Flag RUNNING = Flag.of("-r", "running jobs");
    static final Flag STOPPED = Flag.of("-s", "suspended and held jobs");
    static final List<Flag> FLAGS = List.of(ALL, DONE, PENDING, RUNNING, STOPPED);

    private States() {}

    /** With no such option, a job that has ended is shown only if it was asked for in another way. */
    static Predicate<JobLine> wanted(CommandLine line, boolean askedFor) {
        String states = (line.has(DONE) ? "DONE EXIT " : "")
                + (line.has(EXITED) ? "EXIT " : "")
                + (line.has(PENDING) ? "PEND PSUSP " : "")
                + (line.has(RUNNING) ? "RUN UNKWN " : "")
                + (line.has(STOPPED) ? "PSUSP USUSP SSUSP" : "");
        if (line.has(ALL) || (states.isEmpty() && askedFor)) {
            return _ -> true;
        }
        return job -> states.isEmpty() ? !job.job().phase().isFinal() : states.contains(job.state());
    }

    static String noneFound(CommandLine line) {
        String kind = Stream.of(
                        Map.entry(ALL, ""),
                        Map.entry(DONE, "DONE/EXIT "),
                        Map.entry(PENDING, "pending "),
                        Map.entry(RUNNING, "running "),
                        Map.entry(STOPPED, "suspended "))
                .filter(word -> line.has(word.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("unfinished ");
        return "No " + kind + "job found";
    }
}
