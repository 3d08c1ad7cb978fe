package io.karve.bench;

import java.util.Locale;

/** A row of the benchmark. The script {@code measure} takes its samples. */
enum Measure {
    START("sbatch to first instruction", Load.LIGHT, 20, 10),
    GAP("end of a job to next start", Load.LIGHT, 20, 2),
    LINK("a link in an afterok chain", Load.LIGHT, 20, 2),
    STEP("srun true as a step", Load.LIGHT, 20, 2),
    MPICH("8 ranks on 4 nodes, MPICH", Load.LIGHT, 5, 0),
    OPENMPI("8 ranks on 4 nodes, Open MPI", Load.LIGHT, 5, 0),
    SBATCH("sbatch of one job", Load.LIGHT, 20, 1 / 3.0),
    SBATCH_MILLION("sbatch of a million tasks", Load.LIGHT, 20, 0),
    SQUEUE("squeue with one job", Load.LIGHT, 20, 1 / 3.0),
    SQUEUE_MILLION("squeue with a million tasks", Load.LIGHT, 20, 0),
    SINFO("sinfo", Load.LIGHT, 20, 1 / 3.0),
    KUBECTL("kubectl get", Load.LIGHT, 5, 0),
    KUBE_SBATCH("sbatch through a kubeconfig", Load.LIGHT, 5, 1 / 5.0),
    KUBE_SQUEUE("squeue through a kubeconfig", Load.LIGHT, 5, 1 / 5.0),
    KUBE_SINFO("sinfo through a kubeconfig", Load.LIGHT, 5, 1 / 5.0),
    PLUGIN_SBATCH("kubectl karve sbatch", Load.LIGHT, 5, 1 / 5.0),
    PLUGIN_SQUEUE("kubectl karve squeue", Load.LIGHT, 5, 1 / 5.0),
    PLUGIN_SINFO("kubectl karve sinfo", Load.LIGHT, 5, 1 / 5.0),
    LOOP("a job in a loop of 500 sbatch", Load.MANY_JOBS, 1, 1),
    ARRAY("a task in an array of 5,000", Load.MANY_JOBS, 1, 3),
    SQUEUE_QUEUE("squeue with 10,000 waiting jobs", Load.LONG_QUEUE, 60, 2),
    SCANCEL_QUEUE("scancel of 10,000 waiting jobs", Load.LONG_QUEUE, 1, 2);

    /** Each has schedulers of its own, since both are slowed for minutes by the jobs that they remember. */
    enum Load {
        LIGHT(3),
        MANY_JOBS(3),
        /** It takes minutes to fill, and its rows share it. */
        LONG_QUEUE(1);

        final int rounds;

        Load(int rounds) {
            this.rounds = rounds;
        }
    }

    final String title;
    final Load load;
    final int samplesPerRound;

    /** How many times as fast as its peer Karve is meant to be, or 0. */
    final double goal;

    Measure(String title, Load load, int samplesPerRound, double goal) {
        this.title = title;
        this.load = load;
        this.samplesPerRound = samplesPerRound;
        this.goal = goal;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean isReadAgainstKubectl() {
        return word().matches("(kube|plugin)-.*");
    }

    /** The million-task rows are read against Karve's own with one job. */
    boolean runsOnSlurm() {
        return !word().endsWith("-million") && this != KUBECTL && !isReadAgainstKubectl();
    }
}
