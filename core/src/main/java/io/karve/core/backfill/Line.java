package io.karve.core.backfill;

import io.karve.core.allocation.Demand;
import io.karve.core.allocation.Need;
import io.karve.core.allocation.Shape;
import io.karve.core.job.Association;
import io.karve.core.priority.Member;
import java.util.Collection;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One user's waiting jobs of one shape. They fit, and are held back, together, and their order never changes. */
final class Line {
    record Key(Shape shape, Member member, long uid, Association association, boolean overdue) {}

    final Key key;
    final Waiting.Lane lane;
    final Need need;
    private final NavigableSet<Waiting> jobs = new TreeSet<>();
    private @Nullable Waiting first;

    /** The points that all its jobs have in common, as of when they were last asked for. */
    double bonus;

    /** Its place in its lane's {@link Lines}. */
    int row = -1;

    Line(Key key, Demand demand) {
        this.key = key;
        lane = new Waiting.Lane(key.shape().partition(), key.shape().reservation());
        need = demand.need();
    }

    boolean isEmpty() {
        return first == null;
    }

    Waiting first() {
        return Objects.requireNonNull(first);
    }

    @Nullable
    Waiting after(Waiting job) {
        return jobs.higher(job);
    }

    /** Those behind the first. */
    Collection<Waiting> others() {
        return jobs.size() == 1 ? List.of() : jobs.tailSet(first(), false);
    }

    void add(Waiting job) {
        jobs.add(job);
        first = jobs.first();
    }

    void remove(Waiting job) {
        jobs.remove(job);
        first = jobs.isEmpty() ? null : jobs.first();
    }
}
