package io.karve.core.job;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that must outlive the operator of a job. Every part has to come back from the store as it was written.
 *
 * @param attempt the number of its latest placement; 0 before the first
 * @param restarts how often it went back to the queue after it had run or ended
 * @param start absent while it waits, and if it ended without a placement
 * @param outcome only while COMPLETING: the phase that this attempt is being stopped for
 * @param cancelledBy a uid
 * @param requeueKey the key of the last command that requeued it, or empty
 */
public record JobStatus(
        Phase phase,
        Why why,
        Hold hold,
        int attempt,
        int restarts,
        @Nullable Start start,
        @Nullable Phase outcome,
        @Nullable Instant ended,
        @Nullable Exit exit,
        @Nullable Long cancelledBy,
        String requeueKey) {

    public static JobStatus submitted(Hold hold) {
        return new JobStatus(Phase.PENDING, Why.NONE, hold, 0, 0, null, null, null, null, null, "");
    }

    public JobStatus started(Start given) {
        return new JobStatus(
                Phase.RUNNING, Why.NONE, hold, attempt + 1, restarts, given, null, null, null, null, requeueKey);
    }

    public JobStatus stopping(Phase towards, Why cause) {
        return new JobStatus(
                Phase.COMPLETING, cause, hold, attempt, restarts, start, towards, null, null, cancelledBy, requeueKey);
    }

    public JobStatus finished(Phase last, Why cause, Instant at, @Nullable Exit scriptExit) {
        return new JobStatus(
                last, cause, hold, attempt, restarts, start, null, at, scriptExit, cancelledBy, requeueKey);
    }

    /** Back in the queue after a placement of which nothing ran. */
    public JobStatus unplaced() {
        return new JobStatus(
                Phase.PENDING, Why.NONE, hold, attempt, restarts, null, null, null, null, null, requeueKey);
    }

    public JobStatus requeued() {
        return new JobStatus(
                Phase.PENDING, Why.NONE, hold, attempt, restarts + 1, null, null, null, null, null, requeueKey);
    }

    public JobStatus shownAs(Phase shown, Why cause) {
        return new JobStatus(
                shown, cause, hold, attempt, restarts, start, outcome, ended, exit, cancelledBy, requeueKey);
    }

    public JobStatus withHold(Hold changed) {
        return new JobStatus(
                phase, why, changed, attempt, restarts, start, outcome, ended, exit, cancelledBy, requeueKey);
    }

    public JobStatus withCanceller(@Nullable Long uid) {
        return new JobStatus(phase, why, hold, attempt, restarts, start, outcome, ended, exit, uid, requeueKey);
    }

    public JobStatus withRequeueKey(String key) {
        return new JobStatus(phase, why, hold, attempt, restarts, start, outcome, ended, exit, cancelledBy, key);
    }
}
