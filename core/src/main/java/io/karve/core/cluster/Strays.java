package io.karve.core.cluster;

import io.karve.core.allocation.Site;
import io.karve.core.limits.Quotas;
import io.karve.core.node.FromNode;
import io.karve.core.node.Stake;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The jobs that were deleted before this machine began and still have processes. Only their nodes know of them, so where
 * there are licences or limits, nothing starts until the nodes have had time to report.
 */
public final class Strays {
    /** From the start, or the last node's first report. An agent dials again within two seconds. */
    public static final Duration ROLL_CALL = Duration.ofSeconds(5);

    private record Sighting(String node, Stake stake) {}

    private final Site site;
    private final Quotas quotas;
    private final Set<String> unheard = new HashSet<>();
    private final Set<Sighting> sightings = new LinkedHashSet<>();
    private Set<JobId> counted = Set.of();
    private boolean insisted;
    private Instant rollCallEnds = Instant.EPOCH;

    Strays(Site site, Quotas quotas) {
        this.site = site;
        this.quotas = quotas;
    }

    void insistOnRollCall() {
        insisted = true;
    }

    /** Once, when all that is stored has been put. */
    void callRoll(Stream<NodeEntry> stored, Instant now) {
        if (insisted || !quotas.isIdle() || !site.settings().licenses().isEmpty()) {
            stored.filter(node -> !node.isConnected() && node.downMark().isEmpty() && !node.isDormant())
                    .forEach(node -> unheard.add(node.name()));
            rollCallEnds = now.plus(ROLL_CALL);
        }
    }

    /** Present while nodes are waited for. */
    Optional<Instant> rollCallEnds() {
        return unheard.isEmpty() ? Optional.empty() : Optional.of(rollCallEnds);
    }

    void hear(String node, FromNode.AllHoldings all, Instant now) {
        if (unheard.remove(node)) {
            rollCallEnds = now.plus(ROLL_CALL);
        }
        all.stakes().forEach(stake -> sightings.add(new Sighting(node, stake)));
    }

    /** Comes before each pass, and after the limits may have been counted afresh. */
    void review(Nodes nodes, Predicate<JobId> known, Instant now) {
        if (!now.isBefore(rollCallEnds)) {
            unheard.clear();
        }
        if (sightings.isEmpty()) {
            return;
        }
        sightings.removeIf(seen -> known.test(seen.stake().attempt().job())
                || nodes.find(seen.node())
                        .filter(node -> node.mayHaveProcessesOf(seen.stake().attempt()))
                        .isEmpty());
        var present = new HashSet<JobId>();
        for (Sighting seen : sightings) {
            JobId job = seen.stake().attempt().job();
            if (present.add(job)) {
                Instant gone = now.plus(site.settings().killGrace());
                site.licenses().hold(job, seen.stake().licenses(), gone.toEpochMilli());
                quotas.countStray(seen.stake());
            }
        }
        counted.stream().filter(job -> !present.contains(job)).forEach(job -> {
            site.licenses().release(job);
            quotas.forgetStray(job);
        });
        counted = present;
    }
}
