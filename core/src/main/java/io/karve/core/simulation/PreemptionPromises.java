package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.job.HetPart;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.job.Start;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.Preemptible;
import io.karve.core.site.ReservationConfig;
import io.karve.jobspec.request.Field;
import java.time.Instant;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A job makes way only as the site allows, and no suspension for another carries it into a Reservation. */
record PreemptionPromises(World world) {
    void stored(Trail trail, JobStatus status, Start start) {
        Preemption preemption = start.preemption();
        if (preemption == null) {
            if (trail.awaitsItsCores && status.phase() == Phase.RUNNING) {
                trail.awaitsItsCores = false;
                resumed(trail, start);
            }
            return;
        }
        Job winner = world.store.row(preemption.by()).job;
        Stream<String> partitions = Stream.concat(
                Stream.of(start.partition()), start.parts().stream().map(HetPart::partition));
        require(
                partitions.map(world.store::partition).allMatch(own -> yields(own, start, winner))
                        && preemption.mode() == modeOf(start),
                "a job is preempted only as the site allows",
                trail.attempt);
        require(status.outcome() != Phase.PREEMPTED || !preemption.lends(), "a suspension ends no job", trail.attempt);
        if (trail.preemption == null && !trail.awaitsItsCores) {
            world.coverage.count(
                    switch (preemption.mode()) {
                        case REQUEUE -> Feature.PREEMPTION_BY_REQUEUE;
                        case CANCEL -> Feature.PREEMPTION_BY_CANCEL;
                        case SUSPEND -> Feature.PREEMPTION_BY_SUSPENSION;
                    });
        }
        if (preemption.lends()) {
            trail.storedAsLending = true;
            trail.awaitsItsCores = true;
        } else {
            trail.preemption = preemption;
        }
    }

    private boolean yields(PartitionConfig own, Start start, Job winner) {
        boolean byQos = world.store.qos.stream()
                .anyMatch(qos -> winner.request().get(Field.QOS).equals(Optional.of(qos.name()))
                        && qos.preempts().contains(start.association().qos()));
        return Stream.of(winner.request().partition().orElse(SiteMaker.MAIN).split(","))
                .mapToInt(name -> world.store.partition(name).priority() - own.priority())
                .anyMatch(lead -> (lead > 0 && own.preemption() != null) || (lead >= 0 && byQos));
    }

    private Preemption.Mode modeOf(Start start) {
        return Objects.requireNonNullElse(
                        world.store.partition(start.partition()).preemption(), Preemptible.DEFAULT)
                .mode();
    }

    /** A limit cannot be cut to less than a second. */
    private void resumed(Trail trail, Start start) {
        if (trail.row.job.request().get(Field.RESERVATION).isPresent()
                || trail.row.retimed
                || start.timeLimit().seconds() == 1
                || start.pauses().over().isEmpty()) {
            return;
        }
        Instant at = start.pauses().over().getLast().until();
        for (ReservationConfig reservation : world.store.reservations) {
            require(
                    Collections.disjoint(reservation.nodes(), start.allocation().nodes())
                            || !at.isBefore(reservation.schedule().end().toInstant())
                            || !world.store
                                    .leavesBy(start)
                                    .isAfter(reservation.schedule().start().toInstant())
                            || world.truth.clocksHaveStepped,
                    "a preempted job does not go on into a Reservation",
                    trail.attempt);
        }
    }
}
