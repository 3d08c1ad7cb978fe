package io.karve.core.simulation;

import java.time.Duration;
import java.time.Instant;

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
        send(timeline.lag(), delivery);
    }

    void send(Duration delay, Runnable delivery) {
        Instant due = timeline.now().plus(delay);
        last = due.isAfter(last) ? due : last;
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
