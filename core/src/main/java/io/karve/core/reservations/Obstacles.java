package io.karve.core.reservations;

import io.karve.core.allocation.Booking;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Leeway;
import io.karve.core.allocation.Room;
import io.karve.core.allocation.Site;
import io.karve.core.job.Pauses;
import io.karve.core.job.Reason;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.site.Schedule;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The reservations that keep a job from starting now, or from running longer. */
public final class Obstacles {
    private Obstacles() {}

    /** Present if the job would wait even on an idle cluster. No number in it changes with time, since Jobs store it. */
    public static Optional<Why> whyWaiting(Site site, Demand demand, Instant now) {
        if (site.bookings().all().isEmpty()) {
            return Optional.empty();
        }
        if (demand.isHeterogeneous()) {
            return demand.parts().stream()
                    .flatMap(part -> whyWaiting(site, part, now).stream())
                    .findFirst();
        }
        long time = now.toEpochMilli();
        Leeway leeway = demand.leeway();
        if (!leeway.isOnAt(time)) {
            return leeway.own().map(own -> {
                Schedule.Window window = own.schedule().shownAt(now);
                return new Why(
                        Reason.RESERVATION,
                        window.hasBegun(now)
                                ? "Too little is left of reservation " + own.name() + " this time, which ends at "
                                        + own.schedule().words(window.end())
                                        + ". With a shorter --time, or none, it could start now."
                                : "Reservation " + own.name() + " begins at "
                                        + own.schedule().words(window.start()) + ".");
            });
        }
        return among(demand, host -> host.service() != Host.Service.OUT, host -> leeway.inTheWay(host, time, time))
                .map(
                        booking -> new Why(
                                booking.config().maintenance() ? Reason.MAINTENANCE : Reason.NODES_RESERVED,
                                "Nodes that it needs are in " + describe(booking, now) + "."
                                        + (booking.schedule().shownAt(now).hasBegun(now)
                                                ? ""
                                                : demand.timeLimit().isUnlimited()
                                                        ? " With no time limit it would run into that; give it a --time that ends before."
                                                        : " Its time limit would run into that; with a --time that ends before, it could start sooner.")));
    }

    /** As "maintenance reservation patch, from ... until ...". */
    public static String describe(Booking booking, Instant now) {
        Schedule schedule = booking.schedule();
        Schedule.Window window = schedule.shownAt(now);
        return (booking.config().maintenance() ? "maintenance reservation " : "reservation ") + booking.name() + ", "
                + (window.hasBegun(now) ? "" : "from " + schedule.words(window.start()) + " ") + "until "
                + schedule.words(window.end());
    }

    /** One of the reservations on the job's nodes, if it does not fit on those that have none. */
    static Optional<Booking> among(Demand demand, Predicate<Host> usable, Function<Host, Optional<Booking>> obstacle) {
        List<Host> sample = demand.sample(usable);
        return sample.stream()
                .flatMap(host -> obstacle.apply(host).filter(_ -> demand.suits(host)).stream())
                .findFirst()
                .filter(_ -> !Gang.fits(
                        demand, sample, host -> obstacle.apply(host).isPresent() ? Room.NONE : host.offered()));
    }

    /** Why a running job may not have the higher limit of the second start, in words that follow "job N". */
    public static Optional<String> toRaising(Site site, Demand demand, Start before, Start after) {
        Leeway leeway = demand.leeway();
        Start fitted = leeway.fitted(after);
        if (!fitted.equals(after)) {
            return leeway.own()
                    .map(own -> "would outlive reservation " + own.name() + " (most: "
                            + fitted.timeLimit().compact() + "); extend that first");
        }
        Instant from = site.leavesBy(before);
        return firstMet(site, leeway, after, from, Instant.MIN)
                .map(booking ->
                        "would run into " + describe(booking, from) + "; give it less time, or change that first");
    }

    /** The first reservation that keeps the job out, is on between the first time and the job's end, and does not begin before the second. */
    private static Optional<Booking> firstMet(Site site, Leeway leeway, Start start, Instant from, Instant notBefore) {
        Instant until = site.leavesBy(start);
        Set<String> nodes = Set.copyOf(start.allocation().nodes());
        return site.bookings().all().stream()
                .filter(booking -> leeway.yieldsTo(booking)
                        && booking.schedule()
                                .at(from)
                                .filter(window -> window.start().isBefore(until)
                                        && !window.start().isBefore(notBefore))
                                .isPresent()
                        && !Collections.disjoint(nodes, booking.config().nodes()))
                .min(Comparator.comparing(
                        booking -> booking.schedule().shownAt(from).start()));
    }

    public record Resumed(Start start, Why why) {}

    /** A job that would have left before a reservation, had it not been suspended, gets a limit by which it still does. */
    public static Resumed onResuming(Site site, Demand demand, Start start, Instant now) {
        Instant planned = site.leavesBy(start.withPauses(Pauses.NONE));
        Instant from = Collections.max(List.of(planned, now));
        return firstMet(site, demand.leeway(), start, from, planned)
                .filter(_ -> !start.timeLimit().isUnlimited())
                .map(booking -> {
                    Duration over =
                            Duration.between(booking.schedule().shownAt(from).start(), site.leavesBy(start));
                    var limit = new TimeLimit(Math.max(
                            1,
                            Duration.ofSeconds(start.timeLimit().seconds())
                                    .minus(over)
                                    .toSeconds()));
                    return new Resumed(
                            start.withTimeLimit(limit),
                            new Why(
                                    Reason.NONE,
                                    "After its suspension its time limit was cut to " + limit.compact()
                                            + ", to end before " + describe(booking, from) + "."));
                })
                .orElse(new Resumed(start, Why.NONE));
    }
}
