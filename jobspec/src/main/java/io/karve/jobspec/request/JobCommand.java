package io.karve.jobspec.request;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The table of options as one command sees it. */
public final class JobCommand {
    private final Map<String, JobOption> options = new HashMap<>();
    private final Map<String, Flag> variables = new LinkedHashMap<>();
    private final List<Flag> flags = new ArrayList<>();
    private final FlagParser parser;

    private JobCommand(
            Function<JobOption, @Nullable String> variableOf,
            String onlyForSbatch,
            List<Flag> refused,
            Map<String, String> furtherVariables) {
        for (JobOption option : JobOption.values()) {
            String variable = variableOf.apply(option);
            if (variable != null) {
                options.put(option.flag().name(), option);
                add(option.flag(), variable);
            }
        }
        for (JobOption option : JobOption.values()) {
            if (option.sbatchVariable() != null
                    && !options.containsKey(option.flag().name())) {
                add(Flag.refused(option.flag().usage(), onlyForSbatch), "");
            }
        }
        flags.addAll(refused);
        furtherVariables.forEach((variable, name) -> flags.stream()
                .filter(flag -> flag.name().equals(name))
                .forEach(flag -> variables.putIfAbsent(variable, flag)));
        parser = new FlagParser(flags);
    }

    private void add(Flag flag, String variable) {
        flags.add(flag);
        if (!variable.isEmpty()) {
            variables.put(variable, flag);
        }
        if (variable.endsWith("REQ_SWITCH")) {
            variables.put(variable.replace("REQ_SWITCH", "WAIT4SWITCH"), Flag.refused("it", "write --switches=N@TIME"));
        }
    }

    private static final class Sbatch {
        static final JobCommand TABLE =
                new JobCommand(JobOption::sbatchVariable, "", Unsupported.bySbatch(), FurtherVariables.ofSbatch());
    }

    private static final class Srun {
        static final JobCommand TABLE = new JobCommand(
                JobOption::srunVariable, Unsupported.ONLY_FOR_JOBS, Unsupported.bySrun(), FurtherVariables.ofStep());
    }

    private static final class Salloc {
        static final JobCommand TABLE = new JobCommand(
                AllocationOptions::ofSalloc,
                Unsupported.ONLY_FOR_SCRIPTS,
                Unsupported.bySalloc(),
                FurtherVariables.ofSalloc());
    }

    private static final class SrunOutsideJobs {
        static final JobCommand TABLE = new JobCommand(
                AllocationOptions::ofSrun,
                Unsupported.ONLY_FOR_SCRIPTS,
                Unsupported.bySrun(),
                FurtherVariables.ofSrun());
    }

    public static JobCommand salloc() {
        return Salloc.TABLE;
    }

    /** srun where it makes its own job, and so takes what is about a whole job too. */
    public static JobCommand srunOutsideJobs() {
        return SrunOutsideJobs.TABLE;
    }

    /** Also for #SBATCH lines. */
    public static JobCommand sbatch() {
        return Sbatch.TABLE;
    }

    public static JobCommand srun() {
        return Srun.TABLE;
    }

    public FlagParser parser() {
        return parser;
    }

    /** The names of the variables that it honours. */
    public List<String> honouredVariables() {
        return variables.entrySet().stream()
                .filter(variable -> !variable.getValue().isRefused())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /**
     * The flags that the command's variables stand for, less those that were typed. An empty variable sets a switch and
     * nothing else, and 0 leaves a switch off.
     */
    public CommandLine fromVariables(Environment environment, CommandLine typed) {
        var given = new ArrayList<Given>();
        variables.forEach((variable, flag) -> environment
                .get(variable)
                .filter(value -> !typed.has(flag) && counts(flag, value))
                .map(value -> value.equals("plane") && flag.equals(JobOption.DISTRIBUTION.flag())
                        ? value + "=" + environment.get("SLURM_DIST_PLANESIZE").orElse("")
                        : value)
                .ifPresent(value -> {
                    InvalidInputException.at(
                            variable, () -> apply(JobRequest.EMPTY, new Given(FlagParser.supported(flag), value)));
                    given.add(new Given(flag, value));
                }));
        return new CommandLine(given, List.of());
    }

    private static boolean counts(Flag flag, String value) {
        boolean isSwitch = flag.takes() == Flag.Takes.NOTHING
                || flag.equals(JobOption.EXCLUSIVE.flag())
                || flag.equals(JobOption.NO_KILL.flag());
        return isSwitch ? !value.matches("(?i)0|no|false") : !value.isEmpty();
    }

    /** The request that the flags make, the last of a repeated one winning. */
    public JobRequest request(CommandLine line) {
        JobRequest request = JobRequest.EMPTY;
        for (Given given : line.flags()) {
            request = apply(request, given);
        }
        return request;
    }

    /** The same for a line of each part. */
    public JobRequest request(List<CommandLine> parts) {
        return parts.size() == 1
                ? request(parts.getFirst())
                : request(parts.getFirst())
                        .withFurtherParts(parts.stream()
                                .skip(1)
                                .map(part -> request(PartLines.OF_JOB.own(part)))
                                .toList());
    }

    public JobRequest apply(JobRequest request, Given given) {
        JobOption option = Objects.requireNonNull(options.get(given.flag().name()));
        return given.parse(value -> OptionValues.apply(option, value, request));
    }
}
