package io.karve.cli.install;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Slurm's commands that Karve does not have. They are linked too, so that none reaches a Slurm further down the PATH. */
public enum Lacking {
    SCRUN("run the container in a job, with apptainer"),
    SGATHER("copy from each node with srun --ntasks-per-node=1 cp"),
    SH5UTIL("see what a job used with sstat, seff or jobinfo"),
    SJOBEXITMOD("a job's record cannot be changed; read it with sacct"),
    SJSTAT("use sinfo and squeue"),
    STRIGGER("use --mail-type, --dependency or the Cluster's completion hook for jobs, and the metrics for nodes");

    private final String instead;

    Lacking(String instead) {
        this.instead = instead;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<String> refusalOf(String name) {
        return Stream.of(values())
                .filter(command -> command.word().equals(name))
                .findFirst()
                .map(command -> "Karve does not have this Slurm command; " + command.instead);
    }
}
