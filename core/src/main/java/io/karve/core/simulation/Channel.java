package io.karve.core.simulation;

import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** One direction of a connection: in order, late, and losing what is on its way when it is cut. */
final class Channel {
    private final Timeline timeline;
    private Instant last;
    private boolean cut;

    Channel(Timeline timeline) {
        this.timeline = timeline;
        last = timeline.now();
    }

    void send(Runnable delivery) {
        last = Collections.max(List.of(last, timeline.now().plus(timeline.lag())));
        timeline.at(last, () -> {
            if (!cut) {
                delivery.run();
            }
        });
    }

    void cut() {
        cut = true;
    }
}
