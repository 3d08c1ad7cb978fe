package io.karve.jobspec.request;

import java.util.LinkedHashMap;
import java.util.Map;

/** The variables that the table of options has no column for: second names, and those of refused options. Each maps to its flag. */
final class FurtherVariables {
    /** Each command has these under its own prefix. */
    private static final String OF_JOBS = """
            SBATCH_HINT=--hint SLURM_CLUSTERS=--clusters SBATCH_ACCTG_FREQ=--acctg-freq SBATCH_BATCH=--batch
            SBATCH_BURST_BUFFER=--bb SBATCH_CLUSTER_CONSTRAINT=--cluster-constraint SBATCH_CONTAINER=--container
            SBATCH_CONTAINER_ID=--container-id SBATCH_CORE_SPEC=--core-spec SBATCH_CPU_FREQ_REQ=--cpu-freq
            SBATCH_DELAY_BOOT=--delay-boot SBATCH_GPU_FREQ=--gpu-freq SBATCH_GPUS_PER_SOCKET=--gpus-per-socket
            SBATCH_NETWORK=--network SBATCH_POWER=--power SBATCH_PROFILE=--profile SBATCH_THREAD_SPEC=--thread-spec
            SBATCH_SEGMENT_SIZE=--segment SBATCH_OOM_KILL_STEP=--oom-kill-step
            """;

    private static final String OF_STEPS = """
            SRUN_EXPORT_ENV=--export SLURM_REMOTE_CWD=--chdir SLURM_STDINMODE=--input SLURM_STDOUTMODE=--output
            SLURM_STDERRMODE=--error SLURM_SRUN_MULTI=--multi-prog SLURM_BCAST=--bcast SLURM_BCAST_EXCLUDE=--bcast-exclude
            SLURM_COMPRESS=--compress SLURM_SEND_LIBS=--send-libs SLURM_RESV_PORTS=--resv-ports SLURM_THREADS=--threads
            SLURMD_DEBUG=--slurmd-debug SRUN_CONTAINER=--container SLURM_CPU_FREQ_REQ=--cpu-freq SLURM_GPU_FREQ=--gpu-freq
            """;

    /** Inside a job these describe it, and a step takes what they say from the job itself. */
    private static final String OF_SRUN_OUTSIDE_JOBS = """
            SLURM_NNODES=--nodes SLURM_NTASKS_PER_CORE=--ntasks-per-core SLURM_NTASKS_PER_SOCKET=--ntasks-per-socket
            SLURM_NPROCS=--ntasks SLURM_NTASKS=--ntasks SLURM_JOB_NUM_NODES=--nodes
            SLURM_NTASKS_PER_NODE=--ntasks-per-node SLURM_DEPENDENCY=--dependency
            SLURM_NSOCKETS_PER_NODE=--sockets-per-node SLURM_NCORES_PER_SOCKET=--cores-per-socket
            """;

    private FurtherVariables() {}

    static Map<String, String> ofSbatch() {
        return read(OF_JOBS, AllocationOptions.OF_SBATCH);
    }

    static Map<String, String> ofSalloc() {
        return read(OF_JOBS, AllocationOptions.OF_SALLOC);
    }

    static Map<String, String> ofSrun() {
        return read(OF_JOBS + OF_STEPS + OF_SRUN_OUTSIDE_JOBS, AllocationOptions.OF_SRUN);
    }

    static Map<String, String> ofStep() {
        return read(OF_STEPS + "SLURM_STEP_GRES=--gres", AllocationOptions.OF_SRUN);
    }

    private static Map<String, String> read(String table, String prefix) {
        var flags = new LinkedHashMap<String, String>();
        for (String pair : table.strip().replace('\n', ' ').split(" ", -1)) {
            int equals = pair.indexOf('=');
            flags.put(AllocationOptions.renamed(pair.substring(0, equals), prefix), pair.substring(equals + 1));
        }
        return flags;
    }
}
