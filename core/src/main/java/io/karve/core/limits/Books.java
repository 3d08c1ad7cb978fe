package io.karve.core.limits;

import io.karve.jobspec.value.JobId;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What jobs hold now, in each circle that has a limit and against each budget. */
final class Books {
    private record Line(Terms terms, Amount amount) {}

    private final Map<JobId, Line> lines = new HashMap<>();
    private final Map<Circle, Amount> held = new HashMap<>();
    private final Map<Holder, Hours> promised = new HashMap<>();

    Amount heldBy(Circle circle) {
        return held.getOrDefault(circle, Amount.NONE);
    }

    Hours promisedBy(Holder holder) {
        return promised.getOrDefault(holder, Hours.NOTHING);
    }

    /** What the job itself adds to the circle. */
    Amount partOf(JobId job, Circle circle) {
        Line line = lines.get(job);
        return line != null && line.terms().circles.contains(circle) ? line.amount() : Amount.NONE;
    }

    /** Replaces what the job counted for, and says whether that differs. */
    boolean enter(JobId job, Terms terms, Amount amount) {
        boolean counts = !amount.equals(Amount.NONE) && !(terms.circles.isEmpty() && terms.purses.isEmpty());
        Line line = counts ? new Line(terms, amount) : null;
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
        line.terms().circles.forEach(circle -> held.put(circle, heldBy(circle).plus(line.amount(), sign)));
        Hours most = line.amount().atMost();
        for (Purse purse : line.terms().purses) {
            Hours before = promisedBy(purse.holder());
            promised.put(purse.holder(), sign > 0 ? before.plus(most) : before.minus(most));
        }
    }
}
