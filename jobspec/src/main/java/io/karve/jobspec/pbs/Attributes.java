package io.karve.jobspec.pbs;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** What -W says. */
public final class Attributes {
    static final List<String> KNOWN = List.of("depend", "block", "max_run_subjobs", "sandbox");

    private static final String NO_STAGING = "files are not staged; copy them in the script";
    private static final Map<String, String> REFUSED = Map.of(
            "stagein", NO_STAGING,
            "stageout", NO_STAGING,
            "group_list", "a job has its user's groups; name an account with -A",
            "umask", "a job gets the umask of qsub",
            "interactive", "use -I",
            "x", "Moab's extensions are not read; see -l for qos, feature and naccesspolicy");

    private final Pairs pairs;

    public Attributes(CommandLine line) {
        pairs = new Pairs(line, PbsFlags.ATTRIBUTES, KNOWN, REFUSED);
    }

    /** Whether qsub waits for the job. */
    public boolean blocks() {
        return pairs.get("block", text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "t", "y", "1" -> true;
                    case "false", "f", "n", "0" -> false;
                    default -> throw new InvalidInputException("expected true or false");
                })
                .orElse(false);
    }

    /** How many of an array's tasks may run at once. */
    public Optional<Integer> throttle() {
        return pairs.get("max_run_subjobs", ArraySpec::throttle);
    }

    JobRequest applyTo(JobRequest request) {
        var _ = blocks();
        var _ = pairs.get("sandbox", text -> {
            if (!text.equalsIgnoreCase("home")) {
                throw new InvalidInputException("only HOME is supported; make a folder in the script, with mktemp -d");
            }
            return text;
        });
        JobRequest result = pairs.apply(request, "depend", Field.DEPENDENCY, Attributes::dependency);
        Optional<Integer> most = throttle();
        Optional<ArraySpec> array = request.array();
        return most.isPresent() && array.isPresent()
                ? result.with(Field.ARRAY, new ArraySpec(array.get().indices(), most.get()).toString())
                : result;
    }

    private static String dependency(String text) {
        var terms = new StringJoiner(",");
        for (String term : text.split(",", -1)) {
            List<String> words = List.of(term.strip().split(":", -1));
            String kind = switch (words.getFirst()) {
                case "after", "afterstartarray" -> "after";
                case "afterok", "afternotok", "afterany", "afterokarray", "afternotokarray", "afteranyarray" ->
                    words.getFirst().replace("array", "");
                default ->
                    throw new InvalidInputException("\"" + words.getFirst()
                            + "\" is not supported: a job waits for others by after, afterok, afternotok or afterany");
            };
            if (words.getFirst().endsWith("array") && term.matches(".*\\[[^\\]].*")) {
                throw new InvalidInputException(
                        "a count of subjobs is not supported; wait for the whole array, as in 12[]");
            }
            // An applied Job may wait for another by its name.
            terms.add(kind + ":"
                    + words.stream()
                            .skip(1)
                            .map(job -> PbsId.isOne(job) ? PbsId.parse(job).toString() : job)
                            .collect(Collectors.joining(":")));
        }
        return terms.toString();
    }
}
