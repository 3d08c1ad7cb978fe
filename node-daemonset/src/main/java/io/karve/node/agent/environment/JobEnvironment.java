package io.karve.node.agent.environment;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.node.agent.held.HeldJob;
import io.karve.node.dialects.JobDescriptions;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.step.StepCall;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Puts Karve's variables on top of the site's, and those on top of the user's. */
public final class JobEnvironment {
    /** What describes a job or step, and so is stale in another. Settings such as SLURM_TIME_FORMAT are the user's. */
    private static final Predicate<String> DESCRIBES_A_JOB = Pattern.compile(
                    "SLURM_((JOB|STEP|ARRAY|MEM_PER|CPUS|GPUS|GPU_BIND|NTASKS|TOPOLOGY|SRUN_COMM).*|DISTRIBUTION|DIST_PLANESIZE|OVERCOMMIT|THREADS_PER_CORE|NODELIST|NODEID|NNODES|NPROCS|PROCID|LOCALID|GTIDS|TASKS_PER_NODE|TASK_PID|RESTART_COUNT|HET_SIZE|.*_HET_GROUP_.*)"
                            + "|PMI_(FD|PORT|ID|RANK|SIZE|JOBID)|PMIX_(SERVER_URI.*|NAMESPACE|RANK|HOSTNAME|SECURITY_MODE|GDS_MODULE|BFROP_BUFFER_TYPE)"
                            + "|(CUDA|ROCR|HIP)_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|KARVE_DEVICES")
            .asMatchPredicate();

    /** A step has these from its job's script, and a job that the script submits must not. */
    private static final Set<String> OF_A_SCRIPT = Set.of(Checkpointing.FOLDER_VARIABLE, Checkpointing.DONE_VARIABLE);

    private final Supplier<Hardware> hardware;
    private final Path socket;
    private final Environment site;

    public JobEnvironment(Supplier<Hardware> hardware, Path socket, Environment site) {
        this.hardware = hardware;
        this.socket = socket;
        this.site = site;
    }

    public Environment forScript(HeldJob job, Environment submitted) {
        return onNode(job, job.share().gpus(), submitted.without(OF_A_SCRIPT::contains))
                .with(Environment.of(SlurmVariables.ofScript(job.ownPart())));
    }

    /** For prologs and epilogs, which are outside the job's cgroup and so see every GPU. */
    public Environment forAdmin(Launch launch, Share share) {
        var job = new HeldJob(launch, share, false);
        return Environment.of(SlurmVariables.ofJob(job))
                .with(Environment.of(SlurmVariables.ofAdminScript(job.ownPart().launch())))
                .with(Environment.of(new GpuVariables(hardware.get(), job).showing(share.gpus())));
    }

    /** What all of a step's tasks on this node have. The index is this node's among the layout's parts. */
    public Environment forStep(HeldJob job, StepCall.Layout layout, int index, Environment exported) {
        return onNode(job, layout.parts().get(index).gpus(), exported)
                .with(Environment.of(SlurmVariables.ofStep(job, layout, index)));
    }

    /** What one task has beyond its step's. */
    public static Environment forTask(int rank, int localRank) {
        return Environment.of(SlurmVariables.ofTask(rank, localRank));
    }

    private Environment onNode(HeldJob job, IndexSet gpus, Environment users) {
        return JobDescriptions.applyTo(users.without(DESCRIBES_A_JOB), job.launch(), job.share())
                .with(site)
                .with(Environment.of(SlurmVariables.ofJob(job)))
                .with(Environment.of(new GpuVariables(hardware.get(), job).showing(gpus)))
                .with("KARVE_SOCKET", socket.toString());
    }

    /** What a task has beyond its step's, where it is bound to some of the step's GPUs. */
    public Environment forBoundTask(HeldJob job, IndexSet gpus) {
        return Environment.of(new GpuVariables(hardware.get(), job).showing(gpus))
                .with("SLURM_STEP_GPUS", SlurmVariables.listed(gpus.stream()));
    }
}
