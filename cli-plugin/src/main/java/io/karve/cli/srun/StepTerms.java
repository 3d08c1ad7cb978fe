package io.karve.cli.srun;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.allocation.Tenancy;
import io.karve.cli.command.Caller;
import io.karve.cli.command.RetryKey;
import io.karve.cli.joboptions.OptionFiles;
import io.karve.cli.mpi.MpiType;
import io.karve.core.job.Sharing;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobOption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.MultiProg;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.CpuBind;
import io.karve.jobspec.value.Distribution;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.step.Branch;
import io.karve.protocol.step.MpiService;
import io.karve.protocol.step.TaskOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Optional;
import java.util.Set;

/**
 * How a step shares its job, and how its tasks are reached and set apart.
 *
 * @param immediate how long it may wait for other steps
 * @param treeWidth the most nodes that srun, or one agent, speaks to
 */
record StepTerms(Sharing sharing, Duration immediate, int treeWidth, TaskOptions tasks) {
    /** MPI launchers start these, one on each node, and then start and bind the ranks themselves. */
    private static final Set<String> DAEMONS = Set.of("orted", "prted", "hydra_pmi_proxy", "hydra_bstrap_proxy");

    private static final int MOST_NAME_CHARS = 128;
    private static final int WIDEST = 65_533;

    static StepTerms of(CommandLine line, JobRequest request, Caller caller) throws IOException {
        boolean launcher = isLauncher(line);
        boolean overlap = line.has(JobOption.OVERLAP.flag());
        if (overlap && request.exclusive()) {
            throw new InvalidInputException("--exclusive and --overlap contradict each other; keep one");
        }
        var sharing = new Sharing(
                line.has(JobOption.EXACT.flag()) && !launcher,
                overlap
                        || launcher
                        || request.get(Field.EXCLUSIVE).equals(Optional.of(false))
                        || line.has(JobOption.PTY.flag()),
                line.last(JobOption.RELATIVE.flag(), value -> Numbers.parse(value, 0, HostList.MAX_NAMES))
                        .orElse(0));
        var _ = line.last(JobOption.CPU_BIND.flag(), CpuBind::parse);
        return new StepTerms(
                sharing,
                Duration.ofSeconds(Tenancy.patienceOf(line)),
                line.last(
                                JobOption.TREE_WIDTH.flag(),
                                value -> value.equals("off") ? WIDEST : Numbers.parse(value, 2, WIDEST))
                        .orElse(Branch.USUAL_WIDTH),
                new TaskOptions(
                        launcher ? "none" : line.last(JobOption.CPU_BIND.flag()).orElse(""),
                        line.has(JobOption.MULTI_PROG.flag())
                                ? multiProg(line.operands().getFirst(), caller)
                                : null,
                        launcher ? MpiService.NONE : mpi(line),
                        RetryKey.next(),
                        line.has(JobOption.LABEL.flag()),
                        TaskWrapper.of(line, caller.environment())));
    }

    /** A shell on a terminal is no rank, and must outlive the programs that are tried in it. */
    private static MpiService mpi(CommandLine line) {
        return line.last(JobOption.MPI.flag(), MpiType::parse)
                .orElse(line.has(JobOption.PTY.flag()) ? MpiService.NONE : MpiService.PORTS);
    }

    private static boolean isLauncher(CommandLine line) {
        return line.has(JobOption.EXTERNAL_LAUNCHER.flag()) || DAEMONS.contains(programName(line));
    }

    /** The request with the step's name, and with the hosts of SLURM_HOSTFILE if it needs those. */
    static JobRequest completed(JobRequest request, CommandLine line, Caller caller) throws IOException {
        var fields = new HashMap<>(request.toMap());
        fields.putIfAbsent(Field.NAME.name(), programName(line));
        if (isLauncher(line)) {
            // SRUN_CPUS_PER_TASK is meant for ranks, and would hold a daemon and all of its ranks to the CPUs of one.
            fields.remove(Field.CPUS_PER_TASK.name());
        }
        JobRequest named = JobRequest.fromMap(fields);
        Optional<String> file = caller.environment().get("SLURM_HOSTFILE");
        if (file.isEmpty()
                || !request.nodeList().isEmpty()
                || request.distribution().nodes() != Distribution.Nodes.ARBITRARY) {
            return named;
        }
        return named.with(Field.NODE_LIST, OptionFiles.hosts(file.get(), caller));
    }

    /** Other users' terminals will show it, so it holds no escapes. */
    private static String programName(CommandLine line) {
        String program = line.operands().getFirst();
        String name = program.substring(program.lastIndexOf('/') + 1);
        return name.isEmpty() ? "?" : Controls.masked(name.substring(0, Math.min(name.length(), MOST_NAME_CHARS)));
    }

    static String multiProg(String file, Caller caller) throws IOException {
        String text = text(file, caller);
        InvalidInputException.at(file, () -> MultiProg.parse(text));
        return text;
    }

    private static String text(String file, Caller caller) throws IOException {
        return new String(OptionFiles.read(file, caller), UTF_8);
    }
}
