package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.job.Job;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.core.job.Timetable;
import io.karve.core.site.ReservationConfig;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Dependency;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A job starts only when and where it has asked to, and keeps out of others' Reservations. */
record WishPromises(World world) {
    private static final String PROMISE = "a job starts only as it asked to";

    void placed(Trail trail, Start start) {
        Job job = trail.row.job;
        JobRequest request = job.request();
        List<String> nodes = start.allocation().nodes();
        Dependency dependency = request.dependency();
        long met = dependency.terms().stream()
                .filter(term -> isMet(term, trail.row))
                .count();
        require(
                dependency.any() ? met > 0 : met == dependency.terms().size(),
                "a job waits for its dependency",
                trail.attempt);
        require(
                request.isHeterogeneous()
                        || (nodes.containsAll(request.nodeList().names())
                                && Collections.disjoint(nodes, request.exclude().names())),
                PROMISE,
                trail.attempt);
        world.store.reservations.forEach(reservation ->
                require(keepsTo(reservation, request, start), "a Reservation is for its own jobs", trail.attempt));
        if (!world.truth.clocksHaveStepped) {
            require(isInTime(job, start) && isUnderFewSwitches(job, start), PROMISE, trail.attempt);
        }
    }

    private static boolean isInTime(Job job, Start start) {
        var times = Timetable.of(job);
        return times.begin().filter(start.at()::isBefore).isEmpty()
                && times.deadline()
                        .filter(deadline ->
                                start.limitReached().orElse(Instant.MAX).isAfter(deadline))
                        .isEmpty();
    }

    private boolean isUnderFewSwitches(Job job, Start start) {
        return job.request()
                .get(Field.SWITCHES)
                .filter(wish -> start.at()
                        .isBefore(job.submitted().plusSeconds(wish.patience().seconds())))
                .filter(wish -> start.allocation().nodes().stream()
                                .map(world.store.switches::get)
                                .distinct()
                                .count()
                        > wish.count())
                .isEmpty();
    }

    private boolean keepsTo(ReservationConfig reservation, JobRequest request, Start start) {
        Instant from = reservation.schedule().start().toInstant();
        Instant until = reservation.schedule().end().toInstant();
        Instant leaves = world.store.leavesBy(start);
        List<String> nodes = start.allocation().nodes();
        Optional<String> own = request.get(Field.RESERVATION);
        if (own.equals(Optional.of(reservation.name()))) {
            return reservation.nodes().containsAll(nodes) && !start.at().isBefore(from) && !leaves.isAfter(until);
        }
        return (own.isPresent() && !reservation.maintenance())
                || Collections.disjoint(nodes, reservation.nodes())
                || !start.at().isBefore(until)
                || !leaves.isAfter(from);
    }

    /** An end counts once an operator has decided it, since the nodes keep it until it is stored. */
    private boolean isMet(Dependency.Term term, Store.Row child) {
        if (term.kind() == Dependency.Kind.SINGLETON) {
            return world.truth.live.stream()
                    .noneMatch(other -> other.runsScript()
                            && !other.row.deleted
                            && !other.row.root().equals(child.root())
                            && other.row.job.owner().equals(child.job.owner())
                            && other.row
                                    .job
                                    .request()
                                    .name()
                                    .equals(child.job.request().name())
                            && !world.truth.isOverlooked(other));
        }
        Store.Row parent = parentOf(term);
        Set<Phase> ends = parent.decidedEnds;
        return switch (term.kind()) {
            case AFTER ->
                !ends.isEmpty()
                        || parent.leaves().stream()
                                .allMatch(row ->
                                        row.wasPlaced || row.dropped || row.cancelled || !row.decidedEnds.isEmpty());
            case AFTEROK -> ends.contains(Phase.COMPLETED);
            case AFTERNOTOK -> ends.stream().anyMatch(phase -> phase != Phase.COMPLETED);
            case AFTERCORR ->
                parent.deleted || counterpart(parent, child).decidedEnds.contains(Phase.COMPLETED);
            case AFTERANY, SINGLETON -> !ends.isEmpty();
        };
    }

    private Store.Row parentOf(Dependency.Term term) {
        return world.store.row(term.id().orElseThrow());
    }

    private static Store.Row counterpart(Store.Row parent, Store.Row child) {
        return parent.tasks.stream()
                .filter(task -> child.array != null && task.index() == child.index())
                .findFirst()
                .orElse(parent);
    }

    /** For a cluster at rest, by what is stored: whether nothing but a cancel can end the job's wait. */
    boolean isHopeless(Store.Row row) {
        Dependency dependency = row.job.request().dependency();
        long failed = dependency.terms().stream()
                .filter(term -> term.kind() != Dependency.Kind.SINGLETON && hasFailed(term))
                .count();
        return row.job.request().get(Field.RESERVATION).isPresent()
                || (dependency.any() ? failed == dependency.terms().size() : failed > 0);
    }

    private boolean hasFailed(Dependency.Term term) {
        Store.Row parent = parentOf(term);
        return parent.deleted
                || switch (term.kind()) {
                    case AFTEROK, AFTERCORR -> parent.hasEnded() && !parent.hasCompleted();
                    case AFTERNOTOK -> parent.hasCompleted();
                    default -> false;
                };
    }
}
