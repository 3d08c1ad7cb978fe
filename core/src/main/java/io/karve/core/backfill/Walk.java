package io.karve.core.backfill;

import io.karve.core.allocation.Need;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Goes through the queue in order, coming to the first job of each line and to those that it is told to follow. Meanwhile
 * jobs may only be added behind the present one, in the same lines.
 */
final class Walk {
    /** What is left of one lane. */
    private static final class Rest {
        final Lines lines;
        PriorityQueue<Ranked> jobs;

        /** Until then it holds only the next line of each member. */
        boolean sifted;

        Rest(Lines lines, List<Ranked> jobs) {
            this.lines = lines;
            this.jobs = new PriorityQueue<>(jobs);
        }
    }

    private final Ranking order;
    private final List<Rest> rests = new ArrayList<>();
    private @Nullable Rest lane;
    private @Nullable Ranked present;

    Walk(WaitingJobs queue, Ranking order, Predicate<Waiting.Lane> wanted) {
        this.order = order;
        queue.lanes().forEach((name, lines) -> {
            if (wanted.test(name)) {
                var firsts = new ArrayList<Ranked>(lines.byMember().size());
                lines.byMember()
                        .forEach((member, own) -> firsts.add(
                                new Ranked(own.first().first(), order.boosts().applyAsDouble(member))));
                rests.add(new Rest(lines, firsts));
            }
        });
    }

    /** Absent at the end. */
    @Nullable
    Waiting next() {
        Rest best = null;
        for (Rest rest : rests) {
            if (!rest.jobs.isEmpty() && (best == null || rest.jobs.element().compareTo(best.jobs.element()) < 0)) {
                best = rest;
            }
        }
        if (best == null) {
            return null;
        }
        lane = best;
        present = best.jobs.remove();
        Waiting job = present.job();
        if (!best.sifted && job.isFirst()) {
            Line later = Objects.requireNonNull(
                            best.lines.byMember().get(job.line().key.member()))
                    .higher(job.line());
            if (later != null) {
                best.jobs.add(new Ranked(later.first(), present.boost()));
            }
        }
        return job;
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

    int linesInLane() {
        return lane().lines.size();
    }

    /** In the present lane, comes only to the lines whose need passes the test, and to these others. */
    void sift(Predicate<Need> wanted, Set<Line> others) {
        Rest rest = lane();
        var kept = new ArrayList<Ranked>();
        for (Ranked ranked : rest.jobs) {
            Line line = ranked.job().line();
            if ((rest.sifted || !ranked.job().isFirst()) && (wanted.test(line.need) || others.contains(line))) {
                kept.add(ranked);
            }
        }
        if (!rest.sifted) {
            Consumer<Line> keep = line -> {
                Ranked first = order.rank(line.first());
                if (first.compareTo(Objects.requireNonNull(present)) > 0) {
                    kept.add(first);
                }
            };
            rest.lines.forEachWith(wanted, keep);
            others.stream().filter(line -> !wanted.test(line.need)).forEach(keep);
        }
        rest.sifted = true;
        rest.jobs = new PriorityQueue<>(kept);
    }
}
