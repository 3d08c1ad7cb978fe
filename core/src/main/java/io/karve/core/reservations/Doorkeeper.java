package io.karve.core.reservations;

import io.karve.core.accounts.Accounts;
import io.karve.core.allocation.Booking;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Site;
import io.karve.core.backfill.Restraint;
import io.karve.core.job.Job;
import io.karve.core.job.Reason;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.jobspec.value.Elapsed;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;

/** Holds back the jobs that reservations would never let start. */
public record Doorkeeper(Site site) implements Restraint {
    @Override
    public Optional<Why> against(Job job, Demand demand, Instant now) {
        String name = demand.shape().reservation();
        if (name.isEmpty()) {
            return site.bookings().all().isEmpty() ? Optional.empty() : tooLongForAnyGap(demand, now.toEpochMilli());
        }
        Booking own = demand.leeway().own().orElse(null);
        if (own == null) {
            return invalid("there is no reservation " + name + "; sinfo -T lists them");
        }
        if (!admits(own.config().guests(), job)) {
            return Optional.of(new Why(
                    Reason.RESERVATION_DENIED,
                    "Access denied to requested reservation: " + name + " is not for "
                            + job.owner().name() + "; scontrol show reservation " + name + " says whom it is for"));
        }
        return tooLittleTime(own, demand, now);
    }

    @Override
    public boolean awaitsFacts(Job job, Demand demand) {
        return demand.leeway()
                        .own()
                        .map(own -> own.config().guests())
                        .filter(guests -> !guests.groups().isEmpty() && !admits(guests, job))
                        .isPresent()
                && site.accounts().groupsOf(job.owner().name()).isEmpty();
    }

    private static Optional<Why> invalid(String problem) {
        return Optional.of(new Why(Reason.RESERVATION_INVALID, "Requested reservation is invalid: " + problem));
    }

    private boolean admits(ReservationConfig.Guests guests, Job job) {
        String user = job.owner().name();
        Accounts accounts = site.accounts();
        return guests.users().contains(user)
                || guests.groups().contains(job.owner().group())
                || !Collections.disjoint(
                        guests.groups(), accounts.groupsOf(user).orElse(Set.of()))
                // With no Accounts, anyone may write any name, so it proves nothing.
                || (accounts.hasAccounts()
                        && accounts.lineage(accounts.of(job).account()).stream()
                                .anyMatch(account -> guests.accounts().contains(account.name())));
    }

    private Optional<Why> tooLittleTime(Booking own, Demand demand, Instant now) {
        Schedule schedule = own.schedule();
        Schedule.Window window = schedule.shownAt(now);
        if (!window.end().isAfter(now)) {
            return invalid(own.name() + " ended at " + schedule.words(window.end()));
        }
        Duration least = demand.leeway().leastLeft();
        if (least.compareTo(schedule.length()) <= 0
                && (schedule.repeat() != null || !now.plus(least).isAfter(window.end()))) {
            return Optional.empty();
        }
        String when = least.compareTo(schedule.length()) > 0
                ? "lasts " + Elapsed.compact(schedule.length())
                : "ends at " + schedule.words(window.end());
        Duration grace = site.settings().killGrace();
        return Optional.of(new Why(
                Reason.RESERVATION_TIME_LIMIT,
                least.minus(grace).toSeconds() > 1
                        ? "--time=" + demand.timeLimit().compact() + " does not fit in reservation " + own.name()
                                + ", which " + when + "; give a shorter one, or none to run until it ends"
                        : "reservation " + own.name() + " " + when + ", and a job needs " + grace.toSeconds()
                                + " s to be stopped"));
    }

    private Optional<Why> tooLongForAnyGap(Demand demand, long now) {
        return Obstacles.among(demand, _ -> true, host -> demand.leeway().closing(host, now))
                .map(booking -> {
                    Duration most = booking.schedule()
                            .longestGap()
                            .orElseThrow()
                            .minus(site.settings().killGrace());
                    return new Why(
                            Reason.RESERVATION_TIME_LIMIT,
                            (demand.timeLimit().isUnlimited()
                                            ? "a job with no time limit"
                                            : "--time=" + demand.timeLimit().compact())
                                    + " does not fit between the repeats of reservation " + booking.name()
                                    + ", which has nodes that it needs; give --time="
                                    + Elapsed.compact(Duration.ofMinutes(Math.max(1, most.toMinutes()))) + " or less");
                });
    }

    @Override
    public void started(Job job, Start start) {}

    /** Only a change of the site's layout lets such a job go, and that brings a pass of itself. */
    @Override
    public long easings() {
        return 0;
    }
}
