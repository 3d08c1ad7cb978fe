package io.karve.core.explain;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a job ended, from no more than accounting keeps of it. */
public final class EndExplanation {
    private EndExplanation() {}

    /** The message is that of the job's last status. */
    public static List<String> of(JobId job, Phase phase, String message, @Nullable Exit exit, List<String> nodes) {
        var lines = new ArrayList<String>();
        String where = nodes.isEmpty() ? " before it started" : " on " + new HostList(nodes);
        lines.add("Job " + job + " ended as " + phase + where
                + (exit == null ? "." : ", with exit status " + exit + "."));
        if (!message.isEmpty()) {
            lines.add(message);
        }
        if (phase == Phase.FAILED && exit != null) {
            hint(exit).ifPresent(lines::add);
        }
        if (phase != Phase.COMPLETED && exit != null) {
            lines.add("To see what it printed: karve logs " + job);
        }
        return lines;
    }

    private static Optional<String> hint(Exit exit) {
        return Optional.ofNullable(
                switch (exit.shellStatus()) {
                    case 126 ->
                        "A shell gives 126 for a file that it cannot run; check that the program is executable.";
                    case 127 ->
                        "A shell gives 127 for a command that it cannot find; check PATH and the modules that the script loads.";
                    case 132 ->
                        "That points to an illegal instruction; the program may have been built for a newer CPU.";
                    case 134 -> "That points to a program that aborted itself, most often after printing why.";
                    case 139 -> "That points to a segmentation fault in the program.";
                    default -> null;
                });
    }
}
