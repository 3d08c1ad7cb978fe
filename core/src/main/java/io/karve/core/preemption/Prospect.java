package io.karve.core.preemption;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Horizon;
import io.karve.core.allocation.Host;
import io.karve.core.allocation.LicensePool;
import io.karve.core.allocation.Room;
import io.karve.core.allocation.Site;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The cluster as it will be when the jobs that are ending have gone, and those that room was made for have started. */
public final class Prospect {
    private record Part(long from, Room room) {}

    private final Site site;
    private final Tenants tenants;
    private final Instant now;
    private final Map<Host, List<Room>> pledged = new HashMap<>();
    private final Map<String, Long> pledgedLicenses = new HashMap<>();
    private final Set<JobId> lenders = new HashSet<>();

    /** Those that the job of the present search could delay. */
    private Map<Host, List<Part>> dues = Map.of();

    public Prospect(Site site, Tenants tenants, Instant now) {
        this.site = site;
        this.tenants = tenants;
        this.now = now;
    }

    /**
     * The best way to make room for such a job; empty if there is none.
     *
     * @param before claims that it keeps if they cost no new victim
     * @param ahead what it must leave to others
     * @param allowed whether it could start with some claims, room apart
     */
    public Optional<Way> wayFor(
            Demand demand, Rank rank, List<Claim> before, List<Due> ahead, Predicate<List<Claim>> allowed) {
        List<Victim> candidates = tenants.victimsFor(rank, now);
        long end = goneBy(candidates) + Horizon.window(demand.leeway().spanFrom(now.toEpochMilli()));
        List<Due> near = ahead.stream().filter(due -> due.from() < end).toList();
        dues = new HashMap<>();
        near.forEach(due -> due.claims()
                .forEach(claim -> dues.computeIfAbsent(claim.host(), _ -> new ArrayList<>())
                        .add(new Part(due.from(), claim.room()))));
        var search = new Search(this, demand, candidates, now.toEpochMilli());
        Predicate<Way> fair = way ->
                allowed.test(way.claims()) && leavesLicenses(demand.shape().licenses(), way, near);
        return search.keeping(before).filter(fair).or(() -> search.best(fair));
    }

    /** Whether each job ahead still has its licences when it is due. */
    private boolean leavesLicenses(Licenses wanted, Way way, List<Due> ahead) {
        Set<JobId> victims = way.victims().stream()
                .filter(victim -> !victim.lends())
                .map(Victim::id)
                .collect(Collectors.toSet());
        return wanted.counts().keySet().stream()
                .allMatch(name -> ahead.stream()
                        .filter(due -> due.licenses().of(name) > 0)
                        .allMatch(due ->
                                licenses(name, (job, held) -> victims.contains(job) || held.until() <= due.from())
                                                - wanted.of(name)
                                        >= ahead.stream()
                                                .filter(other -> other.from() <= due.from())
                                                .mapToLong(other ->
                                                        other.licenses().of(name))
                                                .sum()));
    }

    /** When the last of these will have made way, if they are told now. */
    long goneBy(List<Victim> victims) {
        return now.toEpochMilli()
                + victims.stream()
                        .filter(victim -> !victim.lends())
                        .mapToLong(victim -> victim.terms()
                                .grace()
                                .plus(site.settings().killGrace())
                                .toMillis())
                        .max()
                        .orElse(0);
    }

    public void pledge(Demand demand, Way way) {
        way.claims()
                .forEach(claim -> pledged.computeIfAbsent(claim.host(), _ -> new ArrayList<>())
                        .add(claim.room()));
        demand.shape()
                .licenses()
                .counts()
                .forEach((name, count) -> pledgedLicenses.merge(name, (long) count, Long::sum));
        lenders.addAll(way.lenders());
    }

    /** Whether a job that room was made for counts on this one's cores. */
    public boolean needs(JobId lender) {
        return lenders.contains(lender);
    }

    /** With these victims out of the way too. */
    Room room(Host host, Map<JobId, Victim> victims) {
        Predicate<JobId> gone = job -> tenants.leaves(job)
                || Optional.ofNullable(victims.get(job))
                        .filter(victim -> !victim.lends())
                        .isPresent();
        Predicate<JobId> lending = job -> lenders.contains(job) || victims.containsKey(job);
        Room room = host.freeIf(gone, lending);
        for (Room taken : pledged.getOrDefault(host, List.of())) {
            room = room.minus(taken);
        }
        List<Part> here = dues.getOrDefault(host, List.of());
        for (Part due : here) {
            room = room.meet(here.stream()
                    .filter(other -> other.from() <= due.from())
                    .map(Part::room)
                    .reduce(host.freeIf(gone.or(job -> host.leavesBy(job) <= due.from()), lending), Room::minus));
        }
        return room;
    }

    long licenses(String name) {
        return licenses(name, (_, _) -> false);
    }

    /** With these holders gone too. */
    private long licenses(String name, BiPredicate<JobId, LicensePool.Held> gone) {
        long free = site.licenses().free(name) - pledgedLicenses.getOrDefault(name, 0L);
        for (Map.Entry<JobId, LicensePool.Held> holder :
                site.licenses().holders().entrySet()) {
            free += tenants.leaves(holder.getKey()) || gone.test(holder.getKey(), holder.getValue())
                    ? holder.getValue().licenses().of(name)
                    : 0;
        }
        return free;
    }
}
