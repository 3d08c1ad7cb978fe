package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Profile;
import io.karve.core.allocation.Room;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a job a slot that its limits allow, since its first choice of nodes may be more than its least size. */
record Allowance(Plan plan, Waiting job, Restraints restraints) {
    /** For a job whose first choice at present is not allowed. */
    Optional<Slot> now(List<Host> hosts) {
        Predicate<Slot> allowed = slot -> restraints.allow(job, slot, Instant.ofEpochMilli(plan.now()));
        return narrowed(hosts, some -> plan.at(plan.now(), job.demand(), some, null), allowed)
                .or(() -> onIdleNodes()
                        .flatMap(slot -> plan.at(plan.now(), job.demand(), hosts, slot))
                        .filter(allowed));
    }

    /** A start that a limit would forbid when it came is no start to reserve. */
    Optional<Slot> earliest(@Nullable Slot before) {
        return plan.earliest(plan.now(), job.demand(), before)
                .flatMap(first -> isInTime(first) ? Optional.of(first) : instead(first, before));
    }

    private boolean isInTime(Slot slot) {
        return restraints.allowFrom(job, slot) <= slot.start();
    }

    private Optional<Slot> instead(Slot first, @Nullable Slot before) {
        Demand demand = job.demand();
        return Stream.of(
                        Optional.ofNullable(before),
                        narrowed(
                                demand.candidates(),
                                some -> plan.at(first.start(), demand, some, null),
                                this::isInTime),
                        Optional.of(first),
                        onIdleNodes())
                .flatMap(Optional::stream)
                .flatMap(slot -> earliestWith(slot, first.start()).stream())
                .min(Comparator.comparingLong(Slot::start));
    }

    private Optional<Slot> earliestWith(Slot slot, long from) {
        long allowed = restraints.allowFrom(job, slot);
        return allowed == Profile.NEVER
                ? Optional.empty()
                : plan.earliestWith(slot, Math.max(from, allowed), job.demand());
    }

    /** What it would get of an idle cluster, which is what it was admitted by. */
    private Optional<Slot> onIdleNodes() {
        Function<List<Host>, Optional<Slot>> search = some -> Plan.choose(
                        job.demand(), some, host -> host.service() == Host.Service.OUT ? Room.NONE : host.offered())
                .map(claims -> new Slot(plan.now(), claims));
        return narrowed(job.demand().candidates(), search, this::isInTime)
                .or(() -> job.demand().narrowest().map(claims -> new Slot(plan.now(), claims)));
    }

    private Optional<Slot> narrowed(
            List<Host> hosts, Function<List<Host>, Optional<Slot>> search, Predicate<Slot> allowed) {
        return job.demand().isHeterogeneous()
                ? search.apply(hosts).filter(allowed)
                : new Narrowing(job.demand(), search, allowed).among(hosts);
    }
}
