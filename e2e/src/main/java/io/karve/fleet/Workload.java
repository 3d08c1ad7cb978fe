package io.karve.fleet;

import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.ProcessLimits;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;

/** What a hundred users submit to a fleet: a running job on each node, and a queue that cannot start beside those. */
public record Workload(Fleet fleet) {
    private static final int USERS = 100;
    private static final int ENVIRONMENT_BYTES = 10 << 10;

    /** What the running jobs leave of each node, and too few for any that waits. */
    private static final int SPARE_CORES = 4;

    private static final List<String> PACKAGES = List.of(
            "gcc",
            "openmpi",
            "hdf5",
            "netcdf-c",
            "fftw",
            "openblas",
            "python",
            "cuda",
            "cmake",
            "boost",
            "ucx",
            "hwloc",
            "zlib",
            "libfabric",
            "pmix",
            "petsc",
            "metis",
            "gsl",
            "sqlite",
            "curl");
    private static final Bytes SCRIPT = Bytes.of("""
            #!/bin/bash
            set -euo pipefail
            module load gcc openmpi hdf5 python
            export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
            mkdir -p "results/$SLURM_JOB_NAME" && cd "results/$SLURM_JOB_NAME"
            srun ../../bin/solver --input "../../cases/$SLURM_JOB_NAME.toml" --checkpoint-every 3600
            python ../../bin/summarise.py --output summary.h5 ./*.h5
            """);

    /** Adds what is missing, so that a lab which is reopened is not filled again. */
    public void fill(int waiting) throws IOException, InterruptedException {
        Fleet.inParallel(count(Phase.RUNNING) + 1, fleet.size(), i -> {
            String cores = Integer.toString(SimulatedAgent.CORES - SPARE_CORES);
            fleet.awaitStart(submit(i, Map.of("cpusPerTask", cores, "timeLimit", "7-00:00:00")));
        });
        Fleet.inParallel(count(Phase.PENDING) + 1, waiting, i -> {
            var random = new SplittableRandom(i);
            int nodes = Math.min(fleet.size(), random.nextBoolean() ? 1 : 1 << random.nextInt(6));
            submit(
                    i,
                    Map.of(
                            "name",
                            "case-" + i,
                            "nodes",
                            Integer.toString(nodes),
                            "cpusPerTask",
                            Integer.toString((2 * SPARE_CORES) << random.nextInt(4)),
                            "timeLimit",
                            (1 + random.nextInt(48)) + ":00:00"));
        });
    }

    public int count(Phase phase) {
        var filter = JobFilter.ALL.inPhases(List.of(phase));
        return fleet.call(user(0), new GatewayCall.ListJobs(filter, false))
                .jobs()
                .size();
    }

    /** From its submission to the order to start its script, for a job on a spare core of that many nodes. */
    public Duration launch(int nodes) {
        long began = System.nanoTime();
        JobId job = submit(0, Map.of("nodes", Integer.toString(nodes), "exclude", "n1", "timeLimit", "10:00"));
        fleet.awaitStart(job);
        Duration took = Duration.ofNanos(System.nanoTime() - began);
        fleet.call(
                user(0),
                new GatewayCall.ChangeJobs(newKey(), JobFilter.of(List.of(job)), GatewayCall.JobChange.CANCEL));
        fleet.call(user(0), new GatewayCall.AwaitJob(job));
        return took;
    }

    private JobId submit(int number, Map<String, String> options) {
        Owner user = user(number);
        var batch = new Batch(SCRIPT, List.of(), environment(number), false, ProcessLimits.DEFAULT);
        var submission = new Submission(options, batch, "login1", "/home/" + user.name() + "/project");
        return fleet.call(user, new GatewayCall.Submit(newKey(), submission)).id();
    }

    private static Owner user(int number) {
        return new Owner("user" + number % USERS, 5000 + number % USERS, 100, "users");
    }

    private static String newKey() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    /** Like one that modules have built: search paths of folders with hashes in their names, and a token or two. */
    private static Environment environment(int seed) {
        var random = new SplittableRandom(seed);
        var variables = new TreeMap<String, String>();
        for (int i = 0; Environment.of(variables).toBytes().length < ENVIRONMENT_BYTES; i++) {
            String name = PACKAGES.get(i % PACKAGES.size());
            var bytes = new byte[24];
            random.nextBytes(bytes);
            String folder = "/sw/%s-%d.%d-%s"
                    .formatted(
                            name,
                            random.nextInt(20),
                            random.nextInt(10),
                            Base64.getUrlEncoder().encodeToString(bytes));
            variables.put(name.toUpperCase(Locale.ROOT).replace('-', '_') + "_ROOT_" + i, folder);
            variables.merge("PATH", folder + "/bin", (a, b) -> a + ":" + b);
            variables.merge("LD_LIBRARY_PATH", folder + "/lib", (a, b) -> a + ":" + b);
        }
        return Environment.of(variables);
    }
}
