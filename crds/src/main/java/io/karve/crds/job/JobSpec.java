package io.karve.crds.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.karve.crds.Forms;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The fields from {@code dialect} to {@code mailUser} are the request: one for each field of jobspec's option table. */
@JsonClassDescription(
        "What to run and what it needs. Directives such as #SBATCH in the script count too, and these fields win over them. Only suspend and ttlSecondsAfterFinished can be changed later.")
@ValidationRule(
        value =
                "[has(self.script), has(self.scriptBase64), has(self.interactive) && self.interactive].exists_one(x, x)",
        message = "give exactly one of script and scriptBase64, or interactive: true for a job with no script")
@ValidationRule(
        value = "!(has(self.memory) && has(self.memoryPerCpu))",
        message = "give memory or memoryPerCpu, not both")
@ValidationRule(
        value = "!has(self.nodes) || string(self.nodes).matches('" + Forms.NODES + "')",
        fieldPath = ".nodes",
        message = "must be a count from 1, such as 2, or a range such as 2-4")
@ValidationRule(
        value = "!has(self.memory) || string(self.memory).matches('" + Forms.MEMORY + "')",
        fieldPath = ".memory",
        message = "must be " + Forms.MEMORY_HINT)
@ValidationRule(
        value = "!has(self.memoryPerCpu) || string(self.memoryPerCpu).matches('" + Forms.MEMORY + "')",
        fieldPath = ".memoryPerCpu",
        message = "must be " + Forms.MEMORY_HINT)
@ValidationRule(
        value = "!has(self.gpusPerNode) || string(self.gpusPerNode).matches('" + Forms.GPUS + "')",
        fieldPath = ".gpusPerNode",
        message = "must be a count, such as 2, or a model and a count, such as v100:2")
@ValidationRule(
        value = "!has(self.timeLimit) || string(self.timeLimit).matches('" + Forms.TIME + "')",
        fieldPath = ".timeLimit",
        message = "must be " + Forms.TIME_HINT)
@ValidationRule(
        value = "!has(self.gpus) || string(self.gpus).matches('" + Forms.GPUS + "')",
        fieldPath = ".gpus",
        message = "must be a count, such as 2, or a model and a count, such as v100:2")
@ValidationRule(
        value = "!has(self.gpusPerTask) || string(self.gpusPerTask).matches('" + Forms.GPUS + "')",
        fieldPath = ".gpusPerTask",
        message = "must be a count, such as 2, or a model and a count, such as v100:2")
@ValidationRule(
        value = "!has(self.memoryPerGpu) || string(self.memoryPerGpu).matches('" + Forms.MEMORY + "')",
        fieldPath = ".memoryPerGpu",
        message = "must be " + Forms.MEMORY_HINT)
public record JobSpec(
        @Size(min = 1)
        @JsonPropertyDescription("The batch script. It is run by the interpreter on its #! line.")
        @Nullable
        String script,

        @Size(min = 1)
        @Pattern("^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")
        @JsonPropertyDescription("The script in base64, for one that is not UTF-8.")
        @Nullable
        String scriptBase64,

        @JsonPropertyDescription("The script's arguments.") @Nullable
        List<String> args,

        @JsonPropertyDescription("Environment variables, set on top of the user's login environment.") @Nullable
        Map<String, String> env,

        @Size(max = 16)
        @JsonPropertyDescription(
                "ConfigMaps and Secrets of this namespace whose keys become variables. Later ones win, and env wins over all. A Secret needs the label karve.io/env=true.")
        @Nullable
        List<EnvSource> envFrom,

        @Pattern("^(slurm|pbs|lsf|sge)$")
        @JsonPropertyDescription(
                "The scheduler that the script was written for, whose directives are read and whose folders, file names and variables the job gets: slurm, pbs, lsf or sge. Default: the one whose directives the script has, or else slurm.")
        @Nullable
        String dialect,

        @JsonPropertyDescription(
                "The shell that runs a script with no #! line, and for sge any script (qsub -S). Default: the user's login shell.")
        @Nullable
        String shell,

        @JsonPropertyDescription("The name that squeue and sacct show (--job-name). Default: the resource's name.")
        @Nullable
        String name,

        @JsonPropertyDescription(
                "The partition to run in, by its Slurm name, or a list such as a,b to start in whichever is first (--partition). Default: the default partition.")
        @Nullable
        String partition,

        @JsonPropertyDescription(
                "How many nodes: a count such as 2, or a range such as 2-4 (--nodes). Default: as few as the tasks need.")
        @Nullable
        IntOrString nodes,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("How many tasks (MPI ranks) in all (--ntasks). Default: one a node.")
        @Nullable
        Integer tasks,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("How many tasks on each node (--ntasks-per-node).")
        @Nullable
        Integer tasksPerNode,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("How many CPUs each task gets (--cpus-per-task). Default: 1.")
        @Nullable
        Integer cpusPerTask,

        @Min(1)
        @Max(4096)
        @JsonPropertyDescription(
                "The fewest threads that each core must have; 1 makes each CPU a whole core, even in a partition that counts threads (--threads-per-core).")
        @Nullable
        Integer threadsPerCore,

        @Min(1)
        @Max(4096)
        @JsonPropertyDescription("The most tasks on each core; 1 makes each CPU a whole core (--ntasks-per-core).")
        @Nullable
        Integer tasksPerCore,

        @Min(1) @Max(4096) @JsonPropertyDescription("The most tasks on each socket (--ntasks-per-socket).") @Nullable
        Integer tasksPerSocket,

        @Min(1)
        @Max(4096)
        @JsonPropertyDescription("The fewest sockets that each node must have (--sockets-per-node).")
        @Nullable
        Integer socketsPerNode,

        @Min(1)
        @Max(4096)
        @JsonPropertyDescription("The fewest cores that each socket must have (--cores-per-socket).")
        @Nullable
        Integer coresPerSocket,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("The fewest CPUs that the job gets on each node (--mincpus).")
        @Nullable
        Integer minCpus,

        @JsonPropertyDescription("Whether the tasks on a node share the CPUs of one (--overcommit).") @Nullable
        Boolean overcommit,

        @JsonPropertyDescription("Whether a range of nodes gets the fewest that will do (--use-min-nodes).") @Nullable
        Boolean useMinNodes,

        @JsonPropertyDescription("Whether the tasks go to as many nodes as are free (--spread-job).") @Nullable
        Boolean spread,

        @JsonPropertyDescription(
                "Whether the job must outlive the loss of any node but its first, which keeps it to one node (--no-kill).")
        @Nullable
        Boolean noKill,

        @JsonPropertyDescription("The least temporary disk that each node must have, written as memory is (--tmp).")
        @Nullable
        IntOrString tmpDisk,

        @JsonPropertyDescription("Features to have if such nodes are free, written as constraint is (--prefer).")
        @Nullable
        String prefer,

        @JsonPropertyDescription("A word that is recorded, by which sacct can select jobs (--wckey).") @Nullable
        String wckey,

        @Pattern("^(nomultithread|multithread|compute_bound|memory_bound)$")
        @JsonPropertyDescription(
                "How the tasks of steps use threads and sockets: nomultithread, multithread, compute_bound or memory_bound (--hint).")
        @Nullable
        String hint,

        @Size(max = 64)
        @JsonPropertyDescription(
                "How steps deal their ranks to nodes and sockets, such as cyclic or plane=2:block (--distribution).")
        @Nullable
        String distribution,

        @JsonPropertyDescription("Memory on each node: " + Forms.MEMORY_HINT
                + "; 0 is all of it (--mem). Default: the partition's default for each CPU.")
        @Nullable
        IntOrString memory,

        @JsonPropertyDescription("Memory for each CPU: " + Forms.MEMORY_HINT + " (--mem-per-cpu).") @Nullable
        IntOrString memoryPerCpu,

        @JsonPropertyDescription(
                "GPUs on each node: a count such as 2, or a model and a count such as v100:2 (--gpus-per-node).")
        @Nullable
        IntOrString gpusPerNode,

        @JsonPropertyDescription("GPUs in all, written as gpusPerNode is (--gpus).") @Nullable
        IntOrString gpus,

        @JsonPropertyDescription("GPUs for each task, written as gpusPerNode is (--gpus-per-task).") @Nullable
        IntOrString gpusPerTask,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("How many tasks share each GPU (--ntasks-per-gpu).")
        @Nullable
        Integer tasksPerGpu,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("CPUs for each GPU, in place of cpusPerTask (--cpus-per-gpu).")
        @Nullable
        Integer cpusPerGpu,

        @JsonPropertyDescription("Memory for each GPU: " + Forms.MEMORY_HINT + " (--mem-per-gpu).") @Nullable
        IntOrString memoryPerGpu,

        @JsonPropertyDescription(
                "Which GPUs each task of a step is shown: none, closest, single:N, per_task:N, map_gpu:LIST or mask_gpu:LIST (--gpu-bind).")
        @Nullable
        String gpuBind,

        @JsonPropertyDescription(
                "Resources on each node other than GPUs, which Nodes define, such as scratch:100G,fpga:1 (--gres).")
        @Nullable
        String gres,

        @JsonPropertyDescription(
                "How long the job may run: " + Forms.TIME_HINT + "; 0 is unlimited (--time). Default: the partition's.")
        @Nullable
        IntOrString timeLimit,

        @JsonPropertyDescription(
                "Runs the script once for each of these indices (--array), such as 0-99, 1,3,7 or 0-99:4. With %8 at the end, at most 8 run at once.")
        @Nullable
        IntOrString array,

        @JsonPropertyDescription("The folder that the script starts in (--chdir). Default: the user's home.") @Nullable
        String workingDir,

        @Size(max = 512)
        @JsonPropertyDescription(
                "The container image that the script and its steps run in, such as registry.example.org/team/solver:1.2 (--container-image). Default: none, and they run on the host.")
        @Nullable
        String image,

        @JsonPropertyDescription(
                "The host's files and folders to show in the container, such as /data:/data:ro,/projects/x:/work (--container-mounts).")
        @Nullable
        String containerMounts,

        @JsonPropertyDescription(
                "The folder in the container that the script starts in (--container-workdir). Default: workingDir.")
        @Nullable
        String containerWorkdir,

        @JsonPropertyDescription(
                "Whether the user's home is mounted in the container (--no-container-mount-home). Default: true.")
        @Nullable
        Boolean containerMountHome,

        @JsonPropertyDescription(
                "Variables whose exported values win over the image's, such as PATH,LANG (--container-env). Those of env always do.")
        @Nullable
        String containerEnv,

        @JsonPropertyDescription("The file that the script reads as standard input (--input). Default: /dev/null.")
        @Nullable
        String input,

        @JsonPropertyDescription(
                "The file for standard output, with patterns such as %j for the job id (--output). Default: slurm-%j.out.")
        @Nullable
        String output,

        @JsonPropertyDescription("The file for standard error (--error). Default: the same as output.") @Nullable
        String error,

        @Pattern("^(append|truncate)$")
        @JsonPropertyDescription(
                "What happens to an output file that exists: append or truncate (--open-mode). Default: truncate.")
        @Nullable
        String openMode,

        @JsonPropertyDescription("Whether the job gets its nodes to itself (--exclusive).") @Nullable
        Boolean exclusive,

        @JsonPropertyDescription("Features that each node must have, such as avx512&ib (--constraint).") @Nullable
        String constraint,

        @JsonPropertyDescription("Nodes that the job must get, as a host list such as n[1-4] (--nodelist).") @Nullable
        String nodeList,

        @JsonPropertyDescription("Nodes that the job must not get, as a host list (--exclude).") @Nullable
        String exclude,

        @JsonPropertyDescription(
                "Whether the job has no script, and only holds its nodes for srun --jobid until it is cancelled or reaches its time limit (salloc --no-shell).")
        @Nullable
        Boolean interactive,

        @JsonPropertyDescription(
                "Set by srun and salloc for an interactive job that ends with the command. Leave it out.")
        @Nullable
        Boolean attached,

        @JsonPropertyDescription("Whether the job waits until scontrol releases it (--hold).") @Nullable
        Boolean hold,

        @JsonPropertyDescription("Whether the job runs again after one of its nodes fails (--requeue).") @Nullable
        Boolean requeue,

        @Min(Integer.MIN_VALUE)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("How much to lower the job's priority (--nice).")
        @Nullable
        Integer nice,

        @JsonPropertyDescription("The account to charge (--account). Default: the user's own.") @Nullable
        String account,

        @JsonPropertyDescription("The quality of service (--qos). Default: the account's.") @Nullable
        String qos,

        @JsonPropertyDescription("The reservation to run in (--reservation).") @Nullable
        String reservation,

        @JsonPropertyDescription(
                "The most leaf switches that the nodes should be under, and how long to wait for that, as in 1 or 2@30:00 (--switches).")
        @Nullable
        IntOrString switches,

        @JsonPropertyDescription(
                "The Cluster's licences that the job holds while it runs, such as ansys:4,matlab (--licenses).")
        @Nullable
        String licenses,

        @JsonPropertyDescription("Any text, which is recorded and shown (--comment).") @Nullable
        String comment,

        @JsonPropertyDescription(
                "What the job waits for, such as afterok:prepare:12,singleton (--dependency). A job is an id, or the name of a Job in this namespace, which need not exist yet.")
        @Nullable
        String dependency,

        @JsonPropertyDescription(
                "Whether the job is cancelled once its dependency can never be met (--kill-on-invalid-dep). Default: it waits, and says so.")
        @Nullable
        Boolean killOnInvalidDep,

        @JsonPropertyDescription(
                "The earliest start, such as 2027-01-31T14:00:00+01:00 or now+2hours (--begin). The zone defaults to UTC, and now is when the Job was accepted.")
        @Nullable
        String begin,

        @JsonPropertyDescription("The time by which the job must have ended, written as begin is (--deadline).")
        @Nullable
        String deadline,

        @JsonPropertyDescription(
                "The lowest time limit that the job will take in order to start sooner, written as timeLimit is (--time-min).")
        @Nullable
        IntOrString timeMin,

        @JsonPropertyDescription(
                "A signal so many seconds before the time limit: USR1@60 for the steps, B:USR1@60 for the script (--signal).")
        @Nullable
        String signal,

        @JsonPropertyDescription(
                "The signal that asks the script for a checkpoint, such as USR1. It answers by making the file $KARVE_CHECKPOINT_DONE (--checkpoint-signal).")
        @Nullable
        String checkpointSignal,

        @JsonPropertyDescription(
                "A shell command that takes a checkpoint, and exits with 0 when that is done (--checkpoint-command).")
        @Nullable
        String checkpointCommand,

        @JsonPropertyDescription(
                "How often a checkpoint is taken, written as timeLimit is (--checkpoint). Default: only before preemption, a drain and the time limit.")
        @Nullable
        IntOrString checkpointInterval,

        @JsonPropertyDescription(
                "The folder for checkpoints, on a file system that the nodes share (--checkpoint-dir). Default: checkpoint-%j in the working folder.")
        @Nullable
        String checkpointDir,

        @JsonPropertyDescription(
                "How long a checkpoint may take, written as timeLimit is (--checkpoint-timeout). Default: 2 minutes.")
        @Nullable
        IntOrString checkpointTimeout,

        @Min(0)
        @Max(1000)
        @JsonPropertyDescription(
                "The job is requeued at its time limit until it has had so many restarts (--checkpoint-restarts). Default: 20.")
        @Nullable
        Integer checkpointRestarts,

        @JsonPropertyDescription(
                "When to send mail: ALL, or a list such as BEGIN,END,FAIL,TIME_LIMIT_90 (--mail-type).")
        @Nullable
        String mailType,

        @JsonPropertyDescription("Where mail goes (--mail-user). Default: to the job's user.") @Nullable
        String mailUser,

        @Size(max = 31)
        @JsonPropertyDescription(
                "Makes the job heterogeneous: the spec's own size is its part 0, and these are parts 1, 2 and so on. All start together, each on nodes of its own (#SBATCH hetjob).")
        @Nullable
        List<JobPart> furtherParts,

        @JsonPropertyDescription("While this is true the job does not start. One that has started runs on.") @Nullable
        Boolean suspend,

        @Min(0)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "Delete the Job this many seconds after it ends. Default: keep it, since a GitOps tool would create and run a deleted Job again.")
        @Nullable
        Integer ttlSecondsAfterFinished,

        @JsonPropertyDescription("Filled in by the gateway for a job that came from sbatch. Leave it out.") @Nullable
        JobSubmission submission) {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();
    private static final Set<String> NOT_REQUEST = Set.of(
            "script", "scriptBase64", "args", "env", "envFrom", "suspend", "ttlSecondsAfterFinished", "submission");

    /** The spec of a command's job, from its request by field. */
    public static JobSpec submitted(
            Map<String, ?> request, byte[] script, List<String> args, JobSubmission submission) {
        var fields = new HashMap<String, Object>(request);
        fields.keySet().removeAll(NOT_REQUEST);
        var text = new String(script, UTF_8);
        if (!Arrays.equals(text.getBytes(UTF_8), script)) {
            fields.put("scriptBase64", Base64.getEncoder().encodeToString(script));
        } else if (!text.isEmpty()) {
            fields.put("script", text);
        }
        if (!args.isEmpty()) {
            fields.put("args", args);
        }
        fields.put("submission", submission);
        return JSON.convertValue(fields, JobSpec.class);
    }

    /** The request fields that are set, as text, but for the further parts. */
    public Map<String, String> request() {
        Map<String, String> request = textsOf(this);
        request.remove("furtherParts");
        return request;
    }

    /** The same of each further part. */
    public List<Map<String, String>> furtherRequests() {
        return requireNonNullElse(furtherParts, List.<JobPart>of()).stream()
                .map(JobSpec::textsOf)
                .toList();
    }

    private static Map<String, String> textsOf(Object spec) {
        var request = new LinkedHashMap<String, String>();
        Map<?, ?> fields = JSON.convertValue(spec, Map.class);
        fields.forEach((field, value) -> request.put(String.valueOf(field), String.valueOf(value)));
        request.keySet().removeAll(NOT_REQUEST);
        return request;
    }

    public byte[] scriptBytes() {
        return scriptBase64 != null
                ? Base64.getDecoder().decode(scriptBase64)
                : requireNonNullElse(script, "").getBytes(UTF_8);
    }
}
