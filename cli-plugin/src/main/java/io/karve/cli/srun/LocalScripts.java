package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.step.StepId;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;

/** The programs of --prolog and --epilog, which run where srun does. As in Slurm, how they end does not matter. */
final class LocalScripts {
    private LocalScripts() {}

    static boolean areNamed(CommandLine line) {
        return named(JobOption.PROLOG, line)
                .or(() -> named(JobOption.EPILOG, line))
                .isPresent();
    }

    static Optional<String> named(JobOption option, CommandLine line) {
        return line.last(option.flag()).filter(program -> !program.isEmpty() && !program.equalsIgnoreCase("none"));
    }

    static void run(JobOption option, CommandLine line, StepId step, Caller caller)
            throws IOException, InterruptedException {
        Optional<String> program = named(option, line);
        if (program.isPresent()) {
            caller.out().flush();
            Environment variables = caller.environment()
                    .with("SLURM_JOB_ID", step.attempt().job().toString())
                    .with("SLURM_STEP_ID", Integer.toString(step.number()))
                    .with("SLURM_SCRIPT_CONTEXT", option.flag().name().substring(2) + "_srun");
            caller.console()
                    .start(
                            Stream.concat(program.stream(), line.operands().stream())
                                    .toList(),
                            variables,
                            caller.workingDir(),
                            false)
                    .waitFor();
        }
    }
}
