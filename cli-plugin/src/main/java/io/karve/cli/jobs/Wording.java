package io.karve.cli.jobs;

/** Slurm's commands spell the same fact in different ways. */
public enum Wording {
    SQUEUE("(null)", "N/A"),
    SCONTROL("(null)", "Unknown"),
    SACCT("", "Unknown");

    private final String absent;
    private final String unknownTime;

    Wording(String absent, String unknownTime) {
        this.absent = absent;
        this.unknownTime = unknownTime;
    }

    String absent() {
        return absent;
    }

    String unknownTime() {
        return unknownTime;
    }
}
