package io.karve.jobspec.request;

import io.karve.jobspec.value.InvalidInputException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the commands that make a job with no script take from the table of options: all of sbatch's that are not about
 * the script. Each method gives the option's variable, as the table's own columns do.
 */
public final class AllocationOptions {
    static final String OF_SALLOC = "SALLOC_";
    static final String OF_SRUN = "SLURM_";

    static final String OF_SBATCH = "SBATCH_";

    private static final Set<JobOption> ABOUT_A_SCRIPT = Set.of(
            JobOption.ARRAY,
            JobOption.CHECKPOINT,
            JobOption.CHECKPOINT_COMMAND,
            JobOption.CHECKPOINT_DIR,
            JobOption.CHECKPOINT_RESTARTS,
            JobOption.CHECKPOINT_SIGNAL,
            JobOption.CHECKPOINT_TIMEOUT,
            JobOption.ERROR,
            JobOption.EXPORT,
            JobOption.EXPORT_FILE,
            JobOption.GET_USER_ENV,
            JobOption.IGNORE_PBS,
            JobOption.INPUT,
            JobOption.NO_REQUEUE,
            JobOption.OPEN_MODE,
            JobOption.OUTPUT,
            JobOption.PARSABLE,
            JobOption.REQUEUE,
            JobOption.TEST_ONLY,
            JobOption.WAIT,
            JobOption.WRAP);

    private AllocationOptions() {}

    /** For a request that came as fields, and so passed no command's table. */
    public static void refuseThoseOfScripts(JobRequest request) {
        thoseOfScripts(request).findFirst().ifPresent(field -> {
            throw new InvalidInputException(field + " is for a script, which an interactive job does not have");
        });
    }

    public static JobRequest withoutThoseOfScripts(JobRequest request) {
        return request.changed(thoseOfScripts(request).distinct().collect(Collectors.toMap(field -> field, _ -> "")));
    }

    private static Stream<String> thoseOfScripts(JobRequest request) {
        return Stream.of(JobOption.values())
                .filter(ABOUT_A_SCRIPT::contains)
                .map(JobOption::field)
                .filter(request.toMap()::containsKey);
    }

    static @Nullable String ofSalloc(JobOption option) {
        return switch (option) {
            case IMMEDIATE -> "SALLOC_IMMEDIATE";
            case KILL_COMMAND -> "SALLOC_KILL_CMD";
            case NO_SHELL -> "";
            case BELL -> "SALLOC_BELL";
            case NO_BELL -> "SALLOC_NO_BELL";
            case PROPAGATE -> null;
            default -> likeSbatch(option, OF_SALLOC);
        };
    }

    static @Nullable String ofSrun(JobOption option) {
        String ofStep = option.srunVariable();
        String ofJob = likeSbatch(option, OF_SRUN);
        return ofJob != null && (ofStep == null || ofStep.isEmpty()) ? ofJob : ofStep;
    }

    private static @Nullable String likeSbatch(JobOption option, String prefix) {
        String variable = option.sbatchVariable();
        if (variable == null || ABOUT_A_SCRIPT.contains(option)) {
            return null;
        }
        return renamed(variable, prefix);
    }

    static String renamed(String variable, String prefix) {
        return variable.startsWith(OF_SBATCH) ? prefix + variable.substring(OF_SBATCH.length()) : variable;
    }
}
