package io.karve.jobspec.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the letters of a file name pattern, such as {@code %x-%6j.out}, stand for.
 *
 * @param node absent while the job has no nodes, and %N then stays as it is
 * @param step absent for the job's script
 */
public record FileNames(
        JobId job,
        String jobName,
        String user,
        @Nullable String node,
        int nodeIndex,
        @Nullable Integer step,
        int rank,
        @Nullable ArrayTask task) {
    private static final Pattern LETTER = Pattern.compile("%(\\d{0,9})([%AaJjNnstux])");
    private static final int MAX_WIDTH = 10;
    private static final long NO_ARRAY_INDEX = 4_294_967_294L;

    public static FileNames ofJob(
            JobId job, String jobName, String user, @Nullable String firstNode, @Nullable ArrayTask task) {
        return new FileNames(job, jobName, user, firstNode, 0, null, 0, task);
    }

    /** The pattern that stands for just this text. */
    public static String literal(String text) {
        return text.replace("%", "%%");
    }

    /** Whether a step's pattern gives each node or task a file of its own. */
    public static boolean differsByNode(String pattern) {
        return !pattern.contains("\\")
                && LETTER.matcher(pattern).results().anyMatch(letter -> "Nnt".contains(letter.group(2)));
    }

    /** As in Slurm, a pattern with a backslash is taken as it stands, less its backslashes. */
    public String expand(String pattern) {
        if (pattern.contains("\\")) {
            return pattern.replace("\\", "");
        }
        return LETTER.matcher(pattern).replaceAll(letter -> {
            int width = letter.group(1).isEmpty() ? 0 : Math.min(MAX_WIDTH, Integer.parseInt(letter.group(1)));
            return Matcher.quoteReplacement(meaning(letter.group(2), width));
        });
    }

    private String meaning(String letter, int width) {
        return switch (letter) {
            case "A" -> Numbers.padded((task == null ? job : task.array()).value(), width);
            case "j" -> Numbers.padded(job.value(), width);
            case "J" -> Numbers.padded(job.value(), width) + (step == null ? "" : "." + step);
            case "a" -> Numbers.padded(task == null ? NO_ARRAY_INDEX : task.index(), width);
            case "N" -> node == null ? "%N" : node.split("\\.", 2)[0];
            case "n" -> Numbers.padded(nodeIndex, width);
            case "s" -> step == null ? "batch" : Numbers.padded(step, width);
            case "t" -> Numbers.padded(rank, width);
            case "u" -> user;
            case "x" -> jobName;
            default -> letter;
        };
    }
}
