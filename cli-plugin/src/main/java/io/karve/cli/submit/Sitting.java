package io.karve.cli.submit;

import io.karve.cli.allocation.Tenancy;
import io.karve.cli.allocation.Voice;
import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.srun.Srun;
import io.karve.core.job.Exit;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.AllocationOptions;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * An interactive job of PBS, LSF or Grid Engine: one program on the job's first node, which sees the whole job as a
 * script would. The command calls {@link Caller#needOwnProcess} before anything else.
 *
 * @param request with the dialect's defaults; its start folder is used, and its files are not
 * @param program empty for the user's login shell
 * @param login whether the environment goes on top of the user's login environment
 * @param terminal whether the program gets one, if the caller has one
 */
public record Sitting(
        JobRequest request, List<String> program, Environment environment, boolean login, boolean terminal) {
    private static final List<String> SHELL = List.of("/bin/sh", "-c", "exec \"${SHELL:-/bin/sh}\" -l");

    /** A step's describe only the step, and mpirun would then stay on its node. */
    private static final List<String> OF_THE_JOB =
            List.of("SLURM_NODELIST", "SLURM_NNODES", "SLURM_TASKS_PER_NODE", "SLURM_NTASKS", "SLURM_NPROCS");

    /** Gives the program's exit code. The two consumers say that the job waits, and that it has started. */
    public int run(String command, Caller caller, Gateway gateway, Consumer<JobId> submitted, Consumer<JobView> started)
            throws IOException, InterruptedException {
        var voice = new Voice(command, caller.err(), true);
        JobRequest job = AllocationOptions.withoutThoseOfScripts(request).with(Field.ATTACHED, "true");
        try (var tenancy = Tenancy.acquire(job, CommandLine.EMPTY, voice, caller, gateway, submitted)) {
            started.accept(tenancy.job());
            caller.out().flush();
            Exit exit = Srun.step(words(tenancy, caller), environment, login, caller, gateway);
            tenancy.release(exit).filter(Tenancy::wasRevoked).ifPresent(voice::explain);
            return exit.shellStatus();
        }
    }

    private List<String> words(Tenancy tenancy, Caller caller) {
        var words = new ArrayList<>(List.of(
                "--jobid=" + tenancy.id(),
                "--job-name=interactive",
                "-N1",
                "-n1",
                "--nodelist=" + tenancy.job().nodes().getFirst(),
                "--overlap",
                "--cpu-bind=none",
                "--mpi=none",
                "--export=NONE",
                "--unbuffered",
                "--quiet"));
        request.workingDir().ifPresent(dir -> words.add("--chdir=" + dir));
        if (terminal && caller.console().window().isPresent()) {
            words.add("--pty");
        }
        words.add("/usr/bin/env");
        Stream.concat(Stream.of("SLURM_STEP_ID", "SLURM_STEPID", "SLURM_STEP_NODELIST"), OF_THE_JOB.stream())
                .forEach(name -> words.add("--unset=" + name));
        OF_THE_JOB.forEach(name -> tenancy.variables().get(name).ifPresent(value -> words.add(name + "=" + value)));
        words.addAll(program.isEmpty() ? SHELL : program);
        return words;
    }
}
