package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.PartLines;
import io.karve.jobspec.script.MultiProg;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** srun's flags with what its surroundings add, and less those that a step inside a job has no use for. */
final class StepLine {
    private static final Pattern COUNTS = Pattern.compile("(\\d{1,7})(?:\\(x(\\d{1,7})\\))?");

    private StepLine() {}

    static CommandLine of(CommandLine said, boolean makesJob, Caller caller) throws IOException {
        CommandLine line = makesJob ? said : forAStep(said, caller);
        if (line.has(JobOption.TASKS.flag())
                || line.has(JobOption.TASKS_PER_NODE.flag())
                || line.operands().isEmpty()) {
            return line;
        }
        Optional<String> tasks = line.has(JobOption.JOB_ID.flag())
                        && caller.environment().get("SLURM_HET_SIZE").isEmpty()
                ? changedTasks(line, caller.environment())
                : Optional.empty();
        if (makesJob && line.has(JobOption.MULTI_PROG.flag()) && !line.has(JobOption.NODES.flag())) {
            tasks = MultiProg.parse(StepTerms.multiProg(line.operands().getFirst(), caller))
                    .tasks()
                    .map(String::valueOf);
        }
        return line.over(tasks.map(count -> new Given(JobOption.TASKS.flag(), count)).stream()
                .toList());
    }

    /** A later part's line: its own options, over those that it takes over from the part before and those that all share. */
    static CommandLine after(CommandLine before, CommandLine own, boolean makesJob, Caller caller) throws IOException {
        CommandLine carried = PartLines.carried(before);
        if (own.has(JobOption.MEMORY_PER_CPU.flag()) || own.has(JobOption.MEMORY_PER_GPU.flag())) {
            carried = carried.only(given -> !given.flag().equals(JobOption.MEMORY.flag()));
        }
        return of(own.over(carried).over(PartLines.OF_STEP.shared(before)), makesJob, caller);
    }

    /** Scripts repeat their job's options to srun, and in Slurm those about a whole job do not apply to a step. */
    private static CommandLine forAStep(CommandLine line, Caller caller) {
        if (line.has(JobOption.TEST_ONLY.flag())) {
            throw new InvalidInputException("--test-only is about a new job, and this is a step of one that runs");
        }
        List<Flag> ofSteps = JobCommand.srun().parser().offered();
        for (Given given : line.flags()) {
            if (!ofSteps.contains(given.flag()) && !line.has(JobOption.QUIET.flag())) {
                caller.err()
                        .println("srun: warning: " + given.flag().name()
                                + " is about a whole job, and does not apply to a step");
            }
        }
        return line.only(given -> ofSteps.contains(given.flag()));
    }

    /** SLURM_NTASKS where the script has set it to something else than its job did, as the counts by node show. */
    private static Optional<String> changedTasks(CommandLine line, Environment variables) {
        long ofJob = COUNTS.matcher(variables.get("SLURM_TASKS_PER_NODE").orElse(""))
                .results()
                .mapToLong(run ->
                        Long.parseLong(run.group(1)) * Long.parseLong(Objects.requireNonNullElse(run.group(2), "1")))
                .sum();
        boolean isOwnJob = line.last(JobOption.JOB_ID.flag()).equals(variables.get("SLURM_JOB_ID"));
        return variables
                .get("SLURM_NTASKS")
                .filter(tasks ->
                        isOwnJob && ofJob > 0 && tasks.matches("[1-9]\\d*") && !tasks.equals(Long.toString(ofJob)));
    }
}
