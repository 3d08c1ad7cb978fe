package io.karve.cli.submit;

import io.karve.jobspec.value.Dialect;
import java.util.Map;
import java.util.regex.Pattern;

/** The cluster's messages name sbatch's options, which mean nothing to the users of another dialect. */
final class Rewording {
    private static final Pattern OPTION = Pattern.compile("(?<![\\w-])--[a-z-]++=?");
    private static final Map<String, String> PLAIN = Map.of(
            "--partition", "-q",
            "--time=", "a time limit of ",
            "--mem=", "a memory of ",
            "--mem-per-cpu=", "each CPU's ",
            "--gres=", "the resource ",
            "--constraint=", "the requirement ",
            "--exclude=", "keeping off ",
            "--nodelist", "the job");
    private static final Map<Dialect, Map<String, String>> OWN = Map.of(
            Dialect.PBS, Map.of("--account", "-A", "--time", "-l walltime", "--qos", "-l qos"),
            Dialect.LSF, Map.of("--account", "-P", "--time", "-W"),
            Dialect.SGE, Map.of("--account", "-P", "--time", "-l h_rt"));

    private Rewording() {}

    static String of(String message, Dialect dialect) {
        Map<String, String> own = OWN.get(dialect);
        return own == null
                ? message
                : OPTION.matcher(message)
                        .replaceAll(
                                option -> own.getOrDefault(option.group(), PLAIN.getOrDefault(option.group(), "$0")));
    }
}
