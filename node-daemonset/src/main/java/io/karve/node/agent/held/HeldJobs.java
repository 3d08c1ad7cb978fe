package io.karve.node.agent.held;

import io.karve.core.job.Attempt;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.link.CallException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The attempts on this node, as the node's loop publishes them for steps. One stays until its end is forgotten. */
public final class HeldJobs {
    /** Absent while there is no keeper, when an attempt that is not here may yet exist. */
    private volatile @Nullable Map<Attempt, HeldJob> jobs;

    public HeldJob get(Attempt attempt) {
        HeldJob job = known().get(attempt);
        if (job == null) {
            throw notHere(attempt.job());
        }
        return job;
    }

    public Optional<HeldJob> find(Attempt attempt) {
        return Optional.ofNullable(jobs).map(known -> known.get(attempt));
    }

    public boolean holds(JobId id) {
        return known().keySet().stream().anyMatch(attempt -> attempt.job().equals(id));
    }

    public HeldJob latest(JobId id) {
        return known().values().stream()
                .filter(job -> job.id().equals(id))
                .max(Comparator.comparingInt(job -> job.launch().attempt().number()))
                .orElseThrow(() -> notHere(id));
    }

    /** The map is a concurrent one, which the loop goes on changing. */
    public void publish(@Nullable Map<Attempt, HeldJob> live) {
        jobs = live;
    }

    private Map<Attempt, HeldJob> known() {
        Map<Attempt, HeldJob> now = jobs;
        if (now == null) {
            throw new CallException(CallException.Kind.UNAVAILABLE, "this node's keeper is starting; try again");
        }
        return now;
    }

    private static CallException notHere(JobId id) {
        return new CallException(CallException.Kind.NOT_FOUND, "job " + id + " is not running on this node");
    }
}
