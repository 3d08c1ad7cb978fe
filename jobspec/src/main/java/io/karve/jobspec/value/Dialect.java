package io.karve.jobspec.value;

import java.util.Locale;

/** The scheduler that a job was written for. It says which directives are read, and which variables the job gets. */
public enum Dialect {
    SLURM("SBATCH"),
    PBS("PBS"),
    LSF("BSUB"),
    SGE("$");

    private final String mark;

    Dialect(String mark) {
        this.mark = mark;
    }

    public static Dialect parse(String text) {
        for (Dialect dialect : values()) {
            if (dialect.toString().equals(text)) {
                return dialect;
            }
        }
        throw new InvalidInputException("expected slurm, pbs, lsf or sge");
    }

    /** What follows the # of a directive. */
    public String mark() {
        return mark;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
