package io.karve.core.charges;

import io.karve.core.job.Association;
import io.karve.core.job.Owner;
import io.karve.core.job.Pause;
import io.karve.core.job.Price;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A time in which a user held resources.
 *
 * @param until absent while it lasts
 */
public record Spell(
        String user,
        Association association,
        Instant from,
        @Nullable Instant until,
        Rate rate) {
    /** What was held. For a spell that sums up many attempts, the average. */
    public record Rate(double price, double cpus, double gpus) {
        public static Rate of(Price price, int cpus, int gpus) {
            return new Rate(price.perHour().doubleValue(), cpus, gpus);
        }
    }

    static List<Spell> of(Owner owner, Start start, @Nullable Instant ended) {
        Size size = Size.of(start.allocation());
        Instant pausedSince = start.pauses().since();
        return new Spell(
                        owner.name(),
                        start.association(),
                        start.at(),
                        pausedSince == null ? ended : pausedSince,
                        Rate.of(start.price(), size.cpus(), size.gpus()))
                .without(start.pauses().over());
    }

    /** 0 while it lasts. */
    long seconds() {
        return until == null ? 0 : Duration.between(from, until).toSeconds();
    }

    /** What is left of it between these pauses, which are in order. */
    public List<Spell> without(List<Pause> pauses) {
        var rest = new ArrayList<Spell>();
        Instant resumed = from;
        for (Pause pause : pauses) {
            Instant stopped = until != null && until.isBefore(pause.from()) ? until : pause.from();
            if (stopped.isAfter(resumed)) {
                rest.add(new Spell(user, association, resumed, stopped, rate));
            }
            resumed = pause.until();
        }
        if (until == null || until.isAfter(resumed)) {
            rest.add(new Spell(user, association, resumed, until, rate));
        }
        return rest;
    }
}
