package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Horizon;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.plan.Blueprint;
import io.karve.core.plan.Lane;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies one partition out of a plan that has the reserved starts, which only holds until the next event. */
final class Blueprints {
    /** How far the repeats of a reservation are followed. */
    private static final Duration SIGHT = Duration.ofDays(31);

    private final Instant now;
    private final Map<Host, List<Lane.Stay>> reserved = new HashMap<>();
    private final Set<Host> pledged = new HashSet<>();
    private final Map<String, List<Lane.Closure>> closures = new HashMap<>();

    private Blueprints(Site site, List<ReservedStart> starts, Instant now) {
        this.now = now;
        starts.forEach(this::enter);
        site.bookings().all().forEach(booking -> enter(booking.config()));
    }

    static Blueprint of(Site site, Plan plan, List<ReservedStart> starts, String partition, Instant now) {
        var made = new Blueprints(site, starts, now);
        var room = new FreeRoom(site, plan, partition, made.pledged, now.toEpochMilli());
        return new Blueprint(
                now,
                room.hosts().stream()
                        .map(host -> made.lane(host, room.openingsOn(host)))
                        .toList(),
                room.gaps());
    }

    private void enter(ReservedStart start) {
        Waiting job = start.job();
        Instant from = known(start.slot().start());
        Instant until = known(start.slot().end(job.id(), job.demand()));
        for (Claim claim : start.slot().claims()) {
            reserved.computeIfAbsent(claim.host(), _ -> new ArrayList<>())
                    .add(new Lane.Stay(job.id(), claim.room().cores(), from, until, true));
            if (start.pledged()) {
                pledged.add(claim.host());
            }
        }
    }

    private void enter(ReservationConfig reservation) {
        Schedule schedule = reservation.schedule();
        List<Lane.Closure> times = Stream.iterate(
                        schedule.at(now),
                        window -> window.filter(next -> next.start().isBefore(now.plus(SIGHT)))
                                .isPresent(),
                        window -> window.flatMap(last -> schedule.at(last.end())))
                .flatMap(Optional::stream)
                .map(window ->
                        new Lane.Closure(reservation.name(), window.start(), window.end(), reservation.maintenance()))
                .toList();
        reservation
                .nodes()
                .forEach(node ->
                        closures.computeIfAbsent(node, _ -> new ArrayList<>()).addAll(times));
    }

    private Lane lane(Host host, List<Lane.Opening> openings) {
        int cores = host.offered().cores();
        var stays = new ArrayList<Lane.Stay>();
        // A job that is overdue is expected to leave at any moment.
        host.tenanciesByJob()
                .forEach((job, held) -> stays.add(new Lane.Stay(
                        job,
                        Math.min(cores, held.room().cores()),
                        Instant.ofEpochMilli(held.since()),
                        known(Math.max(held.until(), now.toEpochMilli() + 1)),
                        false)));
        stays.addAll(reserved.getOrDefault(host, List.of()));
        return new Lane(
                host.name(),
                cores,
                host.service() != Host.Service.OUT,
                stays,
                closures.getOrDefault(host.name(), List.of()),
                openings);
    }

    private @Nullable Instant known(long time) {
        return Horizon.known(time, now.toEpochMilli());
    }
}
