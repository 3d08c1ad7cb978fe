package io.karve.core.job;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that must outlive the operator of a job. Every part has to come back from the store as it was written.
 *
 * @param attempt the number of its latest placement; 0 before the first
 * @param restarts how often it went back to the queue after it had run or ended
 * @param start absent while it waits, and if it ended without a placement
 * @param outcome only while COMPLETING: the phase that this attempt is being stopped for
 * @param cancelledBy a uid
 * @param requeueKey the key of the last command that requeued or updated it, or empty
 * @param changes what commands have changed of its request, by field; an empty text unsets one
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
        String requeueKey,
        Map<String, String> changes) {

    public static JobStatus submitted(Hold hold) {
        return new JobStatus(Phase.PENDING, Why.NONE, hold, 0, 0, null, null, null, null, null, "", Map.of());
    }

    public JobStatus started(Start given) {
        return new JobStatus(
                Phase.RUNNING,
                Why.NONE,
                hold,
                attempt + 1,
                restarts,
                given,
                null,
                null,
                null,
                null,
                requeueKey,
                changes);
    }

    public JobStatus stopping(Phase towards, Why cause) {
        return new JobStatus(
                Phase.COMPLETING,
                cause,
                hold,
                attempt,
                restarts,
                start,
                towards,
                null,
                null,
                cancelledBy,
                requeueKey,
                changes);
    }

    public JobStatus finished(Phase last, Why cause, Instant at, @Nullable Exit scriptExit) {
        return new JobStatus(
                last,
                cause,
                hold,
                attempt,
                restarts,
                resumed(at),
                null,
                at,
                scriptExit,
                cancelledBy,
                requeueKey,
                changes);
    }

    /** Back in the queue after a placement of which nothing ran. */
    public JobStatus unplaced() {
        return new JobStatus(
                Phase.PENDING, Why.NONE, hold, attempt, restarts, null, null, null, null, null, requeueKey, changes);
    }

    public JobStatus requeued() {
        return new JobStatus(
                Phase.PENDING,
                Why.NONE,
                hold,
                attempt,
                restarts + 1,
                null,
                null,
                null,
                null,
                null,
                requeueKey,
                changes);
    }

    /** Whether the other is of a later run, or is the end of this one. */
    public boolean isBehind(JobStatus other) {
        return other.restarts > restarts || (other.restarts == restarts && other.phase.isFinal() && !phase.isFinal());
    }

    /** With the outcome of runs that the store has forgotten. Each of those had a placement, whose number is not given again. */
    public JobStatus overtakenBy(JobStatus later, Instant now) {
        return new JobStatus(
                later.phase,
                later.why,
                hold,
                Math.max(later.attempt, attempt + later.restarts - restarts),
                later.restarts,
                later.phase.isFinal() && later.restarts == restarts && later.attempt <= attempt ? start : null,
                null,
                later.ended == null && later.phase.isFinal() ? now : later.ended,
                later.exit,
                later.cancelledBy,
                requeueKey,
                changes);
    }

    public JobStatus shownAs(Phase shown, Why cause) {
        return new JobStatus(
                shown, cause, hold, attempt, restarts, start, outcome, ended, exit, cancelledBy, requeueKey, changes);
    }

    public JobStatus withHold(Hold changed) {
        return new JobStatus(
                phase, why, changed, attempt, restarts, start, outcome, ended, exit, cancelledBy, requeueKey, changes);
    }

    public JobStatus withCanceller(@Nullable Long uid) {
        return new JobStatus(
                phase, why, hold, attempt, restarts, start, outcome, ended, exit, uid, requeueKey, changes);
    }

    public JobStatus withRequeueKey(String key) {
        return new JobStatus(
                phase, why, hold, attempt, restarts, start, outcome, ended, exit, cancelledBy, key, changes);
    }

    public JobStatus withChanges(Map<String, String> all) {
        return new JobStatus(
                phase, why, hold, attempt, restarts, start, outcome, ended, exit, cancelledBy, requeueKey, all);
    }

    /** The same attempt with another time limit or other pauses. */
    public JobStatus withStart(Start changed) {
        Phase next = phase == Phase.COMPLETING ? phase : changed.pauses().isPaused() ? Phase.SUSPENDED : Phase.RUNNING;
        return new JobStatus(
                next, why, hold, attempt, restarts, changed, outcome, ended, exit, cancelledBy, requeueKey, changes);
    }

    private @Nullable Start resumed(Instant at) {
        return start == null ? null : start.withPauses(start.pauses().turned(false, at));
    }
}
