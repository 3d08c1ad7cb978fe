package io.karve.core.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What holds the nodes of one partition from now on, and the room that is left for a new job. */
public record Blueprint(Instant now, List<Lane> lanes, List<Gap> gaps) {
    /** The cores that are taken from a time until the next such level. */
    public record Level(Instant from, int running, int reserved, int closed) {}

    /** The levels at so many even steps of a span. All of a closed node that no job holds counts as closed. */
    public List<Level> levels(Duration span, int steps) {
        long step = Math.max(1, span.toMillis() / steps);
        int[] running = new int[steps];
        int[] reserved = new int[steps];
        int[] closed = new int[steps];
        for (Lane lane : lanes) {
            int[] held = new int[steps];
            for (Lane.Stay stay : lane.stays()) {
                for (int at = stepOf(stay.from(), step, steps), end = stepOf(stay.until(), step, steps);
                        at < end;
                        at++) {
                    (stay.reserved() ? reserved : running)[at] += stay.cores();
                    held[at] += stay.cores();
                }
            }
            var shut = new BitSet();
            shut.set(0, lane.inService() ? 0 : steps);
            lane.closures()
                    .forEach(closure ->
                            shut.set(stepOf(closure.from(), step, steps), stepOf(closure.until(), step, steps)));
            shut.stream().forEach(at -> closed[at] += Math.max(0, lane.cores() - held[at]));
        }
        return IntStream.range(0, steps)
                .mapToObj(at -> new Level(now.plusMillis(at * step), running[at], reserved[at], closed[at]))
                .toList();
    }

    /** The first step that does not begin before the time. */
    private int stepOf(@Nullable Instant time, long step, int steps) {
        return time == null
                ? steps
                : Math.clamp(Math.ceilDiv(time.toEpochMilli() - now.toEpochMilli(), step), 0, steps);
    }
}
