package io.karve.jobspec.request;

import io.karve.jobspec.flags.Flag;
import org.jspecify.annotations.Nullable;

/**
 * The one table of what sbatch, srun and #SBATCH lines take. A row gives the flags, the field it sets, its variable for
 * sbatch and for srun, and its help. A command has {@code null} where it does not take the option, and an empty name
 * where it takes it from no variable.
 */
public enum JobOption {
    JOB_NAME("-J, --job-name=NAME", "name", "SBATCH_JOB_NAME", "", "Name of the job or step"),
    PARTITION(
            "-p, --partition=NAMES",
            "partition",
            "SBATCH_PARTITION",
            "",
            "Partition to run in, or a list to start in whichever is first"),
    NODES("-N, --nodes=N[-MAX]", "nodes", "", "", "Number of nodes, or a range"),
    TASKS("-n, --ntasks=N", "tasks", "", "", "Number of tasks"),
    TASKS_PER_NODE("--ntasks-per-node, --tasks-per-node=N", "tasksPerNode", "", "", "Tasks on each node"),
    CPUS_PER_TASK("-c, --cpus-per-task=N", "cpusPerTask", "", "SRUN_CPUS_PER_TASK", "CPUs for each task"),
    MIN_CPUS("--mincpus=N", "minCpus", "", null, "At least so many CPUs on each node"),
    OVERCOMMIT(
            "-O, --overcommit",
            "overcommit",
            "SBATCH_OVERCOMMIT",
            "SLURM_OVERCOMMIT",
            "Let a node's tasks share the CPUs of one; for a step, those of the job"),
    TASKS_PER_SOCKET("--ntasks-per-socket=N", "tasksPerSocket", "", "", "At most so many tasks on each socket"),
    TASKS_PER_CORE(
            "--ntasks-per-core=N",
            "tasksPerCore",
            "",
            "",
            "At most so many tasks on each core; 1 makes each CPU a whole core"),
    SOCKETS_PER_NODE("--sockets-per-node=N", "socketsPerNode", "", null, "Only nodes with at least so many sockets"),
    CORES_PER_SOCKET(
            "--cores-per-socket=N", "coresPerSocket", "", null, "Only nodes with at least so many cores a socket"),
    THREADS_PER_CORE(
            "--threads-per-core=N",
            "threadsPerCore",
            "SBATCH_THREADS_PER_CORE",
            "",
            "Only nodes with at least so many threads a core; 1 makes each CPU a whole core"),
    NODE_INFO("-B, --extra-node-info=S[:C[:T]]", "", "", null, "The three options above in one; * is any number"),
    HINT(
            "--hint=KIND",
            "hint",
            "SLURM_HINT",
            "SLURM_HINT",
            "nomultithread, multithread, compute_bound or memory_bound"),
    MEMORY("--mem=SIZE", "memory", "SBATCH_MEM_PER_NODE", "", "Memory on each node; 0 is all of it"),
    MEMORY_PER_CPU("--mem-per-cpu=SIZE", "memoryPerCpu", "SBATCH_MEM_PER_CPU", "", "Memory for each CPU"),
    TMP_DISK("--tmp=SIZE", "tmpDisk", "", null, "Only nodes with at least so much temporary disk"),
    TRES_PER_TASK(
            "--tres-per-task=LIST",
            "",
            "SBATCH_TRES_PER_TASK",
            "",
            "CPUs and GPUs for each task, as in cpu=4,gres/gpu=1"),
    GRES(
            "--gres=NAME[:MODEL][:N],...",
            "gres",
            "SBATCH_GRES",
            "",
            "GPUs and other resources on each node, as in gpu:2,scratch:100G"),
    GPUS("-G, --gpus=[MODEL:]N", "gpus", "SBATCH_GPUS", "", "GPUs in all"),
    GPUS_PER_NODE("--gpus-per-node=[MODEL:]N", "gpusPerNode", "SBATCH_GPUS_PER_NODE", "", "GPUs on each node"),
    GPUS_PER_TASK("--gpus-per-task=[MODEL:]N", "gpusPerTask", "SBATCH_GPUS_PER_TASK", "", "GPUs for each task"),
    TASKS_PER_GPU("--ntasks-per-gpu=N", "tasksPerGpu", "SBATCH_NTASKS_PER_GPU", "", "Tasks for each GPU"),
    CPUS_PER_GPU("--cpus-per-gpu=N", "cpusPerGpu", "SBATCH_CPUS_PER_GPU", "", "CPUs for each GPU"),
    MEMORY_PER_GPU("--mem-per-gpu=SIZE", "memoryPerGpu", "SBATCH_MEM_PER_GPU", "", "Memory for each GPU"),
    GPU_BIND(
            "--gpu-bind=HOW",
            "gpuBind",
            "SBATCH_GPU_BIND",
            "SLURM_GPU_BIND",
            "none, closest, single:N, per_task:N, map_gpu:LIST or mask_gpu:LIST"),
    TRES_BIND("--tres-bind=gres/gpu:HOW", "", "SBATCH_TRES_BIND", "SLURM_TRES_BIND", "The same as --gpu-bind=HOW"),
    GRES_FLAGS(
            "--gres-flags=LIST",
            "",
            "SBATCH_GRES_FLAGS",
            "",
            "disable-binding and allow-task-sharing, which always hold"),
    MEM_BIND(
            "--mem-bind=none",
            "",
            "SBATCH_MEM_BIND",
            "",
            "Only none: the kernel takes memory near a task's CPUs where it can"),
    TIME("-t, --time=TIME", "timeLimit", "SBATCH_TIMELIMIT", "", "Time limit; 0 is none"),
    ARRAY("-a, --array=INDICES", "array", "SBATCH_ARRAY_INX", null, "Run once for each index, as in 1,5-99:2%8"),
    CHDIR("-D, --chdir, --workdir=DIR", "workingDir", "", "SLURM_WORKING_DIR", "Working folder"),
    INPUT("-i, --input=FILE", "input", "SBATCH_INPUT", "SRUN_INPUT", "Where standard input comes from"),
    OUTPUT("-o, --output=FILE", "output", "SBATCH_OUTPUT", "SRUN_OUTPUT", "Where standard output goes"),
    ERROR("-e, --error=FILE", "error", "SBATCH_ERROR", "SRUN_ERROR", "Where standard error goes"),
    OPEN_MODE(
            "--open-mode=MODE",
            "openMode",
            "SBATCH_OPEN_MODE",
            "SLURM_OPEN_MODE",
            "append to output files, or truncate them"),
    EXCLUSIVE(
            "--exclusive[=user]",
            "exclusive",
            "SBATCH_EXCLUSIVE",
            "",
            "Take whole nodes; for a step, the same as --exact"),
    OVERSUBSCRIBE(
            "-s, --oversubscribe",
            "exclusive",
            "",
            "",
            "Share nodes, though never a core; for a step, the same as --overlap"),
    CONSTRAINT(
            "-C, --constraint=FEATURES", "constraint", "SBATCH_CONSTRAINT", "", "Features that every node must have"),
    PREFER("--prefer=FEATURES", "prefer", "", null, "Features to have if such nodes are free"),
    USE_MIN_NODES(
            "--use-min-nodes",
            "useMinNodes",
            "SBATCH_USE_MIN_NODES",
            null,
            "Of a range of nodes, take the fewest that will do"),
    SPREAD("--spread-job", "spread", "SBATCH_SPREAD_JOB", null, "Spread the tasks over as many nodes as are free"),
    NODE_LIST("-w, --nodelist=HOSTS", "nodeList", "", "", "Nodes that must be used; with a slash, a file of them"),
    NODE_FILE("-F, --nodefile=FILE", "", "", "", "A file of the nodes that must be used"),
    EXCLUDE("-x, --exclude=HOSTS", "exclude", "", "", "Nodes that must not be used; with a slash, a file of them"),
    RESERVATION(
            "--reservation=NAME",
            "reservation",
            "SBATCH_RESERVATION",
            "",
            "Run on the nodes of this reservation, in its time"),
    LICENSES("-L, --licenses=NAME[:N],...", "licenses", "", "", "Software licences that the job holds while it runs"),
    SWITCHES(
            "--switches=N[@TIME]",
            "switches",
            "SBATCH_REQ_SWITCH",
            "",
            "Wait 5 minutes, or TIME, for nodes under at most N leaf switches"),
    HOLD("-H, --hold", "hold", "", null, "Wait for scontrol release"),
    REQUEUE("--requeue", "requeue", "SBATCH_REQUEUE", null, "Run again if a node fails"),
    NO_REQUEUE("--no-requeue", "requeue", "SBATCH_NO_REQUEUE", null, "Do not run again if a node fails"),
    NO_KILL(
            "-k, --no-kill[=off]",
            "noKill",
            "SBATCH_NO_KILL",
            null,
            "Outlive the loss of any node but the first; only for a job of one node"),
    NICE("--nice[=N]", "nice", "", null, "Lower the priority by N, or by 100"),
    ACCOUNT("-A, --account=NAME", "account", "SBATCH_ACCOUNT", "", "Account to charge"),
    QOS("-q, --qos=NAME", "qos", "SBATCH_QOS", "", "Quality of service"),
    WCKEY("--wckey=KEY", "wckey", "SBATCH_WCKEY", null, "A word to record with the job, by which sacct can select it"),
    CLUSTERS(
            "-M, --clusters, --cluster=LIST",
            "",
            "SBATCH_CLUSTERS",
            "",
            "for sbatch, the clusters to choose from, or all"),
    COMMENT("--comment=TEXT", "comment", "", null, "Comment to record with the job"),
    DEPENDENCY("-d, --dependency=LIST", "dependency", "", null, "Wait for other jobs, as in afterok:12:13,singleton"),
    KILL_ON_INVALID_DEP(
            "--kill-on-invalid-dep=yes|no",
            "killOnInvalidDep",
            "",
            null,
            "Cancel the job once its dependency can never be met"),
    BEGIN("-b, --begin=TIME", "begin", "", null, "Start no sooner than this, such as 16:00 or now+1hour"),
    DEADLINE("--deadline=TIME", "deadline", "", null, "Give up once the job could not end by then"),
    TIME_MIN("--time-min=TIME", "timeMin", "", null, "Take a time limit as low as this, to start sooner"),
    SIGNAL(
            "--signal=[B:]SIGNAL[@SECONDS]",
            "signal",
            "SBATCH_SIGNAL",
            null,
            "Signal the steps, or with B: the script, before the time limit"),
    CHECKPOINT_SIGNAL(
            "--checkpoint-signal=SIGNAL",
            "checkpointSignal",
            "",
            null,
            "Ask the script for a checkpoint with this signal"),
    CHECKPOINT_COMMAND(
            "--checkpoint-command=COMMAND",
            "checkpointCommand",
            "",
            null,
            "Take a checkpoint by running this in the job"),
    CHECKPOINT(
            "--checkpoint=TIME",
            "checkpointInterval",
            "SBATCH_CHECKPOINT",
            null,
            "Take a checkpoint this often; 0 is only when the job must stop"),
    CHECKPOINT_DIR(
            "--checkpoint-dir=DIR",
            "checkpointDir",
            "SBATCH_CHECKPOINT_DIR",
            null,
            "Folder for checkpoints, if not checkpoint-%j"),
    CHECKPOINT_TIMEOUT(
            "--checkpoint-timeout=TIME",
            "checkpointTimeout",
            "",
            null,
            "How long a checkpoint may take, if not 2 minutes"),
    CHECKPOINT_RESTARTS(
            "--checkpoint-restarts=N",
            "checkpointRestarts",
            "",
            null,
            "Requeue at the time limit until the job has had N restarts, or 20"),
    MAIL_TYPE("--mail-type=EVENTS", "mailType", "", null, "Send mail at BEGIN, END, FAIL, REQUEUE, ALL, TIME_LIMIT..."),
    MAIL_USER("--mail-user=ADDRESS", "mailUser", "", null, "Where mail goes, if not to the job's user"),
    CONTAINER_IMAGE("--container-image=[REGISTRY#]IMAGE[:TAG]", "image", "", "", "Run in a container of this image"),
    CONTAINER_MOUNTS(
            "--container-mounts=SRC:DST[:ro],...",
            "containerMounts",
            "",
            "",
            "The host's files and folders to show in it"),
    CONTAINER_WORKDIR("--container-workdir=DIR", "containerWorkdir", "", "", "Working folder in the container"),
    CONTAINER_ENV("--container-env=NAMES", "containerEnv", "", "", "Exported variables that win over the image's"),
    CONTAINER_MOUNT_HOME(
            "--container-mount-home", "containerMountHome", "", "", "Mount your home folder, as by default"),
    NO_CONTAINER_MOUNT_HOME("--no-container-mount-home", "containerMountHome", "", "", "Do not mount it"),
    CONTAINER_READONLY("--container-readonly", "", "", "", "The image is read-only, as always"),
    NO_CONTAINER_REMAP_ROOT("--no-container-remap-root", "", "", "", "Be yourself in the container, as always"),
    NO_CONTAINER_ENTRYPOINT("--no-container-entrypoint", "", "", "", "Do not run the image's entrypoint, as always"),
    EXPORT(
            "--export=VARIABLES",
            "",
            "SBATCH_EXPORT",
            "SLURM_EXPORT_ENV",
            "ALL, NONE, or a list of NAME and NAME=value"),
    EXPORT_FILE(
            "--export-file=FILE", "", "", null, "Take the variables from this file or descriptor, each ended by NUL"),
    PROPAGATE("--propagate[=LIMITS]", "", "", "", "Pass on your soft limits: ALL, NONE, or a list such as STACK,CORE"),
    GET_USER_ENV("--get-user-env[=L]", "", "SBATCH_GET_USER_ENV", null, "Start from the login environment"),
    WRAP("--wrap=COMMAND", "", "", null, "Run this with /bin/sh, in place of a script"),
    IGNORE_PBS("--ignore-pbs", "", "SBATCH_IGNORE_PBS", null, "Take #PBS and #BSUB lines as comments"),
    PARSABLE("--parsable", "", "", null, "Print only the job's id"),
    WAIT("-W, --wait", "", "SBATCH_WAIT", null, "Wait for the job, and exit as it did"),
    DRY_RUN("--dry-run", "", "", null, "Print the job as a resource, also with -o yaml; submit nothing"),
    TEST_ONLY("--test-only", "", "", "", "Say when the job would start; submit nothing"),
    PTY("--pty", "", null, "", "Give the first task a terminal, and drop the output of the others"),
    IMMEDIATE(
            "-I, --immediate[=SECONDS]",
            "",
            null,
            "SLURM_IMMEDIATE",
            "Give up unless the job or step starts within a second, or SECONDS"),
    NO_SHELL("--no-shell", "", null, null, "For salloc: run nothing, and leave the allocation in place"),
    KILL_COMMAND(
            "-K, --kill-command[=SIGNAL]",
            "",
            null,
            null,
            "For salloc: signal the command when the allocation is revoked"),
    BELL("--bell", "", null, null, "For salloc: ring the terminal's bell when the job starts"),
    NO_BELL("--no-bell", "", null, null, "For salloc: do not ring it, as by default"),
    JOB_ID("--jobid=ID", "", null, "SLURM_JOB_ID", "The running job to start the step in"),
    LABEL("-l, --label", "", null, "SLURM_LABELIO", "Put the task's rank before each line"),
    UNBUFFERED("-u, --unbuffered", "", null, "SLURM_UNBUFFEREDIO", "Pass output on without waiting for whole lines"),
    KILL_ON_BAD_EXIT("-K, --kill-on-bad-exit[=0|1]", "", null, "SLURM_KILL_BAD_EXIT", "End the step when a task fails"),
    WAIT_FOR_TASKS(
            "-W, --wait=SECONDS", "", null, "SLURM_WAIT", "End the step this long after its first task; 0 is never"),
    MPI(
            "--mpi=TYPE",
            "",
            null,
            "SLURM_MPI_TYPE",
            "Not needed: PMI and PMIx are both served unless it is none. Takes pmi2, pmix, pmix_vN and list"),
    CPU_BIND(
            "--cpu-bind, --cpu_bind=HOW",
            "",
            null,
            "SLURM_CPU_BIND",
            "Bind tasks to cores, threads, sockets, ldoms, a map or masks"),

    DISTRIBUTION(
            "-m, --distribution=HOW",
            "distribution",
            "SBATCH_DISTRIBUTION",
            "SLURM_DISTRIBUTION",
            "Deal ranks by block, cyclic, plane=N or arbitrary"),
    WAIT_ALL_NODES(
            "--wait-all-nodes=0|1",
            "",
            "SBATCH_WAIT_ALL_NODES",
            null,
            "With either, a job starts once all of its nodes are ready"),
    EXACT("--exact", "", null, "SLURM_EXACT", "Take only the CPUs that the tasks need"),
    OVERLAP("--overlap", "", null, "SLURM_OVERLAP", "Run beside other steps, on the same CPUs"),
    EXTERNAL_LAUNCHER("--external-launcher", "", null, "", "Start a launcher's daemons: --overlap, and no binding"),
    RELATIVE("-r, --relative=N", "", null, "", "Leave out the job's first N nodes"),
    HET_GROUP(
            "--het-group=LIST",
            "",
            null,
            "",
            "The parts of a heterogeneous job to run in, as in 0,2-3; 0 if not given"),
    MULTI_PROG("--multi-prog", "", null, "", "The program is a file that gives each rank its command"),
    TREE_WIDTH(
            "--treewidth=N",
            "",
            null,
            "SLURM_TREE_WIDTH",
            "The most nodes that srun or one node speaks to; 16 if not given"),
    PRESERVE_ENV("-E, --preserve-env", "", null, "", "Give tasks your SLURM_NTASKS and SLURM_NNODES, not the step's"),
    TASK_PROLOG(
            "--task-prolog=PROGRAM",
            "",
            null,
            "SLURM_TASK_PROLOG",
            "Run before each task; it may print export, unset and print lines"),
    TASK_EPILOG("--task-epilog=PROGRAM", "", null, "SLURM_TASK_EPILOG", "Run after each task"),
    PROLOG(
            "--prolog=PROGRAM",
            "",
            null,
            "SLURM_PROLOG",
            "Run beside srun before the step, with its command as arguments"),
    EPILOG("--epilog=PROGRAM", "", null, "SLURM_EPILOG", "The same, after the step"),
    QUIT_ON_INTERRUPT("--quit-on-interrupt", "", null, "", "Kill the tasks at the first Ctrl-C"),
    DISABLE_STATUS(
            "-X, --disable-status", "", null, "SLURM_DISABLE_STATUS", "Pass Ctrl-C on to the tasks, as by default"),
    VERBOSE("-v, --verbose", "", "SBATCH_DEBUG", "", "List the options that count, wherever they came from"),
    QUIET("-Q, --quiet", "", "", "", "Print only errors"),
    HELP("-h, --help, --usage", "", "", "", "Print this help"),
    VERSION("-V, --version", "", "", "", "Print the version");

    @SuppressWarnings("ImmutableEnumChecker") // A flag's list of names cannot be changed.
    private final Flag flag;

    private final String field;
    private final @Nullable String sbatchVariable;
    private final @Nullable String srunVariable;

    JobOption(String usage, String field, @Nullable String sbatchVariable, @Nullable String srunVariable, String help) {
        flag = Flag.of(usage, help);
        this.field = field;
        this.sbatchVariable = sbatchVariable;
        this.srunVariable = srunVariable;
    }

    public Flag flag() {
        return flag;
    }

    /** The name of the field that it sets; empty for an option that only steers the command. */
    public String field() {
        return field;
    }

    @Nullable
    String sbatchVariable() {
        return sbatchVariable;
    }

    @Nullable
    String srunVariable() {
        return srunVariable;
    }
}
