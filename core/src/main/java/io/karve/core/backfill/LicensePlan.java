package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Horizon;
import io.karve.core.allocation.LicensePool;
import io.karve.jobspec.value.Licenses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How many of each licence are free over time, from now on. */
final class LicensePlan {
    private final LicensePool pool;
    private final long now;

    /** Each count lasts until the next key. */
    private final Map<String, NavigableMap<Long, Long>> free = new HashMap<>();

    LicensePlan(LicensePool pool, long now) {
        this.pool = pool;
        this.now = now;
    }

    private NavigableMap<Long, Long> stepsOf(String name) {
        return free.computeIfAbsent(name, _ -> {
            var steps = new TreeMap<>(Map.of(now, pool.free(name)));
            for (LicensePool.Held held : pool.holders().values()) {
                if (held.licenses().of(name) > 0) {
                    steps.merge(
                            Math.max(held.until(), now + 1),
                            (long) held.licenses().of(name),
                            Long::sum);
                }
            }
            long sum = 0;
            for (Map.Entry<Long, Long> step : steps.entrySet()) {
                sum += step.getValue();
                step.setValue(sum);
            }
            return steps;
        });
    }

    /** The first time from this one on at which the job could have all its licences for as long as it may run. */
    OptionalLong earliest(long from, Demand demand) {
        Licenses wanted = demand.shape().licenses();
        long time = from;
        for (long tried = -1; tried != time && !wanted.isEmpty(); ) {
            tried = time;
            for (String name : wanted.counts().keySet()) {
                Long next = pastShortage(name, wanted.of(name), time, demand);
                if (next == null) {
                    return OptionalLong.empty();
                }
                time = next;
            }
        }
        return OptionalLong.of(time);
    }

    boolean allow(long start, Demand demand) {
        Licenses wanted = demand.shape().licenses();
        return wanted.isEmpty()
                || wanted.counts().keySet().stream()
                        .allMatch(name -> Objects.equals(pastShortage(name, wanted.of(name), start, demand), start));
    }

    /** The start itself if nothing is short from there on, else the end of the first shortage, if it has one. */
    private @Nullable Long pastShortage(String name, int count, long start, Demand demand) {
        NavigableMap<Long, Long> steps = stepsOf(name);
        long until = start + Horizon.window(demand.leeway().spanFrom(start));
        for (Map.Entry<Long, Long> step : steps.subMap(Objects.requireNonNull(steps.floorKey(start)), until)
                .entrySet()) {
            if (step.getValue() < count) {
                return steps.higherKey(step.getKey());
            }
        }
        return start;
    }

    void take(Licenses licenses, long from, long until) {
        licenses.counts().forEach((name, count) -> {
            NavigableMap<Long, Long> steps = stepsOf(name);
            for (long time : List.of(until, from)) {
                steps.put(time, Objects.requireNonNull(steps.floorEntry(time)).getValue());
            }
            steps.subMap(from, until).replaceAll((_, left) -> left - count);
        });
    }
}
