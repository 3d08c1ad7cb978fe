package io.karve.cli.srun;

import io.karve.cli.allocation.Tenancy;
import io.karve.cli.allocation.Voice;
import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.joboptions.Echo;
import io.karve.core.job.Exit;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Distribution;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Signal;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** srun outside a job: makes one for its step, which takes its whole size from that job. */
final class OwnJob {
    /** Runs the step that the lines of its parts ask for, in a job that ends with it. */
    interface Step {
        Exit run(List<CommandLine> lines) throws IOException, InterruptedException;
    }

    /** The fields that a step does not take over from its job. */
    private static final Set<String> OF_THE_STEP = Stream.concat(
                    Stream.<Field<?>>of(Field.NAME, Field.DISTRIBUTION, Field.HINT), Tenancy.OF_THE_COMMAND.stream())
            .map(Field::name)
            .collect(Collectors.toSet());

    private static final JobId ANY_JOB = new JobId(1);

    private OwnJob() {}

    static boolean isNeeded(CommandLine typed, Caller caller) {
        return !typed.has(JobOption.JOB_ID.flag())
                && caller.environment().nonEmpty("SLURM_JOB_ID").isEmpty();
    }

    static int run(List<CommandLine> lines, Caller caller, Gateway gateway, Step step)
            throws IOException, InterruptedException {
        CommandLine line = lines.getFirst();
        if (lines.stream().anyMatch(part -> part.has(JobOption.HET_GROUP.flag()))) {
            throw new InvalidInputException(
                    "--het-group is about a job that runs; to make one, put : between the options of its parts");
        }
        // A step's options are checked before a job waits for them.
        StepWish wish = Piece.allOf(ofStep(lines, ANY_JOB), caller, gateway.isLocal())
                .getFirst()
                .wish();
        JobRequest request = JobCommand.srunOutsideJobs()
                .request(lines)
                .over(JobRequest.EMPTY.with(Field.NAME, wish.request().name().orElseThrow()))
                .with(Field.ATTACHED, "true");
        if (line.has(JobOption.TEST_ONLY.flag())) {
            Echo.forecast("srun", Tenancy.submission(request, caller, gateway), caller, gateway);
            return 0;
        }
        var voice = new Voice("srun", caller.err(), line.has(JobOption.QUIET.flag()));
        try (var tenancy = Tenancy.acquire(request, line, voice, caller, gateway)) {
            Exit exit = step.run(ofStep(lines, tenancy.id()));
            boolean interrupted = exit.signal() == Signal.INT.number();
            tenancy.release(interrupted ? null : exit)
                    .filter(job -> !interrupted && Tenancy.wasRevoked(job))
                    .ifPresent(voice::explain);
            return exit.shellStatus();
        }
    }

    private static List<CommandLine> ofStep(List<CommandLine> lines, JobId job) {
        return lines.stream().map(line -> ofStep(line, job)).toList();
    }

    private static CommandLine ofStep(CommandLine line, JobId job) {
        List<Flag> ofSrun = JobCommand.srun().parser().offered();
        // Such a list names a node for each rank, and not only those that the job must have.
        boolean listsRanks =
                JobCommand.srunOutsideJobs().request(line).distribution().nodes() == Distribution.Nodes.ARBITRARY;
        List<Flag> kept = Stream.of(JobOption.values())
                .filter(option -> option.field().isEmpty()
                        || OF_THE_STEP.contains(option.field())
                        || (listsRanks && option == JobOption.NODE_LIST))
                .map(JobOption::flag)
                // These two set fields of the job, through other options.
                .filter(flag -> ofSrun.contains(flag)
                        && !flag.equals(JobOption.TRES_PER_TASK.flag())
                        && !flag.equals(JobOption.TRES_BIND.flag()))
                .toList();
        return new CommandLine(
                Stream.concat(
                                line.flags().stream().filter(given -> kept.contains(given.flag())),
                                Stream.of(new CommandLine.Given(JobOption.JOB_ID.flag(), job.toString())))
                        .toList(),
                line.operands());
    }
}
