package io.karve.cli.main;

import io.karve.cli.command.Command;
import io.karve.cli.sbatch.Sbatch;
import io.karve.cli.srun.Srun;
import io.karve.jobspec.value.InvalidInputException;

/** The commands by name. Each is loaded only when it is called. */
final class Commands {
    static final String HELP = """
            Usage: karve [--kubeconfig FILE] [--context NAME] [--namespace NAME] COMMAND [OPTION...]

              sbatch     Submit a job
              srun       Run tasks on the nodes of a job
              squeue     Show waiting and running jobs
              sinfo      Show partitions and nodes
              scancel    Cancel jobs
              scontrol   Show and change jobs and nodes
              sacct      Show the records of jobs
              logs       Print a job's output
              explain    Say why a job waits, or why it failed

            Every command takes --help.
            """;

    private Commands() {}

    static Command named(String name) {
        return switch (name) {
            case "sbatch" -> new Sbatch();
            case "srun" -> new Srun();
            default -> throw new InvalidInputException("there is no such command; see karve --help");
        };
    }
}
