package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.jobspec.value.TimeLimit;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Slurm's priority in Karve's terms. There each factor runs from 0 to 1, and here a point is a minute of waiting, so each
 * weight becomes the wait that it outweighs.
 */
final class Ordering {
    private static final double MOST = 100_000_000;
    private static final long WEEK = 7 * 86_400;
    /** In minutes: what the least weight is worth where age has none. */
    private static final double FOUR_WEEKS = 28 * 1440;

    private static final int HIGHEST_PARTITION = 65_533;
    /** A weight below this loses too much by rounding. */
    private static final int COARSE = 10;

    private final Conf conf;
    private final Keys keys;
    private final Notes notes;
    private final Map<String, Double> weights = new LinkedHashMap<>();
    private final Set<String> flags;

    Ordering(Conf conf, Notes notes) {
        this.conf = conf;
        this.keys = conf.cluster();
        this.notes = notes;
        Optional<Setting> basic =
                keys.take("PriorityType").filter(type -> !type.lower().equals("priority/multifactor"));
        basic.filter(type -> !type.lower().equals("priority/basic"))
                .ifPresent(type -> notes.lost(type, "expected priority/basic or priority/multifactor"));
        for (String factor : List.of("Age", "Fairshare", "JobSize", "Partition", "QOS")) {
            double weight = keys.read(Values::count, "PriorityWeight" + factor).orElse(0);
            if (weight > 0 && basic.isPresent()) {
                Setting given = keys.take("PriorityWeight" + factor).orElseThrow();
                notes.contradiction(given, basic.get().cited(given) + ", under which weights do not count");
            }
            weights.put(factor, basic.isPresent() ? 0 : weight);
        }
        Optional<Setting> given = keys.take("PriorityFlags");
        flags = new LinkedHashSet<>(given.map(Setting::lowerItems).orElse(List.of()));
        flags.stream()
                .filter(flag -> !flag.matches("max_tres|fair_tree|accrue_always|no_normal_(all|part|qos)"))
                .forEach(flag ->
                        notes.lost(given.orElseThrow(), "there is no setting like " + flag.toUpperCase(Locale.ROOT)));
    }

    static int tierOf(Partitions.Partition partition) {
        return partition
                .keys()
                .read(Values.between(0, HIGHEST_PARTITION), "PriorityTier")
                .or(() -> partition.keys().read(Values.between(0, HIGHEST_PARTITION), "Priority"))
                .orElse(1);
    }

    private static int factorOf(Partitions.Partition partition) {
        Optional<Integer> both = partition.keys().read(Values.between(0, HIGHEST_PARTITION), "Priority");
        return partition
                .keys()
                .read(Values.between(0, HIGHEST_PARTITION), "PriorityJobFactor")
                .or(() -> both)
                .orElse(1);
    }

    /** The QOS are given by their specs, with the priorities that Slurm has. */
    void carry(Fields spec, Collection<Partitions.Partition> partitions, Map<Fields, Integer> qos) {
        partitions.forEach(partition -> Prices.carry(partition, flags.contains("max_tres"), notes));
        var factors = new LinkedHashMap<Fields, Integer>();
        partitions.forEach(partition -> factors.put(partition.spec(), factorOf(partition)));
        List<Integer> tiers =
                partitions.stream().map(Ordering::tierOf).distinct().sorted().toList();
        double scale = scale();
        boolean favoursSmall = keys.yes("PriorityFavorSmall").isPresent();
        keys.read(text -> TimeLimit.parse(text).seconds(), "PriorityDecayHalfLife")
                .ifPresent(spec.setter("priority.halfLifeSeconds"));
        qos.forEach((fields, priority) -> {
            if (priority > 0) {
                fields.set("priority", priority);
            }
        });
        if (tiers.size() < 2
                && weights.entrySet().stream()
                        .allMatch(weight -> weight.getKey().equals("Age") || weight.getValue() == 0)) {
            spec.set("priority.firstCome", true);
            notes.differs(
                    conf.file(),
                    "jobs go by submission alone, as in Slurm; remove priority.firstCome for fair-share and shorter waits");
            return;
        }
        Function<String, Double> points = factor -> Math.min(MOST, weights.getOrDefault(factor, 0.0) * scale);
        Fields out = spec.in("priority.weights");
        out.set("fairShare", Math.round(points.apply("Fairshare")));
        out.set("size", Math.round(points.apply("JobSize")) * (favoursSmall ? -1 : 1));
        out.set("runTime", 0);
        out.set("qos", spread(qos, points.apply("QOS"), "qos", 0, Integer.MAX_VALUE));
        if (tiers.size() < 2) {
            out.set("partition", spread(factors, points.apply("Partition"), "part", 1, HIGHEST_PARTITION));
            return;
        }
        out.set(
                "partition",
                Math.round(Math.min(
                        MOST, FOUR_WEEKS + points.apply("Fairshare") + points.apply("JobSize") + points.apply("QOS"))));
        boolean factorsCount =
                points.apply("Partition") > 0 && Set.copyOf(factors.values()).size() > 1;
        for (Partitions.Partition partition : partitions) {
            partition.spec().set("priority", Collections.binarySearch(tiers, tierOf(partition)) + 1);
            partition
                    .keys()
                    .take("PriorityJobFactor")
                    .filter(_ -> factorsCount)
                    .ifPresent(
                            given -> notes.lost(given, "a partition has one priority, which is taken from its tier"));
        }
        notes.differs(
                conf.file(),
                "tiers become the priorities 1 to " + tiers.size()
                        + ", and a job of a lower one goes first once it has waited some weeks longer");
    }

    /** Karve's points for one of Slurm's. */
    private double scale() {
        long oldest = keys.read(Values::time, "PriorityMaxAge")
                .map(TimeLimit::seconds)
                .orElse(WEEK);
        double age = weights.getOrDefault("Age", 0.0);
        double least = weights.values().stream()
                .filter(weight -> weight > 0)
                .min(Double::compare)
                .orElse(1.0);
        double greatest = Math.max(1, Collections.max(weights.values()));
        if (weights.values().stream().anyMatch(weight -> weight > 0)) {
            notes.differs(
                    conf.file(),
                    age > 0
                            ? "a job's age goes on counting after PriorityMaxAge"
                            : "age always counts, so the least PriorityWeight is made worth four weeks of waiting");
        }
        return Math.min(MOST / greatest, age > 0 ? oldest / 60.0 / age : FOUR_WEEKS / least);
    }

    /** Slurm divides these priorities by the highest. Gives the weight, and changes the priorities where that would be too small. */
    private long spread(Map<Fields, Integer> priorities, double points, String flag, int usual, int most) {
        int highest = priorities.values().stream().max(Integer::compare).orElse(0);
        boolean divided = highest > 0 && !flags.contains("no_normal_all") && !flags.contains("no_normal_" + flag);
        double each = divided ? points / highest : points;
        boolean rescaled = each > 0 && each < COARSE && highest > 1;
        long weight = rescaled ? (long) Math.ceil(each * highest / most) : Math.round(each);
        if (Set.copyOf(priorities.values()).size() > 1) {
            priorities.forEach((spec, priority) -> {
                long own = rescaled ? Math.min(most, Math.round(priority * each / weight)) : priority;
                if (own != usual || spec.get("priority").isPresent()) {
                    spec.set("priority", own);
                }
            });
        }
        return weight;
    }
}
