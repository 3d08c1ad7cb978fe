package io.karve.differential;

import io.karve.jobspec.request.JobCommand;
import io.karve.lab.Ran;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Holds Karve's table of options against the help of the Slurm that is installed. */
final class KnownOptions {
    private static final Pattern OPTION = Pattern.compile("(?m)(?<=^ {1,8}|^ {1,8}-\\w,? {1,2})(-\\w\\b|--\\w[\\w-]+)");
    private static final int FEWEST = 80;

    private KnownOptions() {}

    /** Each as a command and its option. */
    static List<String> missedOf(Side slurm) throws IOException, InterruptedException {
        var missed = new ArrayList<String>();
        var tables = Map.of(
                "sbatch", JobCommand.sbatch(), "srun", JobCommand.srunOutsideJobs(), "salloc", JobCommand.salloc());
        for (Map.Entry<String, JobCommand> table : tables.entrySet()) {
            String help = Ran.of(
                            "sh", "-c", ". \"$0\" && $1 --help", slurm.envFile().toString(), table.getKey())
                    .orFail();
            List<String> options = OPTION.matcher(help)
                    .results()
                    .map(MatchResult::group)
                    .distinct()
                    .toList();
            if (options.size() < FEWEST) {
                throw new IllegalStateException(
                        "only " + options + " could be read from " + table.getKey() + " --help");
            }
            options.stream()
                    .filter(option -> table.getValue().parser().all().stream()
                            .noneMatch(flag -> flag.names().contains(option)))
                    .forEach(option -> missed.add(table.getKey() + " " + option));
        }
        return missed;
    }
}
