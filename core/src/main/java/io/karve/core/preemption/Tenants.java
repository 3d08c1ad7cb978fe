package io.karve.core.preemption;

import io.karve.core.allocation.Claim;
import io.karve.core.allocation.Site;
import io.karve.core.job.Preemption;
import io.karve.core.site.Preemptible;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The jobs that hold nodes while preemption is on, and what has been decided of them but not yet carried out. */
public final class Tenants {

    private static final Comparator<Tenant> LATEST_FIRST = Comparator.<Tenant, Instant>comparing(
                    tenant -> tenant.start().at())
            .thenComparing(Tenant::id)
            .reversed();

    private final Site site;
    private final Ranks ranks;
    private final Map<JobId, Tenant> all = new HashMap<>();
    private final Map<Rank, Map<JobId, Tenant>> staying = new HashMap<>();
    private final Map<JobId, Tenant> yielding = new TreeMap<>();
    private final Set<JobId> evicted = new LinkedHashSet<>();
    private long changes;

    public Tenants(Site site) {

        this.site = site;
        ranks = new Ranks(site);
    }

    public Ranks ranks() {
        return ranks;
    }

    /** Grows with each change that may let a job preempt, start on lent cores or go on. */
    public long changes() {
        return changes;
    }

    public Optional<Preemption> decidedOf(JobId id) {
        return Optional.ofNullable(yielding.get(id)).map(Tenant::preemption);
    }

    public boolean hasLent(JobId id) {
        Tenant tenant = yielding.get(id);
        return tenant != null && tenant.lends() && tenant.hasLent();
    }

    public void put(Tenant tenant) {
        if (tenant.equals(all.get(tenant.id()))) {
            return;
        }
        remove(tenant.id());
        all.put(tenant.id(), tenant);
        if (!tenant.leaves()) {
            staying.computeIfAbsent(tenant.rank(), _ -> new HashMap<>()).put(tenant.id(), tenant);
        }
        if (tenant.preemption() != null) {
            yielding.put(tenant.id(), tenant);
        }
        changes += tenant.preemption() != null || ranks.tier(tenant.rank()) > 0 ? 1 : 0;
    }

    public void remove(JobId id) {
        Tenant tenant = all.remove(id);
        if (tenant != null) {
            yielding.remove(id);
            staying.computeIfPresent(
                    tenant.rank(), (_, same) -> same.remove(id) != null && same.isEmpty() ? null : same);
        }
    }

    /** The jobs that some are making way for. */
    public List<JobId> preemptors() {
        return yielding.values().stream()
                .flatMap(tenant -> Stream.ofNullable(tenant.preemption()))
                .map(Preemption::by)
                .toList();
    }

    public List<JobId> victimsOf(JobId preemptor) {
        return yielding.values().stream()
                .filter(tenant ->
                        tenant.preemption() != null && tenant.preemption().by().equals(preemptor))
                .map(Tenant::id)
                .toList();
    }

    /** Whether all that share a core with it are suspended too, and started before it, so that it had the core from them. */
    private boolean hasCoresBack(Tenant lender) {
        return lender.start().allocation().shares().stream()
                .flatMap(share -> site.host(share.node()).stream().flatMap(host -> host.tenantsOf(share.cores())))
                .allMatch(other -> hasLent(other) && LATEST_FIRST.compare(lender, yielding.get(other)) <= 0);
    }

    /** The suspended jobs that could go on. */
    public List<JobId> repaidLenders() {
        return yielding.values().stream()
                .filter(tenant -> hasLent(tenant.id()) && hasCoresBack(tenant))
                .map(Tenant::id)
                .toList();
    }

    /** When the jobs that are leaving these nodes will have gone, in a plan's time; 0 if there are none. */
    public long clearBy(List<Claim> claims) {
        return claims.stream()
                .flatMapToLong(claim ->
                        claim.host().tenants().stream().filter(this::leaves).mapToLong(claim.host()::leavesBy))
                .max()
                .orElse(0);
    }

    /** No job of this tier or a later one has anybody to preempt. */
    public int deepestTier() {
        return staying.keySet().stream().mapToInt(ranks::tier).max().orElse(0);
    }

    /** What a job of this rank may displace. One that an admin has suspended is not for others to resume. */
    List<Victim> victimsFor(Rank rank, Instant now) {
        var victims = new ArrayList<Victim>();
        staying.forEach((theirs, tenants) -> ranks.terms(rank, theirs)
                .ifPresent(terms -> tenants.values().stream()
                        .filter(tenant -> tenant.lends()
                                || terms.mode() != Preemption.Mode.SUSPEND
                                || !tenant.start().pauses().isPaused())
                        .filter(tenant -> tenant.start().parts().stream()
                                .allMatch(part -> ranks.terms(
                                                rank,
                                                Rank.of(
                                                        part.partition(),
                                                        tenant.start().association()))
                                        .isPresent()))
                        .forEach(tenant ->
                                victims.add(Victim.of(tenant, tenant.termsFor(terms), ranks.tier(theirs), now)))));
        victims.sort(Victim.CHEAPEST_FIRST);
        return victims;
    }

    boolean leaves(JobId id) {
        Tenant tenant = all.get(id);
        return tenant != null && tenant.leaves();
    }

    public void evict(Way way, JobId by, Instant now) {
        for (Victim victim : way.victims()) {
            Tenant tenant = victim.tenant();
            if (!victim.isFree()) {
                Preemptible terms = victim.terms();
                put(new Tenant(
                        tenant.id(),
                        tenant.start(),
                        new Preemption(by, terms.mode(), now, now.plus(terms.grace())),
                        false,
                        false,
                        tenant.checkpoint()));
                evicted.add(tenant.id());
            }
        }
    }

    /** Those that were chosen since the last call. */
    public List<JobId> takeEvicted() {
        List<JobId> taken = List.copyOf(evicted);
        evicted.clear();
        return taken;
    }
}
