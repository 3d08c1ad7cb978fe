package io.karve.core.profiles;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs are of one application if they run the same program. */
public final class Application {
    public static final String UNNAMED = "(unnamed)";

    private static final int LONGEST = 60;

    /** These run something else, or are what a job is called when nobody has named it. */
    private static final Pattern SAYS_NOTHING = Pattern.compile(
            "(ba|z|t?c|da|k)?sh|python|perl|ruby|julia|java|r|rscript|env|time|apptainer|singularity|conda|uv|torchrun"
                    + "|mpirun|mpiexec|orted|prted|hydra_pmi_proxy|sbatch|wrap|stdin|interactive|");

    private static final Pattern SCRIPT_ENDING = Pattern.compile("\\.(sh|bash|slurm|sbatch|sub|job|pbs|lsf|py|exe|x)$");

    private Application() {}

    /** The program of the job's longest step, or else the job's name. Either loses its numbering and its file ending. */
    public static String of(String jobName, @Nullable String longestStep) {
        return Stream.of(longestStep == null ? "" : longestStep, jobName)
                .map(Application::stem)
                .filter(name -> !SAYS_NOTHING.matcher(name).matches())
                .findFirst()
                .orElse(UNNAMED);
    }

    private static String stem(String name) {
        String whole = SCRIPT_ENDING.matcher(name.toLowerCase(Locale.ROOT)).replaceFirst("");
        int end = Math.min(whole.length(), LONGEST);
        while (end > 0 && "0123456789-_. ".indexOf(whole.charAt(end - 1)) >= 0) {
            end--;
        }
        return whole.substring(0, end);
    }
}
