package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reservations that waiting jobs keep from one plan to the next. */
final class Reservations {
    private final Restraints restraints;
    private final Map<Waiting.Key, Reservation> byJob = new HashMap<>();

    Reservations(Restraints restraints) {
        this.restraints = restraints;
    }

    /** For a plan that is to leave no trace. */
    Reservations copy() {
        var copy = new Reservations(restraints);
        copy.byJob.putAll(byJob);
        return copy;
    }

    /** Finds the job's earliest slot, enters it in the plan, and keeps it for the next. */
    Optional<Slot> renew(Plan plan, Waiting job) {
        Optional<Reservation> made = Reservation.make(plan, job, restraints, byJob.get(job.key()));
        made.ifPresent(reservation -> byJob.put(job.key(), reservation));
        return made.map(Reservation::slot);
    }

    /** Of a job that has one. */
    Reservation of(Waiting job) {
        return Objects.requireNonNull(byJob.get(job.key()));
    }

    @Nullable
    Slot lastSlotOf(Waiting job) {
        Reservation own = byJob.get(job.key());
        return own == null ? null : own.slot();
    }

    /** For a job that is held back: whether the jobs that fill its limit, as backfilled ones may, end by its reserved start. */
    boolean outlastsLimit(Waiting job) {
        Slot reserved = lastSlotOf(job);
        if (reserved == null) {
            return false;
        }
        long from = restraints.allowFrom(job, reserved);
        return from > 0 && from <= reserved.start();
    }

    void overtake(Waiting job, List<Claim> claims) {
        byJob.computeIfPresent(job.key(), (_, own) -> own.overtakenBy(claims, job.demand()));
    }

    void remove(Waiting job) {
        byJob.remove(job.key());
    }

    void clear() {
        byJob.clear();
    }
}
