package io.karve.bench;

import java.util.Locale;

/** A row of the benchmark. The script {@code measure} takes its samples. */
enum Measure {
    START("sbatch to first instruction", 20),
    GAP("end of a job to next start", 20),
    LINK("a link in an afterok chain", 20),
    ARRAY("a task in an array of 2,000", 1),
    STEP("srun true as a step", 20),
    MPICH("8 ranks on 4 nodes, MPICH", 5),
    OPENMPI("8 ranks on 4 nodes, Open MPI", 5),
    SBATCH("sbatch of one job", 20),
    SBATCH_MILLION("sbatch of a million tasks", 20),
    SQUEUE("squeue with one job", 20),
    SQUEUE_MILLION("squeue with a million tasks", 20),
    SINFO("sinfo", 20),
    KUBECTL("kubectl get", 5),
    KUBE_SBATCH("sbatch through a kubeconfig", 5),
    KUBE_SQUEUE("squeue through a kubeconfig", 5),
    KUBE_SINFO("sinfo through a kubeconfig", 5),
    PLUGIN_SBATCH("kubectl karve sbatch", 5),
    PLUGIN_SQUEUE("kubectl karve squeue", 5),
    PLUGIN_SINFO("kubectl karve sinfo", 5),
    SQUEUE_QUEUE("squeue with 10,000 waiting jobs", 60),
    SCANCEL_QUEUE("scancel of 10,000 waiting jobs", 1);

    private final String title;
    private final int samplesPerRound;

    Measure(String title, int samplesPerRound) {
        this.title = title;
        this.samplesPerRound = samplesPerRound;
    }

    String title() {
        return title;
    }

    int samplesPerRound() {
        return samplesPerRound;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The queue takes minutes to fill, so these come last, once, and share it. */
    boolean needsLongQueue() {
        return this == SQUEUE_QUEUE || this == SCANCEL_QUEUE;
    }

    /** The million-task rows are read against Karve's own with one job, and the kubeconfig's against kubectl's. */
    boolean hasPeer() {
        return !word().matches(".*-million|kube.*|plugin-.*");
    }
}
