package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.job.Job;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Something other than room that can keep a waiting job from starting. A job that is held back takes no new reservation of
 * nodes. Jobs of one shape, owner, account and QOS must get the same answer, since a pass asks only the first.
 */
public interface Restraint {
    /** Why the job may not start now, even at its least size. */
    Optional<Why> against(Job job, Demand demand, Instant now);

    /** Why the job could not start however many others ended, for which a command is refused. */
    default Optional<Why> refusal(Job job, Demand demand, Instant now) {
        return against(job, demand, now).filter(why -> why.reason().isRefusal());
    }

    /** A job that asks for no time gets no more than it may have, and is not refused for a default. */
    default Job timed(Job job) {
        return job;
    }

    /** Why a job that may start may not have these claims, which can be more than its least size, behind those so far. */
    default Optional<Why> against(Job job, Demand demand, List<Claim> claims, Instant now) {
        return Optional.empty();
    }

    /** From when the running jobs leave it these claims, in a plan's time: 0 if they do now, and it may be never. */
    default long allowsFrom(Job job, Demand demand, List<Claim> claims) {
        return 0;
    }

    /** Whether it is held back only for want of facts that a new operator is still gathering. */
    default boolean awaitsFacts(Job job, Demand demand) {
        return false;
    }

    /** The job has a reserved start. For the rest of the pass, what it will then count for is kept for it. */
    default void reserve(Job job, Demand demand, List<Claim> claims, long start) {}

    /** The job is held back. For the rest of the pass, no job behind it may make it wait longer for that. */
    default void keepPlace(Job job, Demand demand) {}

    /** The job is to start with these claims once others have made way. What it will count for is kept for it. */
    default void expect(Job job, Demand demand, List<Claim> claims) {}

    /** Comes before each pass, and drops all that is kept for any job. */
    default void expectNone() {}

    /** Within the pass, before the next job is asked about. */
    void started(Job job, Start start);

    /** Grows whenever a job that was held back may no longer be, which brings on a pass. */
    long easings();
}
