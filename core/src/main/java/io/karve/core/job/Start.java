package io.karve.core.job;

import io.karve.core.hardware.Allocation;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt was given, and when. The partition and time limit have their defaults filled in.
 *
 * @param parts none unless the job is heterogeneous; the partition is then the first part's
 */
public record Start(
        Instant at,
        String partition,
        TimeLimit timeLimit,
        Allocation allocation,
        Pauses pauses,
        Association association,
        Price price,
        Licenses licenses,
        @Nullable Preemption preemption,
        List<HetPart> parts,
        @Nullable CheckpointCall checkpoint) {
    public Start(Instant at, String partition, TimeLimit timeLimit, Allocation allocation) {
        this(
                at,
                partition,
                timeLimit,
                allocation,
                Pauses.NONE,
                Association.NONE,
                Price.NONE,
                Licenses.NONE,
                null,
                List.of(),
                null);
    }

    public Start withTimeLimit(TimeLimit changed) {
        return new Start(
                at,
                partition,
                changed,
                allocation,
                pauses,
                association,
                price,
                licenses,
                preemption,
                parts,
                checkpoint);
    }

    public Start withPauses(Pauses changed) {
        return new Start(
                at,
                partition,
                timeLimit,
                allocation,
                changed,
                association,
                price,
                licenses,
                preemption,
                parts,
                checkpoint);
    }

    public Start withPrice(Price changed) {
        return new Start(
                at,
                partition,
                timeLimit,
                allocation,
                pauses,
                association,
                changed,
                licenses,
                preemption,
                parts,
                checkpoint);
    }

    public Start withAssociation(Association changed) {
        return new Start(
                at, partition, timeLimit, allocation, pauses, changed, price, licenses, preemption, parts, checkpoint);
    }

    public Start withLicenses(Licenses changed) {
        return new Start(
                at,
                partition,
                timeLimit,
                allocation,
                pauses,
                association,
                price,
                changed,
                preemption,
                parts,
                checkpoint);
    }

    public Start withPreemption(@Nullable Preemption changed) {
        return new Start(
                at, partition, timeLimit, allocation, pauses, association, price, licenses, changed, parts, checkpoint);
    }

    /** At the sum of their prices. */
    public Start withParts(List<HetPart> all) {
        return new Start(
                at,
                partition,
                timeLimit,
                allocation,
                pauses,
                association,
                HetPart.priceOf(all),
                licenses,
                preemption,
                all,
                checkpoint);
    }

    public Start withCheckpoint(CheckpointCall changed) {
        return new Start(
                at, partition, timeLimit, allocation, pauses, association, price, licenses, preemption, parts, changed);
    }

    /** Whether it is suspended so that another job can use its cores. */
    public boolean lendsCores() {
        return preemption != null && preemption.lends();
    }

    /** When it has run for so long; empty while it is suspended. */
    public Optional<Instant> after(Duration running) {
        return pauses.isPaused()
                ? Optional.empty()
                : Optional.of(at.plus(pauses.past()).plus(running));
    }

    public Optional<Instant> limitReached() {
        return timeLimit.isUnlimited() ? Optional.empty() : after(Duration.ofSeconds(timeLimit.seconds()));
    }
}
