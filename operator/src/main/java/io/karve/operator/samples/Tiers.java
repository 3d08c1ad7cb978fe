package io.karve.operator.samples;

import io.karve.operator.accounting.StoredSeries;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The past of a node or of the cluster: the further back, the longer the steps. */
final class Tiers extends Past {
    private record Tier(Duration step, int points) {}

    private static final List<Tier> OF_NODE = List.of(
            new Tier(Duration.ofMinutes(1), 60),
            new Tier(Duration.ofMinutes(30), 48),
            new Tier(Duration.ofHours(12), 62));
    private static final List<Tier> OF_CLUSTER = List.of(
            new Tier(Duration.ofSeconds(15), 240),
            new Tier(Duration.ofMinutes(5), 288),
            new Tier(Duration.ofMinutes(30), 336),
            new Tier(Duration.ofHours(2), 372),
            new Tier(Duration.ofDays(1), 732));
    private static final Duration NODE_SAVES = Duration.ofMinutes(30);
    private static final Duration CLUSTER_SAVES = Duration.ofMinutes(2);

    private final List<Tier> tiers;
    private final Duration betweenSaves;
    private List<Bins> bins;

    private Tiers(String subject, List<Tier> tiers, Duration betweenSaves, Instant saved) {
        super(subject, true, saved);
        this.tiers = tiers;
        this.betweenSaves = betweenSaves;
        bins = empty(tiers);
    }

    /** The nodes' turns to be saved are spread by their names. */
    static Tiers ofNode(String node, Instant now) {
        long spread = Math.floorMod(node.hashCode() * 7919L, NODE_SAVES.toSeconds());
        return new Tiers("node/" + node, OF_NODE, NODE_SAVES, now.minusSeconds(spread));
    }

    static Tiers ofCluster(Instant now) {
        return new Tiers(StoredSeries.CLUSTER, OF_CLUSTER, CLUSTER_SAVES, now);
    }

    private static List<Bins> empty(List<Tier> tiers) {
        return tiers.stream()
                .map(tier -> new Bins(0, tier.step().toMillis(), tier.points(), Set.of()))
                .toList();
    }

    /** From the finest tier that reaches so far back. */
    synchronized Series last(Duration span, Instant now) {
        int at = 0;
        while (at < tiers.size() - 1
                && tiers.get(at).step().multipliedBy(tiers.get(at).points()).compareTo(span) < 0) {
            at++;
        }
        return bins.get(at).since(Math.max(0, now.toEpochMilli() - span.toMillis()));
    }

    @Override
    Duration betweenSaves(Instant now) {
        return betweenSaves;
    }

    @Override
    void put(long from, long until, Map<Metric, Double> figures) {
        bins.forEach(tier -> tier.add(from, until, figures));
    }

    @Override
    List<Series> series() {
        return bins.stream().map(Bins::all).toList();
    }

    @Override
    void refill(List<Series> earlier, List<Series> later) {
        bins = empty(tiers);
        for (int at = 0; at < bins.size(); at++) {
            Series before = at < earlier.size() ? earlier.get(at) : Series.EMPTY;
            bins.get(at).add(before, Instant.EPOCH);
            bins.get(at).add(later.get(at), before.end());
        }
    }
}
