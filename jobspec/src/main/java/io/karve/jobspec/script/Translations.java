package io.karve.jobspec.script;

import io.karve.jobspec.lsf.LsfTranslation;
import io.karve.jobspec.lsf.Surroundings;
import io.karve.jobspec.pbs.PbsTranslation;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.sge.SgeTranslation;
import io.karve.jobspec.value.Dialect;

/** The table of each dialect. Each is loaded only when it is asked for. */
public final class Translations {
    private Translations() {}

    public static Translation of(Dialect dialect) {
        return switch (dialect) {
            case SLURM -> new SlurmTranslation();

            case PBS -> new PbsTranslation();

            case LSF -> new LsfTranslation(Surroundings.OF_APPLIED_JOB);

            case SGE -> new SgeTranslation();
        };
    }
}
