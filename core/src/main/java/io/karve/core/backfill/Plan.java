package io.karve.core.backfill;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Gang;
import io.karve.core.allocation.Horizon;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.Portion;
import io.karve.core.allocation.Profile;
import io.karve.core.allocation.Room;
import io.karve.core.allocation.Site;
import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** The running jobs and the reservations made so far, over time. It copies only the nodes that it plans something on. */
final class Plan {
    private final long now;
    private final LicensePlan licenses;

    /** By the nodes' numbers. */
    private final @Nullable Profile[] changed;

    Plan(Site site, long now) {
        this.now = now;
        licenses = new LicensePlan(site.licenses(), now);
        changed = new Profile[site.hosts().size()];
    }

    long now() {
        return now;
    }

    /** From here on the node is planned with as these ends have it, whatever starts and ends there. */
    void foresee(Host host, ToLongBiFunction<JobId, Host.Tenancy> leaves) {
        changed[host.number()] = host.profileIf(leaves, now);
    }

    /** The nodes that a job can be planned on. */
    static List<Host> hostsFor(Demand demand) {
        return demand.pool().hosts().stream()
                .filter(host -> host.service() != Host.Service.OUT && demand.suits(host))
                .toList();
    }

    Profile profile(Host host) {
        Profile own = changed[host.number()];
        return own != null ? own : host.profile(now);
    }

    private Profile own(Host host) {
        Profile own = changed[host.number()];
        if (own == null) {
            own = host.profile(now).copy();
            changed[host.number()] = own;
        }
        return own;
    }

    Room room(Host host, Demand demand, long start) {
        if (host.service() == Host.Service.OUT || !demand.leeway().allow(host, start, now)) {
            return Room.NONE;
        }
        if (start == now && changed[host.number()] == null) {
            return host.takesJobsNow() ? host.free() : Room.NONE;
        }
        return profile(host)
                .during(start, start + Horizon.window(demand.leeway().spanFrom(start)));
    }

    /** The first time from one on, and before another, at which the node may have that much for the job. */
    long opening(Host host, Demand demand, Portion portion, long from, long before) {
        if (host.service() == Host.Service.OUT || !demand.accepts(host)) {
            return Profile.NEVER;
        }
        Profile profile = profile(host);
        long window = demand.need().window();
        long time = profile.firstFit(portion, window, from, before);
        while (time != Profile.NEVER && !demand.leeway().allow(host, time, now)) {
            time = profile.firstFit(portion, window, changeAfter(host, demand, time), before);
        }
        return time;
    }

    long changeAfter(Host host, Demand demand, long time) {
        return Math.min(profile(host).changeAfter(time), demand.leeway().openingAfter(host, time, now));
    }

    /**
     * A job keeps the claims that it had in the last plan where they still serve. Choosing anew could move it onto nodes
     * that the next reservation counts on, and so let a backfilled job delay that one.
     */
    Optional<Slot> at(long start, Demand demand, List<Host> hosts, @Nullable Slot before) {
        return licenses.allow(start, demand) ? onNodes(start, demand, hosts, before) : Optional.empty();
    }

    Optional<Slot> onNodes(long start, Demand demand, List<Host> hosts, @Nullable Slot before) {
        return moved(before, start, demand)
                .or(() -> choose(demand, hosts, host -> room(host, demand, start))
                        .map(claims -> new Slot(start, claims)));
    }

    /** The nodes that are given are only those of one partition, so a heterogeneous job looks at all of its own. */
    static Optional<List<Claim>> choose(Demand demand, List<Host> hosts, Function<Host, Room> roomOf) {
        return demand.isHeterogeneous() ? demand.ensemble().choose(roomOf) : Gang.choose(demand, hosts, roomOf);
    }

    private Optional<Slot> moved(@Nullable Slot slot, long start, Demand demand) {
        return slot != null
                        && slot.claims().stream()
                                .allMatch(claim ->
                                        room(claim.host(), demand, start).covers(claim.room()))
                ? Optional.of(new Slot(start, slot.claims()))
                : Optional.empty();
    }

    /** The first slot from a time on. */
    Optional<Slot> earliest(long from, Demand demand, @Nullable Slot before) {
        return withLicenses(from, demand, time -> {
            // If its last slot still serves, only an earlier one is of interest.
            Optional<Slot> kept =
                    before == null ? Optional.empty() : moved(before, Math.max(time, before.start()), demand);
            long until = kept.map(Slot::start).orElse(Profile.NEVER);
            return (demand.isHeterogeneous()
                            ? new JointSweep(this, demand).firstSlot(time, until, before)
                            : new Sweep(this, demand, demand.candidates(), time, until).firstSlot(before))
                    .or(() -> kept);
        });
    }

    /** The first time from one on at which the job can have just these claims. */
    Optional<Slot> earliestWith(Slot slot, long from, Demand demand) {
        return withLicenses(from, demand, first -> {
            for (long time = first; time != Profile.NEVER; time = changeAfter(slot, demand, time)) {
                Optional<Slot> found = moved(slot, time, demand);
                if (found.isPresent()) {
                    return found;
                }
            }
            return Optional.empty();
        });
    }

    private long changeAfter(Slot slot, Demand demand, long time) {
        return slot.claims().stream()
                .mapToLong(claim -> changeAfter(claim.host(), demand, time))
                .min()
                .orElse(Profile.NEVER);
    }

    /** Repeats a search for nodes, each time from a later time on, until the job's licences are free too. */
    Optional<Slot> withLicenses(long from, Demand demand, LongFunction<Optional<Slot>> search) {
        for (OptionalLong time = licenses.earliest(from, demand); time.isPresent(); ) {
            Optional<Slot> slot = search.apply(time.getAsLong());
            if (slot.isEmpty() || licenses.allow(slot.get().start(), demand)) {
                return slot;
            }
            time = licenses.earliest(slot.get().start(), demand);
        }
        return Optional.empty();
    }

    /** The first time from this one on at which the node could take that many of the job's units. */
    Optional<Slot> earliestOn(Host host, long from, Demand demand, int units) {
        for (long time = from; time != Profile.NEVER; time = changeAfter(host, demand, time)) {
            Room room = room(host, demand, time);
            if (demand.capacity(host, room) >= units) {
                return Optional.of(new Slot(time, List.of(demand.claim(host, room, units))));
            }
        }
        return Optional.empty();
    }

    /**
     * The plan only fills up, so what these gaps cannot hold it never will.
     *
     * @param booked whether they are for the jobs of a reservation, whose room lies past where others' gaps end
     */
    Gaps gaps(List<Host> hosts, boolean booked) {
        var gaps = new ArrayList<Gaps.Gap>();
        for (Host host : hosts) {
            if (host.takesJobsNow()) {
                Profile own = changed[host.number()];
                long end = booked ? Profile.NEVER : host.reservedFrom(now);
                if (own == null) {
                    gaps.add(new Gaps.Gap(host, host.free(), end - now));
                } else {
                    own.forEachGap((room, until) -> gaps.add(new Gaps.Gap(host, room, Math.min(end, until) - now)));
                }
            }
        }
        return new Gaps(gaps);
    }

    /** For a job that starts, this comes before its shares are entered in the ledgers. */
    void take(JobId job, Slot slot, Demand demand) {
        take(slot, demand, slot.end(job, demand));
    }

    void take(Slot slot, Demand demand, long until) {
        licenses.take(demand.shape().licenses(), slot.start(), until);
        takeNodes(slot, until);
    }

    void takeNodes(Slot slot, long until) {
        for (Claim claim : slot.claims()) {
            own(claim.host()).take(claim.room(), slot.start(), until);
        }
    }
}
