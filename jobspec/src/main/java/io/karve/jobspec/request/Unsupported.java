package io.karve.jobspec.request;

import io.karve.jobspec.flags.Flag;
import java.util.List;
import java.util.stream.Stream;

/** The options of Slurm's sbatch, srun and salloc that Karve refuses, each with its reason. */
final class Unsupported {

    static final String ONLY_FOR_JOBS = "it is about a whole job; give it to sbatch";

    static final String ONLY_FOR_SCRIPTS = "it is about a batch script; give it to sbatch";

    /** Reasons, each followed by the flags that it is for. */
    private static final String[][] OF_ALL = {
        {"GPUs are not counted by socket; use --gpus, --gpus-per-node or --gpus-per-task", "--gpus-per-socket=X"},
        {"priority comes from the site's factors; move a job with --nice or --qos", "--priority=X"},
        {"jobs have no security labels; --exclusive keeps others off a job's nodes", "--mcs-label=X"},
        {
            "a Node's reserved.cores sets cores aside for the system, not a job; leave it out",
            "-S, --core-spec=X",
            "--thread-spec=X"
        },
        {
            "nodes are chosen by switch, not by number or block; use --switches",
            "--contiguous",
            "--segment=X",
            "--consolidate-segments",
            "--spread-segments"
        },
        {"not in this place; give it first on the command line", "--context=X", "--kubeconfig=X", "--namespace=X"},
        {"a job always runs as the user who submits it, with all of that user's groups", "--uid=X", "--gid=X"},
        {"clusters have no features; name them with --clusters", "--cluster-constraint=X"},
        {
            "the site decides how often use is sampled, and no profile is kept; see sstat and sacct",
            "--acctg-freq=X",
            "--profile=X"
        },
        {"there are no burst buffers; stage files in the script, or with sbcast", "--bb=X", "--bbf=X"},
        {"OCI bundles are not run; name an image with --container-image", "--container=X", "--container-id=X"},
        {
            "an image is read-only and its container goes with the job; write to a mount or to TMPDIR",
            "--container-writable",
            "--container-save=X"
        },
        {"give the image to the job, whose steps then share one container on each node", "--container-name=X"},
        {"a job is its own user in a container too", "--container-remap-root"},
        {
            "an image's entrypoint is not run; name it as the command",
            "--container-entrypoint",
            "--container-entrypoint-log"
        },
        {"Karve sets no frequency or power cap; leave it out", "--cpu-freq=X", "--gpu-freq=X", "--power=X"},
        {"a job cannot have nodes rebooted; an admin can, with scontrol reboot", "--reboot", "--delay-boot=X"},
        {"record text with --comment, and choose nodes with --constraint", "--extra=X"},
        {"Karve does not configure the interconnect; set the MPI library's variables", "--network=X"},
        {"Karve hands out no ports; MPI libraries choose their own", "--resv-ports[=X]"},
        {"a task that runs out of memory fails; use srun --kill-on-bad-exit to end its step", "--oom-kill-step[=X]"},
        {"a job's first node always manages its steps; leave it out", "--stepmgr"},
        {"there are no hierarchical resources; use --licenses or --gres", "--resources=X"},
        {"displays are not forwarded; use ssh -X to the job's node", "--x11[=X]"},
    };

    private static final String[][] OF_SBATCH = {
        {"the script runs on the job's first node; give all nodes the features with --constraint", "--batch=X"},
    };

    private static final String[][] OF_SRUN = {
        {"bind tasks to GPUs with --gpu-bind", "--accel-bind=X"},
        {
            "copy the program with sbcast, and then run the copy",
            "--bcast[=X]",
            "--bcast-exclude=X",
            "--compress[=X]",
            "--send-libs[=X]"
        },
        {
            "srun reconnects by itself, and --treewidth says how many nodes it speaks to",
            "--msg-timeout=X",
            "-T, --threads=X"
        },
        {"tasks run only within a job", "-Z, --no-allocate"},
        {"nodes log to their agent's pod and their keeper's file, not to srun", "--slurmd-debug=X"},
        {"a step ends with its tasks; make each task wait for its children", "--wait-for-children"},
    };

    private Unsupported() {}

    static List<Flag> bySbatch() {
        return Stream.concat(flags(OF_ALL), flags(OF_SBATCH)).toList();
    }

    static List<Flag> bySalloc() {
        return flags(OF_ALL).toList();
    }

    static List<Flag> bySrun() {
        return Stream.concat(flags(OF_ALL), flags(OF_SRUN)).toList();
    }

    private static Stream<Flag> flags(String[][] table) {
        return Stream.of(table).flatMap(row -> Stream.of(row).skip(1).map(usage -> Flag.refused(usage, row[0])));
    }
}
