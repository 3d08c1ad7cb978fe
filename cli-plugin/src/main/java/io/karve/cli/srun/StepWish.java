package io.karve.cli.srun;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Export;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobCommand;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepProgram;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** All that the caller asked of a step. */
record StepWish(
        JobId job,
        JobRequest request,
        StepProgram program,
        boolean label,
        boolean unbuffered,
        boolean killOnBadExit,
        boolean quiet) {
    /** The fields that the node needs in order to lay the step out. The others are about srun's own streams. */
    private static final List<Field<?>> PLACEMENT = List.of(
            Field.NAME,
            Field.NODES,
            Field.TASKS,
            Field.TASKS_PER_NODE,
            Field.CPUS_PER_TASK,
            Field.NODE_LIST,
            Field.EXCLUDE);

    static StepWish of(CommandLine line, Caller caller) {
        if (line.operands().isEmpty()) {
            throw new InvalidInputException("no program was given to run");
        }
        JobId job = line.last(JobOption.JOB_ID.flag(), JobId::parse)
                .orElseThrow(
                        () -> new CallException(
                                CallException.Kind.INVALID,
                                "this is not inside a job, and srun cannot make one yet; use sbatch, or name a running job with --jobid"));
        requireNone(line, JobOption.MPI, "none", "Karve has no PMI yet; start MPI programs with mpirun or mpiexec");
        requireNone(
                line,
                JobOption.CPU_BIND,
                "((q|quiet|no|none),?)+",
                "tasks share all their job's CPUs on a node; only none is supported");

        JobRequest request = JobCommand.srun().request(line);
        String dir = request.workingDir()
                .map(path -> path.startsWith("/") || path.startsWith("~") ? path : caller.workingDir() + "/" + path)
                .orElseGet(caller::workingDir);
        Environment environment = line.last(JobOption.EXPORT.flag(), Export::parse)
                .orElse(Export.ALL)
                .from(caller.environment());
        return new StepWish(
                job,
                request,
                new StepProgram(line.operands(), environment, dir, request.appends(), caller.limits()),
                line.has(JobOption.LABEL.flag()),
                line.has(JobOption.UNBUFFERED.flag()),
                line.last(
                                JobOption.KILL_ON_BAD_EXIT.flag(),
                                value -> value.isEmpty() || Numbers.parse(value, 0, 1) == 1)
                        .orElse(false),
                line.has(JobOption.QUIET.flag()));
    }

    private static void requireNone(CommandLine line, JobOption option, String spellings, String reason) {
        Optional<String> value = line.last(option.flag());
        if (value.isPresent() && !value.get().matches(spellings)) {
            throw new InvalidInputException(option.flag().name() + "=" + value.get() + ": " + reason);
        }
    }

    Map<String, String> placement() {
        var fields = new TreeMap<String, String>();
        for (Field<?> field : PLACEMENT) {
            request.get(field).ifPresent(value -> fields.put(field.name(), value.toString()));
        }
        return fields;
    }
}
