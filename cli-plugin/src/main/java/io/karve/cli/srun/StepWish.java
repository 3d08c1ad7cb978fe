package io.karve.cli.srun;

import io.karve.cli.allocation.Tenancy;
import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.step.StepProgram;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that the caller asked of a step.
 *
 * @param waitSeconds how long the other tasks may outlast the first that ends; 0 for no limit
 * @param saysExitCodes whether a task that exits with a code is reported, which only srun itself does
 */
record StepWish(
        JobId job,
        JobRequest request,
        StepProgram program,
        StepTerms terms,
        boolean label,
        boolean unbuffered,
        boolean killOnBadExit,
        int waitSeconds,
        boolean quitOnInterrupt,
        boolean quiet,
        boolean saysExitCodes) {
    static StepWish of(CommandLine line, Caller caller, boolean isLocal) throws IOException {
        if (line.operands().isEmpty()) {
            throw new InvalidInputException("no program was given to run").asRefusal();
        }
        JobId job = line.last(JobOption.JOB_ID.flag(), JobId::parse).orElseThrow();
        JobRequest asked = StepTerms.completed(JobCommand.srun().request(line), line, caller);
        StepProgram program = Programs.of(line, asked, caller, isLocal);
        JobRequest request = program.terminal() == null ? asked : Programs.onTerminal(asked, line);
        return new StepWish(
                job,
                request,
                program,
                StepTerms.of(line, request, caller),
                line.has(JobOption.LABEL.flag()),
                line.has(JobOption.UNBUFFERED.flag()) || program.terminal() != null,
                line.last(
                                JobOption.KILL_ON_BAD_EXIT.flag(),
                                value -> value.isEmpty() || Numbers.parse(value, 0, 1) == 1)
                        .orElse(false),
                line.last(JobOption.WAIT_FOR_TASKS.flag(), value -> Numbers.parse(value, 0, Integer.MAX_VALUE))
                        .orElse(0),
                line.has(JobOption.QUIT_ON_INTERRUPT.flag()),
                line.has(JobOption.QUIET.flag()),
                true);
    }

    /** As another scheduler's command runs it. */
    StepWish with(Environment variables, boolean login) {
        var changed = new StepProgram(
                program.command(),
                program.environment().with(variables),
                program.workingDir(),
                program.append(),
                program.limits(),
                login || program.loginEnvironment(),
                program.terminal());
        return new StepWish(
                job,
                request,
                changed,
                terms,
                label,
                unbuffered,
                killOnBadExit,
                waitSeconds,
                quitOnInterrupt,
                quiet,
                false);
    }

    boolean hasTerminal() {
        return program.terminal() != null;
    }

    Map<String, String> placement() {
        var fields = new TreeMap<>(request.toMap());
        fields.remove(Field.TIME_LIMIT.name());
        Tenancy.OF_THE_COMMAND.forEach(field -> fields.remove(field.name()));
        return fields;
    }
}
