package io.karve.core.limits;

import io.karve.jobspec.value.JobId;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What jobs hold now, in each circle that has a limit and against each budget. */
final class Books {
    /** The end is in a plan's time, and 0 for a job that does not run. */
    private record Line(Terms terms, Amount amount, long end) {}

    private final Map<JobId, Line> lines = new HashMap<>();
    private final Map<Circle, Amount> held = new HashMap<>();
    private final Map<Circle, NavigableMap<Long, Amount>> byEnd = new HashMap<>();
    private final Map<Holder, Hours> promised = new HashMap<>();

    Amount heldBy(Circle circle) {
        return held.getOrDefault(circle, Amount.NONE);
    }

    /** From when the running jobs will hold no more than so much of the limit; 0 if they do so now. */
    long whenAtMost(Limit limit, long most) {
        long left = heldBy(limit.circle()).of(limit.measure());
        long time = 0;
        for (Map.Entry<Long, Amount> end : byEnd.getOrDefault(limit.circle(), Collections.emptyNavigableMap())
                .entrySet()) {
            if (left <= most) {
                break;
            }
            time = end.getKey();
            left -= end.getValue().of(limit.measure());
        }
        return time;
    }

    Hours promisedBy(Holder holder) {
        return promised.getOrDefault(holder, Hours.NOTHING);
    }

    /** What the job itself adds to the circle. */
    Amount partOf(JobId job, Circle circle) {
        Line line = lines.get(job);
        return line != null && line.terms().circles.contains(circle)
                ? line.amount().in(circle)
                : Amount.NONE;
    }

    /** Replaces what the job counted for, and says whether that differs. */
    boolean enter(JobId job, Terms terms, Amount amount, long end) {
        boolean counts = !amount.equals(Amount.NONE) && !(terms.circles.isEmpty() && terms.purses.isEmpty());
        Line line = counts ? new Line(terms, amount, end) : null;
        Line before = line == null ? lines.remove(job) : lines.put(job, line);
        if (Objects.equals(before, line)) {
            return false;
        }
        post(before, -1);
        post(line, 1);
        return true;
    }

    boolean remove(JobId job) {
        Line before = lines.remove(job);
        post(before, -1);
        return before != null;
    }

    private void post(@Nullable Line line, int sign) {
        if (line == null) {
            return;
        }
        line.terms()
                .circles
                .forEach(circle ->
                        held.put(circle, heldBy(circle).plus(line.amount().in(circle), sign)));
        if (line.amount().running() > 0) {
            line.terms()
                    .circles
                    .forEach(circle -> byEnd.computeIfAbsent(circle, _ -> new TreeMap<>())
                            .compute(line.end(), (_, before) -> {
                                Amount after = Objects.requireNonNullElse(before, Amount.NONE)
                                        .plus(line.amount().in(circle), sign);
                                return after.running() == 0 ? null : after;
                            }));
        }
        Hours most = line.amount().atMost();
        for (Purse purse : line.terms().purses) {
            Hours before = promisedBy(purse.holder());
            promised.put(purse.holder(), sign > 0 ? before.plus(most) : before.minus(most));
        }
    }
}
