package io.karve.core.waste;

import io.karve.core.job.Pause;
import io.karve.core.job.Pauses;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What has been seen of one attempt, in a fixed size. Only measured rest counts: a gap or a missing figure ends it as
 * work does.
 */
public record Watch(Instant until, Instant idleSince, Instant gpusIdleSince, Tally cpus, Tally gpus, Tally memory) {
    public static final Watch NONE =
            new Watch(Instant.MIN, Instant.MIN, Instant.MIN, Tally.NONE, Tally.NONE, Tally.NONE);

    /** One figure, over the seconds for which it was measured. */
    public record Tally(double seconds, double sum, double most) {
        private static final Tally NONE = new Tally(0, 0, 0);
        private static final double ENOUGH = 0.9;

        private Tally plus(@Nullable Double figure, Duration length) {
            double more = length.toMillis() / 1000.0;
            return figure == null ? this : new Tally(seconds + more, sum + figure * more, Math.max(most, figure));
        }

        /** Empty unless nearly all of the run was measured. Samples go on while a job is suspended. */
        Optional<Tally> covering(Duration ran, Duration paused) {
            double running = seconds - paused.toMillis() / 1000.0;
            return running > 0 && running >= ENOUGH * ran.toSeconds()
                    ? Optional.of(new Tally(running, sum, most))
                    : Optional.empty();
        }

        double mean() {
            return sum / seconds;
        }
    }

    public Watch after(Reading reading, boolean holdsGpus) {
        Duration length = reading.length();
        return new Watch(
                reading.until(),
                since(idleSince, reading, reading.allRests(holdsGpus)),
                since(gpusIdleSince, reading, holdsGpus && reading.gpusRest()),
                cpus.plus(reading.cpus(), length),
                gpus.plus(reading.gpus(), length),
                memory.plus(reading.memory(), length));
    }

    private Instant since(Instant before, Reading reading, boolean rests) {
        return !rests ? reading.until() : reading.from().isAfter(until) ? reading.from() : before;
    }

    public Duration idleFor(Pauses pauses) {
        return sinceLastPause(idleSince, pauses);
    }

    Duration gpusIdleFor(Pauses pauses) {
        return sinceLastPause(gpusIdleSince, pauses);
    }

    private Duration sinceLastPause(Instant since, Pauses pauses) {
        Instant resumed = pauses.over().stream()
                .map(Pause::until)
                .reduce(since, (one, other) -> Collections.max(List.of(one, other)));
        return pauses.isPaused() || resumed.isAfter(until) ? Duration.ZERO : Duration.between(resumed, until);
    }
}
