package io.karve.core.backfill;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the queue in order, coming to the first job of each line and to those that it is told to follow. Meanwhile
 * jobs may only be added behind the present one, in the same lines.
 */
final class Walk {
    /** What is left of one lane. */
    private static final class Rest {
        final Batches batches;
        final PriorityQueue<Ranked> jobs = new PriorityQueue<>();
        Function<Batches, Collection<Ranked>> take = Batches::next;

        Rest(Lines lines) {
            batches = new Batches(lines);
        }

        @Nullable
        Ranked peek() {
            while (!batches.havePassed(jobs.peek())) {
                jobs.addAll(take.apply(batches));
            }
            return jobs.peek();
        }
    }

    private final List<Rest> rests = new ArrayList<>();
    private @Nullable Rest lane;
    private @Nullable Ranked present;

    Walk(WaitingJobs queue, Ranking order, Predicate<Waiting.Lane> wanted) {
        queue.lanes().forEach((name, lines) -> {
            if (wanted.test(name)) {
                lines.rankBy(order);
                rests.add(new Rest(lines));
            }
        });
    }

    /** Absent at the end. */
    @Nullable
    Waiting next() {
        present = null;
        for (Rest rest : rests) {
            Ranked first = rest.peek();
            if (first != null && (present == null || first.compareTo(present) < 0)) {
                present = first;
                lane = rest;
            }
        }
        return present == null ? null : lane().jobs.remove().job();
    }

    private Rest lane() {
        return Objects.requireNonNull(lane);
    }

    /** Comes to the next job of the present one's line too. */
    void follow() {
        Ranked ranked = Objects.requireNonNull(present);
        Waiting later = ranked.job().line().after(ranked.job());
        if (later != null) {
            lane().jobs.add(new Ranked(later, ranked.boost()));
        }
    }

    void leaveLane() {
        rests.remove(lane());
    }

    /** The present lane's further lines are taken in this way, which may leave some out. */
    void narrowLane(Function<Batches, Collection<Ranked>> take) {
        lane().take = take;
    }
}
