package io.karve.jobspec.request;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A dialect's table of options, which its command and the operator both read a job with. */
public interface Translation {
    Dialect dialect();

    /** For the command line and for directives. */
    FlagParser parser();

    /**
     * What these flags say, without defaults. It is asked of a script's directives alone, and then of those followed by
     * the command line's. Values are read through {@link CommandLine.Given#parse}, so that an error names their line.
     */
    JobRequest request(CommandLine line);

    /** What the directives say to sbatch, whose job has none of the dialect's conventions. */
    default JobRequest requestOfSbatch(CommandLine directives) {
        return request(directives);
    }

    /** Which variables the job gets, if the flags say. An applied Job gets those that are assigned. */
    Optional<Export> export(CommandLine line);

    /**
     * The whole request, with the dialect's start folder and file names for what it leaves unsaid.
     *
     * @param submitDir an absolute path, or {@code ~} for a job that comes through the API server
     */
    default JobRequest withDefaults(JobRequest request, String submitDir) {
        return request;
    }

    /** The flags that a directive may not have, beside --help and --version. */
    default List<Flag> onlyForCommandLine() {
        return List.of();
    }

    /** The flags of directives that steer the command, so that an applied Job may not have them. */
    default List<Flag> notForAppliedJobs() {
        return List.of();
    }

    /** For a script that no command submits: an applied Job's, a scrontab's entry, or one from the dashboard. */
    default void refuseThoseOfTheCommand(CommandLine directives) {
        for (CommandLine.Given given : directives.flags()) {
            if (OptionValues.namesHostFile(given)) {
                throw new InvalidInputException(
                        given.place() + ": only the command sbatch can read the nodes from a file; name them");
            }
            if (notForAppliedJobs().contains(given.flag())) {
                throw new InvalidInputException(given.place() + ": "
                        + given.flag().name() + " needs a command to submit the script; remove it");
            }
        }
    }

    /** The variables that the table fills in itself, as in a file's name. Directives pass them on as written. */
    default Set<String> variables() {
        return Set.of();
    }

    /** Whether directives count after the script's first command too. */
    default boolean readsPastCommands() {
        return false;
    }

    default boolean readsIndented() {
        return false;
    }

    /** {@link #withDefaults}, marked with the dialect. */
    default JobRequest completed(JobRequest request, String submitDir) {
        return withDefaults(
                dialect() == Dialect.SLURM
                        ? request
                        : request.with(Field.DIALECT, dialect().toString()),
                submitDir);
    }
}
