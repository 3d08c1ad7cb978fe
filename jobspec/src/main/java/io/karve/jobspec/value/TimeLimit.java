package io.karve.jobspec.value;

/** How long a job may run, to the second. Zero is unlimited, as in Slurm. */
public record TimeLimit(long seconds) {
    public static final TimeLimit UNLIMITED = new TimeLimit(0);

    public boolean isUnlimited() {
        return seconds == 0;
    }
}
