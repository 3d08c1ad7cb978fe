package io.karve.core.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One machine's time of day, which may jump either way. Its timers go by the timeline all the same. */
final class WallClock {
    private final Timeline timeline;
    private Duration offset = Duration.ZERO;

    WallClock(Timeline timeline) {
        this.timeline = timeline;
    }

    Instant now() {
        return timeline.now().plus(offset);
    }

    void step() {
        Duration step = timeline.upTo(Duration.ofSeconds(timeline.oneOf(List.of(1, 20, 120, 3600))));
        offset = timeline.chance(0.5) ? offset.plus(step) : offset.minus(step);
        timeline.note("a clock shows", now());
    }
}
