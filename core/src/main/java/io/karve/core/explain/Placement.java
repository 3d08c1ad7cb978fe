package io.karve.core.explain;

import io.karve.core.allocation.Booking;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.reservations.Obstacles;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.HostList;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/** What reservations and switches have to do with a job's wait. */
record Placement(Demand demand, Instant now) {
    private Optional<Booking> inTheWay(Host host) {
        return demand.leeway().inTheWay(host, now.toEpochMilli(), now.toEpochMilli());
    }

    List<String> lines(List<Host> suitable, Duration killGrace) {
        var lines = new ArrayList<String>();
        var reserved = new LinkedHashMap<Booking, List<String>>();
        suitable.forEach(host -> inTheWay(host)
                .ifPresent(booking -> reserved.computeIfAbsent(booking, _ -> new ArrayList<>())
                        .add(host.name())));
        reserved.forEach((booking, nodes) -> {
            Duration left = Duration.between(
                            now, booking.schedule().shownAt(now).start())
                    .minus(killGrace);
            lines.add("It may not start on " + new HostList(nodes) + " now, because of "
                    + Obstacles.describe(booking, now) + "."
                    + (left.toMinutes() < 1
                            ? ""
                            : " With --time=" + Elapsed.compact(Duration.ofMinutes(left.toMinutes()))
                                    + " or less it would end before."));
        });
        demand.shape()
                .switches()
                .ifPresent(
                        count -> lines.add("Until the wait that --switches allows is over, it takes only nodes under "
                                + (count == 1 ? "one leaf switch." : "at most " + count + " leaf switches.")));
        return lines;
    }

    /** Present if nothing but its wish for few switches keeps it off these nodes. */
    Optional<String> advice(List<Host> open) {
        return Gang.fits(demand, open, Host::free)
                        && Gang.choose(demand, open, Host::free).isEmpty()
                ? Optional.of("What is free is under too many switches. Without --switches it may start sooner.")
                : Optional.empty();
    }
}
