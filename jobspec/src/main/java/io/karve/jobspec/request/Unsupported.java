package io.karve.jobspec.request;

import io.karve.jobspec.flags.Flag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The options of Slurm's sbatch and srun that Karve refuses, each with its reason. */
final class Unsupported {

    static final String ONLY_FOR_JOBS = "it is about a whole job; give it to sbatch";

    static final String ONLY_FOR_SCRIPTS = "it is about a batch script; give it to sbatch";

    private static final String LEAVE_OUT = "Karve has nothing like it; leave it out";

    /** Reasons, each followed by the flags that it is for. */
    private static final String[][] OF_BOTH = {
        {"ask for GPUs with --gpus, --gpus-per-node or --gpus-per-task", "--gpus-per-socket=X", "--tres-per-task=X"},
        {"ask for CPUs with --cpus-per-task", "--mincpus=X"},
        {"Karve has no such site policy; leave it out", "--wckey=X", "--priority=X", "--mcs-label=X"},
        {
            "Karve chooses the cores and GPUs, and keeps them close together; leave it out",
            "--mem-bind=X",
            "--tres-bind=X",
            "--gres-flags=X",
            "-B, --extra-node-info=X",
            "--sockets-per-node=X",
            "--cores-per-socket=X",
            "--ntasks-per-socket=X",
            "-S, --core-spec=X",
            "--thread-spec=X",
            "--contiguous",
            "--spread-job",
            "--use-min-nodes",
            "--segment=X"
        },
        {"jobs share nodes, and never a core; leave it out", "-s, --oversubscribe", "-O, --overcommit"},
        {"not in this place; give it first on the command line", "--context=X", "--kubeconfig=X", "--namespace=X"},
        {"name the nodes with --nodelist", "-F, --nodefile=X"},
        {"require features with --constraint", "--prefer=X"},
        {"a job always runs as the user who submits it", "--uid=X", "--gid=X"},
        {"a job gets the submitter's umask and stack limit, and the site's other limits", "--propagate[=X]"},
        {
            "there is one cluster; pick another with a kubeconfig's context",
            "-M, --clusters, --cluster=X",
            "--cluster-constraint=X"
        },
        {
            LEAVE_OUT,
            "--acctg-freq=X",
            "--bb=X",
            "--bbf=X",
            "--container=X",
            "--container-id=X",
            "--cpu-freq=X",
            "--gpu-freq=X",
            "--delay-boot=X",
            "--extra=X",
            "--network=X",
            "-k, --no-kill[=X]",
            "--oom-kill-step[=X]",
            "--power=X",
            "--profile=X",
            "--reboot",
            "--resv-ports[=X]",
            "--stepmgr",
            "--tmp=X",
            "-v, --verbose",
            "--x11[=X]"
        },
    };

    private static final String[][] OF_SBATCH = {
        {"name the variables with --export", "--export-file=X"},
        {LEAVE_OUT, "--batch=X"},
    };

    private static final String[][] OF_SRUN = {
        {
            LEAVE_OUT,
            "--accel-bind=X",
            "--bcast[=X]",
            "--bcast-exclude=X",
            "--compress[=X]",
            "-X, --disable-status",
            "--epilog=X",
            "--het-group=X",
            "--msg-timeout=X",
            "-Z, --no-allocate",
            "-E, --preserve-env",
            "--prolog=X",
            "--quit-on-interrupt",
            "--send-libs[=X]",
            "--slurmd-debug=X",
            "--task-epilog=X",
            "--task-prolog=X",
            "-T, --threads=X"
        },
    };

    private static final String[][] OF_SALLOC = {
        {LEAVE_OUT, "--bell", "--no-bell"},
    };

    /** The variables that would ask sbatch for a refused option. */
    static final Map<String, String> SBATCH_VARIABLES =
            Map.of("--clusters", "SBATCH_CLUSTERS", "--wckey", "SBATCH_WCKEY");

    private Unsupported() {}

    static List<Flag> bySbatch() {
        return flags(OF_BOTH, OF_SBATCH);
    }

    static List<Flag> bySalloc() {
        return flags(OF_BOTH, OF_SALLOC);
    }

    static List<Flag> bySrun() {
        return flags(OF_BOTH, OF_SRUN);
    }

    private static List<Flag> flags(String[][]... tables) {
        var flags = new ArrayList<Flag>();
        for (String[][] table : tables) {
            for (String[] row : table) {
                for (int i = 1; i < row.length; i++) {
                    flags.add(Flag.refused(row[i], row[0]));
                }
            }
        }
        return flags;
    }
}
