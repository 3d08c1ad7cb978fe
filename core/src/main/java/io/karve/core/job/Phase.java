package io.karve.core.job;

/** Where a job stands. The constants are Slurm's state names. */
public enum Phase {
    PENDING("Pending", "PD"),
    RUNNING("Running", "R"),
    /** Its script has ended or is being stopped, and some node is not yet clear of it. */
    COMPLETING("Completing", "CG"),
    COMPLETED("Completed", "CD"),
    FAILED("Failed", "F"),
    CANCELLED("Cancelled", "CA"),
    TIMEOUT("Timeout", "TO"),
    OUT_OF_MEMORY("OutOfMemory", "OOM"),
    NODE_FAIL("NodeFail", "NF"),
    /** Only of a past attempt in the accounting records: the job itself is pending again. */
    REQUEUED("Requeued", "RQ");

    private final String resourceName;
    private final String code;

    Phase(String resourceName, String code) {
        this.resourceName = resourceName;
        this.code = code;
    }

    /** As in a Job's {@code status.phase}. */
    public String resourceName() {
        return resourceName;
    }

    /** As in squeue's ST column. */
    public String code() {
        return code;
    }

    public boolean isFinal() {
        return this != PENDING && this != RUNNING && this != COMPLETING;
    }
}
