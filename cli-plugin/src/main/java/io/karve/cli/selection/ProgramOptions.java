package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Version;
import io.karve.cli.joboptions.OptionFiles;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.PartLines;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The words of sbatch or srun, whose options end where another program's command line starts. */
public final class ProgramOptions {
    private ProgramOptions() {}

    /** A line for each part of a heterogeneous job, and else one. Absent if the help or the version was asked for, and printed. */
    public static Optional<List<CommandLine>> read(
            String usage, JobCommand command, PartLines kind, List<String> args, Caller caller) {
        List<CommandLine> lines = kind.read(command.parser(), args);
        CommandLine line = lines.getFirst();
        if (line.has(JobOption.HELP.flag())) {
            caller.out().print(usage + command.parser().help());
            return Optional.empty();
        }
        if (line.has(JobOption.VERSION.flag())) {
            caller.out().println(Version.OF_SLURM);
            return Optional.empty();
        }
        return Optional.of(lines);
    }

    /** A later part's own options, over those of the command's variables, which count for every part. */
    public static CommandLine ofPart(CommandLine typed, JobCommand command, PartLines kind, Caller caller)
            throws IOException {
        return OptionFiles.withHosts(
                kind.own(typed).over(kind.own(command.fromVariables(caller.environment(), typed))), caller);
    }
}
