package io.karve.node.dialects;

import io.karve.core.hardware.Share;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.Launch;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The description of each dialect other than Slurm's. */
public final class JobDescriptions {
    private static final Map<Dialect, JobDescription> ALL = new EnumMap<>(Dialect.class);

    static {
        ALL.put(Dialect.PBS, new PbsDescription());
        ALL.put(Dialect.SGE, new SgeDescription());
        ALL.put(Dialect.LSF, new LsfDescription());
    }

    private JobDescriptions() {}

    public static Optional<JobDescription> of(Launch launch) {
        return Optional.ofNullable(ALL.get(launch.dialect()));
    }

    /** The user's variables with the job's own, and without those of a job from which this one was submitted. */
    public static Environment applyTo(Environment users, Launch launch, Share share) {
        Environment fresh = users;
        for (var entry : ALL.entrySet()) {
            JobDescription outer = entry.getValue();
            if (users.get(outer.telltale()).isPresent()) {
                boolean isForeign = entry.getKey() != launch.dialect();
                fresh = fresh.without(
                        name -> outer.describesAJob(name) || (isForeign && outer.describesASubmission(name)));
            }
        }
        Optional<JobDescription> own = of(launch);
        return own.isEmpty()
                ? fresh
                : Environment.of(own.get().fallbacks(launch))
                        .with(fresh)
                        .with(Environment.of(own.get().variables(launch, share)));
    }
}
