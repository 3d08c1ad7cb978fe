package io.karve.node.keeper.steps;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The input and output that the keeper holds for all steps, or for one user's. When that is much, each of those steps is
 * held to a little. So steps which nobody reads cannot fill the keeper's heap, and slow their own user's first.
 */
public final class Backlog {
    private static final int TRICKLE = 4 << 10;
    private static final int USERS_TO_FILL = 4;

    private final long plenty;
    private final @Nullable Backlog whole;
    private final AtomicLong bytes = new AtomicLong();
    private final Map<Long, Backlog> users = new ConcurrentHashMap<>();

    public Backlog(long plenty) {
        this(plenty, null);
    }

    private Backlog(long plenty, @Nullable Backlog whole) {
        this.plenty = plenty;
        this.whole = whole;
    }

    Backlog of(long uid) {
        return users.computeIfAbsent(uid, _ -> new Backlog(plenty / USERS_TO_FILL, this));
    }

    public void add(long more) {
        bytes.addAndGet(more);
        if (whole != null) {
            whole.add(more);
        }
    }

    /** What one step may hold now, if it would like this much. */
    public int share(int wanted) {
        if (bytes.get() >= plenty) {
            return TRICKLE;
        }
        return whole == null ? wanted : whole.share(wanted);
    }
}
