package io.karve.node.agent.environment;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Distribution;
import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Numbers;
import io.karve.node.agent.held.HeldJob;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.step.StepCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The variables by which Slurm describes a job, a step and a task. Scripts and MPI launchers read them. */
final class SlurmVariables {
    private static final Map<Field<?>, String> AS_ASKED = Map.ofEntries(
            Map.entry(Field.GPUS, "SLURM_GPUS"),
            Map.entry(Field.GPUS_PER_NODE, "SLURM_GPUS_PER_NODE"),
            Map.entry(Field.GPUS_PER_TASK, "SLURM_GPUS_PER_TASK"),
            Map.entry(Field.TASKS_PER_GPU, "SLURM_NTASKS_PER_GPU"),
            Map.entry(Field.CPUS_PER_GPU, "SLURM_CPUS_PER_GPU"),
            Map.entry(Field.GPU_BIND, "SLURM_GPU_BIND"),
            Map.entry(Field.TASKS_PER_CORE, "SLURM_NTASKS_PER_CORE"),
            Map.entry(Field.TASKS_PER_SOCKET, "SLURM_NTASKS_PER_SOCKET"),
            Map.entry(Field.THREADS_PER_CORE, "SLURM_THREADS_PER_CORE"),
            Map.entry(Field.DEPENDENCY, "SLURM_JOB_DEPENDENCY"));

    private static final Predicate<String> OF_EACH_PART = Pattern.compile(
                    "SLURM_(JOB_(ID|NAME|PARTITION|ACCOUNT|QOS|RESERVATION|NODELIST|NUM_NODES|CPUS_PER_NODE)|JOBID|NODELIST|NNODES|NPROCS|NTASKS|GPUS|DISTRIBUTION|\\w+_PER_\\w+)")
            .asMatchPredicate();

    private final Map<String, String> variables = new LinkedHashMap<>();

    private SlurmVariables() {}

    /** In a heterogeneous job they describe the node's own part, and each part has some under a name of its own. */
    static Map<String, String> ofJob(HeldJob job) {
        Map<String, String> all = ofPart(job.ownPart());
        List<Launch> parts = job.launch().parts();
        for (int at = 0; parts.size() > 1 && at < parts.size(); at++) {
            var part = new HeldJob(parts.get(at), parts.get(at).allocation().first(), job.enforced());
            String suffix = "_HET_GROUP_" + at;
            Stream.of(ofPart(part), ofScript(part))
                    .flatMap(some -> some.entrySet().stream())
                    .filter(variable -> OF_EACH_PART.test(variable.getKey()))
                    .forEach(variable -> all.put(variable.getKey() + suffix, variable.getValue()));
            all.put("SLURM_HET_SIZE", Integer.toString(parts.size()));
        }
        return all;
    }

    private static Map<String, String> ofPart(HeldJob job) {
        Launch launch = job.launch();
        List<Share> shares = launch.allocation().shares();
        var all = new SlurmVariables()
                .set(job.id(), "SLURM_JOB_ID", "SLURM_JOBID")
                .set(launch.name(), "SLURM_JOB_NAME")
                .set(launch.partition(), "SLURM_JOB_PARTITION")
                .set(launch.cluster(), "SLURM_CLUSTER_NAME")
                .set(launch.owner().name(), "SLURM_JOB_USER")
                .set(launch.owner().uid(), "SLURM_JOB_UID")
                .set(launch.owner().gid(), "SLURM_JOB_GID")
                .set(launch.submitHost(), "SLURM_SUBMIT_HOST")
                .set(new HostList(launch.allocation().nodes()), "SLURM_JOB_NODELIST", "SLURM_NODELIST")
                .set(shares.size(), "SLURM_JOB_NUM_NODES")
                .set(Numbers.counts(shares.stream().map(Share::cpus).toList()), "SLURM_JOB_CPUS_PER_NODE")
                .set(job.share().node(), "SLURMD_NODENAME", "HOSTNAME")
                .set(
                        launch.switches().stream().map(name -> name + ".").collect(Collectors.joining())
                                + job.share().node(),
                        "SLURM_TOPOLOGY_ADDR")
                .set("switch.".repeat(launch.switches().size()) + "node", "SLURM_TOPOLOGY_ADDR_PATTERN");
        if (launch.hasSubmitDir()) {
            all.set(launch.submitDir(), "SLURM_SUBMIT_DIR");
        }
        if (launch.restarts() > 0) {
            all.set(launch.restarts(), "SLURM_RESTART_COUNT");
        }
        return all.requested(JobRequest.fromMap(launch.options()), job.share()).variables;
    }

    private SlurmVariables requested(JobRequest request, Share share) {
        request.arrayTask()
                .ifPresent(task -> set(task.array(), "SLURM_ARRAY_JOB_ID")
                        .set(task.index(), "SLURM_ARRAY_TASK_ID")
                        .set(task.count(), "SLURM_ARRAY_TASK_COUNT")
                        .set(task.min(), "SLURM_ARRAY_TASK_MIN")
                        .set(task.max(), "SLURM_ARRAY_TASK_MAX")
                        .set(task.step(), "SLURM_ARRAY_TASK_STEP"));
        request.get(Field.LICENSES).ifPresent(licenses -> set(licenses, "SLURM_JOB_LICENSES"));
        request.get(Field.RESERVATION).ifPresent(name -> set(name, "SLURM_JOB_RESERVATION"));
        request.get(Field.ACCOUNT).ifPresent(account -> set(account, "SLURM_JOB_ACCOUNT"));
        request.get(Field.QOS).ifPresent(qos -> set(qos, "SLURM_JOB_QOS"));
        request.tasksPerNode().ifPresent(tasks -> set(tasks, "SLURM_NTASKS_PER_NODE"));
        request.cpusPerTask().ifPresent(cpus -> set(cpus, "SLURM_CPUS_PER_TASK"));
        if (request.memory().isPresent()) {
            set(share.memory().megabytes(), "SLURM_MEM_PER_NODE");
        } else if (request.gpus().memoryPerGpu().isEmpty()
                && (!request.interactive() || request.memoryPerCpu().isPresent())) {
            long perCpu = request.memoryPerCpu()
                    .map(Memory::megabytes)
                    .filter(megabytes -> megabytes > 0)
                    .orElse(share.memory().megabytes() / share.cpus());
            set(perCpu, "SLURM_MEM_PER_CPU");
        }
        AS_ASKED.forEach((field, name) -> request.get(field)
                .filter(value -> !value.equals(GpuRequest.NONE))
                .ifPresent(value -> set(value, name)));
        request.gpus().memoryPerGpu().ifPresent(memory -> set(memory.megabytes(), "SLURM_MEM_PER_GPU"));
        // srun reads it. Other dialects append without being asked to, which says nothing of a step's files.
        if (request.appends() && request.get(Field.DIALECT).orElse(Dialect.SLURM) == Dialect.SLURM) {
            set("a", "SLURM_OPEN_MODE");
        }
        if (request.overcommits()) {
            set(1, "SLURM_OVERCOMMIT");
        }
        if (!share.devices().isEmpty()) {
            set(String.join(",", share.devices()), "KARVE_DEVICES");
        }
        if (!share.gpus().isEmpty()) {
            set(listed(share.gpus().stream()), "SLURM_JOB_GPUS")
                    .set(share.gpus().size(), "SLURM_GPUS_ON_NODE");
        }
        return this;
    }

    static Map<String, String> ofAdminScript(Launch launch) {
        return new SlurmVariables()
                .set(launch.owner().uid(), "SLURM_UID")
                .set(launch.owner().group(), "SLURM_JOB_GROUP")
                .set(launch.restarts(), "SLURM_JOB_RESTART_COUNT")
                .set(launch.files().workingDir(), "SLURM_JOB_WORK_DIR")
                .set(launch.options().getOrDefault(Field.COMMENT.name(), ""), "SLURM_JOB_COMMENT")
                .set(launch.options().getOrDefault(Field.CONSTRAINT.name(), ""), "SLURM_JOB_CONSTRAINTS")
                .variables;
    }

    static Map<String, String> ofScript(HeldJob job) {
        Allocation allocation = job.launch().allocation();
        JobRequest request = JobRequest.fromMap(job.launch().options());
        boolean countsTasks =
                request.tasks().isPresent() || request.tasksPerNode().isPresent();
        // A job that named no number of tasks may run as many as fit, which is how many ranks mpirun then starts.
        List<Integer> tasks = allocation.shares().stream()
                .map(share -> countsTasks
                        ? share.tasks()
                        : share.cpus() / request.cpusPerTask().orElse(1))
                .toList();
        var all = new SlurmVariables()
                .set("BATCH", "ENVIRONMENT")
                .set(allocation.shares().size(), "SLURM_NNODES")
                .set(Numbers.counts(tasks), "SLURM_TASKS_PER_NODE")
                .set(job.share().cpus(), "SLURM_CPUS_ON_NODE")
                .set(0, "SLURM_NODEID", "SLURM_GTIDS", "SLURM_PROCID", "SLURM_LOCALID");
        if (countsTasks) {
            all.set(allocation.tasks(), "SLURM_NTASKS", "SLURM_NPROCS");
        }
        return all.distributed(request).variables;
    }

    static Map<String, String> ofStep(HeldJob job, StepCall.Layout layout, int index) {
        List<StepCall.Part> parts = layout.parts();
        List<Integer> tasks = parts.stream().map(part -> part.ranks().size()).toList();
        var all = new SlurmVariables()
                .set(layout.step().number(), "SLURM_STEP_ID", "SLURM_STEPID")
                // MPI's launchers pair the hosts of SLURM_NODELIST with the counts of SLURM_TASKS_PER_NODE.
                .set(
                        new HostList(parts.stream().map(StepCall.Part::node).toList()),
                        "SLURM_STEP_NODELIST",
                        "SLURM_NODELIST")
                .set(parts.size(), "SLURM_STEP_NUM_NODES", "SLURM_NNODES")
                .set(
                        tasks.stream().mapToInt(Integer::intValue).sum(),
                        "SLURM_STEP_NUM_TASKS",
                        "SLURM_NTASKS",
                        "SLURM_NPROCS")
                .set(Numbers.counts(tasks), "SLURM_STEP_TASKS_PER_NODE", "SLURM_TASKS_PER_NODE")
                .set(parts.get(index).cpus(), "SLURM_CPUS_ON_NODE")
                .set(listed(parts.get(index).ranks().stream()), "SLURM_GTIDS")
                .set(index, "SLURM_NODEID");
        if (!layout.further().isEmpty() && job.launch().parts().size() > 1) {
            // As in Slurm, to a step across parts the job is all of the step's nodes.
            all.set(new HostList(parts.stream().map(StepCall.Part::node).toList()), "SLURM_JOB_NODELIST")
                    .set(parts.size(), "SLURM_JOB_NUM_NODES");
        }
        JobRequest request = JobRequest.fromMap(layout.options());
        request.tasksPerNode().ifPresent(count -> all.set(count, "SLURM_NTASKS_PER_NODE"));
        request.cpusPerTask().ifPresent(cpus -> all.set(cpus, "SLURM_CPUS_PER_TASK"));
        if (!job.share().gpus().isEmpty()) {
            IndexSet gpus = parts.get(index).gpus();
            all.set(listed(gpus.stream()), "SLURM_STEP_GPUS").set(gpus.size(), "SLURM_GPUS_ON_NODE");
        }
        return all.distributed(request).variables;
    }

    /** srun reads these back. An arbitrary one is left out, since it would bind a later step to this one's list of hosts. */
    private SlurmVariables distributed(JobRequest request) {
        request.get(Field.DISTRIBUTION)
                .filter(how -> how.nodes() != Distribution.Nodes.ARBITRARY)
                .ifPresent(how -> {
                    set(how.toString().replaceFirst("^plane=\\d+$", "plane"), "SLURM_DISTRIBUTION");
                    if (how.nodes() == Distribution.Nodes.PLANE) {
                        set(how.plane(), "SLURM_DIST_PLANESIZE");
                    }
                });
        return this;
    }

    static Map<String, String> ofTask(int rank, int localRank) {
        return new SlurmVariables().set(rank, "SLURM_PROCID").set(localRank, "SLURM_LOCALID").variables;
    }

    /** With commas and no ranges. */
    static String listed(IntStream numbers) {
        return numbers.mapToObj(Integer::toString).collect(Collectors.joining(","));
    }

    private SlurmVariables set(Object value, String... names) {
        for (String name : names) {
            variables.put(name, value.toString());
        }
        return this;
    }
}
