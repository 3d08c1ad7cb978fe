package io.karve.jobspec.request;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command lines of the parts of a heterogeneous job or step, which stand between colons or hetjob directives. */
public enum PartLines {
    /** Of sbatch and salloc, whose one script or program follows the last part. */
    OF_JOB(),
    /** Of srun, where each part may have a program. */
    OF_STEP(
            JobOption.HET_GROUP,
            JobOption.CHDIR,
            JobOption.EXPORT,
            JobOption.CPU_BIND,
            JobOption.MULTI_PROG,
            JobOption.RELATIVE,
            JobOption.TASK_PROLOG,
            JobOption.TASK_EPILOG);

    private static final String SEPARATOR = ":";

    /** They set a part's own fields, through other options. */
    private static final Set<JobOption> INDIRECT =
            Set.of(JobOption.NODE_INFO, JobOption.NODE_FILE, JobOption.TRES_PER_TASK, JobOption.TRES_BIND);

    private static final Set<JobOption> CARRIED_IN_STEPS =
            Set.of(JobOption.CHDIR, JobOption.EXPORT, JobOption.TASK_PROLOG, JobOption.TASK_EPILOG);

    private static final List<List<JobOption>> OPPOSITES = List.of(
            List.of(JobOption.REQUEUE, JobOption.NO_REQUEUE),
            List.of(JobOption.CONTAINER_MOUNT_HOME, JobOption.NO_CONTAINER_MOUNT_HOME));

    @SuppressWarnings("ImmutableEnumChecker") // It cannot be changed.
    private final Set<JobOption> alsoOwn;

    PartLines(JobOption... alsoOwn) {
        this.alsoOwn = Set.of(alsoOwn);
    }

    /** One line for each part, as {@link #gathered}. Only srun's later lines have operands. */
    public List<CommandLine> read(FlagParser parser, List<String> words) {
        var lines = new ArrayList<CommandLine>();
        CommandLine line = parser.parseUntilOperand(words);
        for (int at = separatorIn(line); at >= 0; at = separatorIn(line)) {
            List<String> rest = line.operands();
            lines.add(new CommandLine(line.flags(), rest.subList(0, at)));
            FurtherParts.requireFew(lines.size() + 1);
            line = parser.parseUntilOperand(rest.subList(at + 1, rest.size()));
        }
        lines.add(line);
        // A part with no program has the next one's.
        for (int at = lines.size() - 2; at >= 0; at--) {
            if (lines.get(at).operands().isEmpty()) {
                lines.set(
                        at,
                        new CommandLine(lines.get(at).flags(), lines.get(at + 1).operands()));
            }
        }
        return gathered(lines);
    }

    private int separatorIn(CommandLine line) {
        int at = line.operands().indexOf(SEPARATOR);
        return this == OF_STEP || at == 0 ? at : -1;
    }

    /** With the options that are for the whole moved to the first line. Parts may repeat those, and not differ in them. */
    public List<CommandLine> gathered(List<CommandLine> lines) {
        if (lines.size() == 1) {
            return lines;
        }
        var first = new ArrayList<>(lines.getFirst().flags());
        var all = new ArrayList<>(lines);
        for (int at = 1; at < lines.size(); at++) {
            var before = new CommandLine(List.copyOf(first), List.of());
            for (Given given : shared(lines.get(at)).flags()) {
                var _ = given.parse(
                        value -> requireSame(value, before.last(given.flag()).orElse(value)));
                OPPOSITES.stream()
                        .map(pair -> pair.stream().map(JobOption::flag).toList())
                        .filter(pair -> pair.contains(given.flag()))
                        .flatMap(List::stream)
                        .filter(before::has)
                        .forEach(earlier -> {
                            var _ = given.parse(_ -> requireSame(given.flag().name(), earlier.name()));
                        });
                first.add(given);
            }
            all.set(at, own(lines.get(at)));
        }
        all.set(0, new CommandLine(first, lines.getFirst().operands()));
        return all;
    }

    private String requireSame(String value, String earlier) {
        if (!value.equals(earlier)) {
            throw new InvalidInputException("an earlier part has " + earlier + ", and all parts of a heterogeneous "
                    + (this == OF_JOB ? "job" : "job or step") + " share this option; give it once");
        }
        return value;
    }

    /** With only the options that each part has of its own. */
    public CommandLine own(CommandLine line) {
        return only(line, this::isOwn);
    }

    /** With only those that are for the whole. */
    public CommandLine shared(CommandLine line) {
        return only(line, option -> !isOwn(option));
    }

    /** With only those of a part's own that the next part of a step takes over. */
    public static CommandLine carried(CommandLine line) {
        return only(line, option -> sets(option, FurtherParts.CARRIED) || CARRIED_IN_STEPS.contains(option));
    }

    private boolean isOwn(JobOption option) {
        return sets(option, FurtherParts.OWN) || INDIRECT.contains(option) || alsoOwn.contains(option);
    }

    private static boolean sets(JobOption option, Set<Field<?>> fields) {
        return !option.field().isEmpty() && fields.contains(Field.named(option.field()));
    }

    private static CommandLine only(CommandLine line, Predicate<JobOption> wanted) {
        Set<Flag> flags = Stream.of(JobOption.values())
                .filter(wanted)
                .map(JobOption::flag)
                .collect(Collectors.toSet());
        return line.only(given -> flags.contains(given.flag()));
    }
}
