package io.karve.protocol.gateway;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt of a job as accounting has it, with the script as the step "batch" before the numbered ones. */
public record JobRecord(JobView job, Usage usage, List<Step> steps) {
    public JobRecord(JobView job, List<Step> steps) {
        this(job, Usage.UNKNOWN, steps);
    }

    public record Step(
            String id,
            String name,
            Phase phase,
            List<String> nodes,
            int tasks,
            int cpus,
            Instant started,
            @Nullable Instant ended,
            @Nullable Exit exit,
            Usage usage) {
        public Step having(Usage used) {
            return new Step(id, name, phase, nodes, tasks, cpus, started, ended, exit, used);
        }

        public Step during(Instant from, @Nullable Instant until) {
            return new Step(id, name, phase, nodes, tasks, cpus, from, until, exit, usage);
        }
    }
}
