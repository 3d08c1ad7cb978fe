package io.karve.protocol.step;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What sets a step's tasks apart from each other.
 *
 * @param cpuBind the value of --cpu-bind, or empty
 * @param multiProg the text of a file that gives each rank its command, to which the program's arguments are added
 * @param secret what the ranks' PMIx namespace has that no other user can guess
 * @param labelled whether the lines of the files that nodes open start with their ranks
 * @param wrapper the words before each task's command
 */
public record TaskOptions(
        String cpuBind,
        @Nullable String multiProg,
        MpiService mpi,
        String secret,
        boolean labelled,
        List<String> wrapper) {
    public static final TaskOptions NONE = new TaskOptions("", null, MpiService.NONE, "", false, List.of());

    /** What --label puts before a rank's lines. */
    public static String label(int rank, int tasks) {
        String number = Integer.toString(rank);
        return " ".repeat(Math.max(0, Integer.toString(tasks - 1).length() - number.length())) + number + ": ";
    }
}
