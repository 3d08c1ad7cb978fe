package io.karve.cli.main;

import io.karve.cli.accounting.Sacct;
import io.karve.cli.cluster.Sinfo;
import io.karve.cli.command.Command;
import io.karve.cli.control.Scancel;
import io.karve.cli.control.Scontrol;
import io.karve.cli.queue.Explain;
import io.karve.cli.queue.Logs;
import io.karve.cli.queue.Squeue;
import io.karve.cli.sbatch.Sbatch;
import io.karve.cli.srun.Srun;
import io.karve.jobspec.value.InvalidInputException;
import java.time.InstantSource;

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
            case "squeue" -> new Squeue();
            case "sinfo" -> new Sinfo(InstantSource.system());
            case "scancel" -> new Scancel();
            case "scontrol" -> new Scontrol();
            case "sacct" -> new Sacct(InstantSource.system());
            case "logs" -> new Logs();
            case "explain" -> new Explain();
            default -> throw new InvalidInputException("there is no such command; see karve --help");
        };
    }
}
