package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.hardware.Share;
import io.karve.core.job.Association;
import io.karve.core.job.Attempt;
import io.karve.core.job.HetPart;
import io.karve.core.job.Owner;
import io.karve.core.job.Start;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.Limits;
import io.karve.core.site.Measure;
import io.karve.core.site.QosConfig;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The nodes together never hold more than the licences, the limits and the arrays' throttles allow. */
record LimitPromises(World world) {
    private record Held(Trail trail, Share share, String partition) {
        Association association() {
            return trail.start().association();
        }
    }

    /** After a node has begun to hold the share. */
    void held(Trail trail, Share share) {
        if (world.truth.isOverlooked(trail)) {
            return;
        }
        Store store = world.store;
        List<Trail> counted = world.truth.live.stream()
                .filter(each -> !world.truth.isOverlooked(each))
                .toList();
        for (String name : trail.start().licenses().counts().keySet()) {
            require(
                    counted.stream()
                                    .mapToInt(each -> each.start().licenses().of(name))
                                    .sum()
                            <= store.settings.licenses().of(name),
                    "no licence is given twice",
                    trail.attempt);
        }
        Store.Row array = trail.row.array;
        if (array != null) {
            require(
                    counted.stream()
                                    .filter(each -> array.equals(each.row.array))
                                    .count()
                            <= array.mostAtOnce,
                    "no more tasks run than the throttle allows",
                    trail.attempt);
        }
        Held own = of(trail, share);
        Limits ofPartition = store.partition(own.partition).terms().limits();
        if (!ofPartition.equals(Limits.NONE)) {
            world.coverage.count(Feature.PARTITION_LIMITS);
        }
        requireKept(ofPartition, own, counted, held -> held.partition.equals(own.partition));
        for (QosConfig qos : store.qos) {
            requireKept(
                    qos.limits(), own, counted, held -> held.association().qos().equals(qos.name()));
        }
        for (AccountConfig account : store.accounts) {
            requireKept(
                    account.limits(),
                    own,
                    counted,
                    held -> isUnder(held.association().account(), account));
        }
    }

    private boolean isUnder(String name, AccountConfig account) {
        return name.equals(account.name())
                || world.store.accounts.stream()
                        .anyMatch(child -> child.parent().equals(account.name()) && isUnder(name, child));
    }

    private static Held of(Trail trail, Share share) {
        Start start = trail.start();
        int place = start.allocation().shares().indexOf(share);
        for (HetPart part : start.parts()) {
            place -= part.size().nodes();
            if (place < 0) {
                return new Held(trail, share, part.partition());
            }
        }
        return new Held(trail, share, start.partition());
    }

    private static void requireKept(Limits limits, Held own, List<Trail> counted, Predicate<Held> under) {
        if (limits.equals(Limits.NONE) || !under.test(own)) {
            return;
        }
        List<Held> all = counted.stream()
                .flatMap(trail -> trail.live.values().stream().map(share -> of(trail, share)))
                .filter(under)
                .toList();
        Owner user = own.trail.row.job.owner();
        requireKept(limits.total(), all);
        requireKept(
                limits.perUser(),
                all.stream()
                        .filter(held -> held.trail.row.job.owner().equals(user))
                        .toList());
    }

    private static void requireKept(Map<Measure, Long> limits, List<Held> all) {
        List<Attempt> attempts =
                all.stream().map(held -> held.trail.attempt).distinct().toList();
        limits.forEach((measure, most) -> {
            int amount = switch (measure) {
                case RUNNING_JOBS, SUBMITTED_JOBS -> attempts.size();
                case NODES -> all.size();
                case CORES -> all.stream().mapToInt(held -> held.share.cpus()).sum();
                case GPUS ->
                    all.stream().mapToInt(held -> held.share.gpus().size()).sum();
                case SECONDS -> 0;
            };
            require(amount <= most, "limits hold", List.of(measure, attempts));
        });
    }
}
