package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Version;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import java.util.List;
import java.util.Optional;

/** The words of sbatch or srun, whose options end where another program's command line starts. */
public final class ProgramOptions {
    private ProgramOptions() {}

    /** Absent if the help or the version was asked for, and printed. */
    public static Optional<CommandLine> read(String usage, JobCommand command, List<String> args, Caller caller) {
        CommandLine line = command.parser().parseUntilOperand(args);
        if (line.has(JobOption.HELP.flag())) {
            caller.out().print(usage + command.parser().help());
            return Optional.empty();
        }
        if (line.has(JobOption.VERSION.flag())) {
            caller.out().println(Version.OF_SLURM);
            return Optional.empty();
        }
        return Optional.of(line);
    }
}
