package io.karve.core.allocation;

import io.karve.jobspec.value.Resources;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** What is free on one node over time, from now on. A plan reads every node's, so each is one flat array. */
public final class Profile {
    public static final long NEVER = Long.MAX_VALUE;

    private static final int TIME = 0;
    private static final int CORES = 1;
    private static final int MEGABYTES = 2;
    private static final int GPUS = 3;
    private static final int WIDTH = 4;

    /** Each step lasts until the next one's time. The first has begun already. */
    private long[] steps;

    /** By step; absent on a node that has none. */
    private Resources @Nullable [] resources;

    private int size;

    /** From this time on room only comes free, as it does throughout until something is planned. */
    private long risesFrom = Long.MIN_VALUE;

    private Profile(long[] steps, Resources @Nullable [] resources, int size) {
        this.steps = steps;
        this.resources = resources;
        this.size = size;
    }

    /** The tenancies come in the order of their ends. A node that opens later than at once has none. */
    static Profile of(Room offered, List<Host.Tenancy> tenancies, long opens, long now) {
        boolean open = opens <= now;
        int most = tenancies.size() + 2;
        var profile =
                new Profile(new long[most * WIDTH], offered.resources().isEmpty() ? null : new Resources[most], most);
        int first = most;
        long later = NEVER;
        Room room = offered;
        for (Host.Tenancy tenancy : tenancies.reversed()) {
            // A job that is overdue is expected to leave at any moment.
            long time = Math.max(tenancy.until(), now + 1);
            if (time < later) {
                profile.set(--first, time, room);
                later = time;
            }
            room = room.minus(tenancy.room());
        }
        if (!open && opens < later) {
            profile.set(--first, opens, room);
        }
        profile.set(--first, Long.MIN_VALUE, open ? room : Room.NONE);
        profile.shift(first, 0);
        return profile;
    }

    public Profile copy() {
        var copy = new Profile(steps.clone(), resources == null ? null : resources.clone(), size);
        copy.risesFrom = risesFrom;
        return copy;
    }

    private long time(int step) {
        return step < size ? steps[step * WIDTH + TIME] : NEVER;
    }

    private Resources resources(int step) {
        return resources == null ? Resources.NONE : resources[step];
    }

    private Room room(int step) {
        int at = step * WIDTH;
        return new Room((int) steps[at + CORES], steps[at + MEGABYTES], steps[at + GPUS], resources(step));
    }

    private void set(int step, long time, Room room) {
        int at = step * WIDTH;
        steps[at + TIME] = time;
        steps[at + CORES] = room.cores();
        steps[at + MEGABYTES] = room.megabytes();
        steps[at + GPUS] = room.gpus();
        if (resources != null) {
            resources[step] = room.resources();
        }
    }

    /** Moves the steps from one on to another place. */
    private void shift(int from, int to) {
        int count = size - from;
        size = to + count;
        if (size * WIDTH > steps.length) {
            steps = Arrays.copyOf(steps, 2 * size * WIDTH);
            resources = resources == null ? null : Arrays.copyOf(resources, 2 * size);
        }
        System.arraycopy(steps, from * WIDTH, steps, to * WIDTH, count * WIDTH);
        if (resources != null) {
            System.arraycopy(resources, from, resources, to, count);
        }
    }

    /** Most questions are about now, or about the end of what is planned. */
    private int stepAt(long time) {
        if (risesAfter(Long.MIN_VALUE) && time < time(1)) {
            return 0;
        }
        int high = size - 1;
        int low = high;
        for (int stride = 1; time(low) > time; stride *= 2) {
            high = low - 1;
            low = Math.max(0, low - stride);
        }
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (time(middle) <= time) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Whether what is free then stays free. */
    public boolean risesAfter(long time) {
        return time >= risesFrom;
    }

    /** What is free throughout, from one time until before another. */
    public Room during(long from, long until) {
        int step = stepAt(from);
        Room room = room(step);
        while (!risesAfter(from) && room.cores() > 0 && time(++step) < until) {
            room = room.meet(room(step));
        }
        return room;
    }

    /** The first time from one on, and before another, when the portion is free for so long. */
    public long firstFit(Portion portion, long length, long from, long before) {
        long start = from;
        for (int step = stepAt(from); start < before; step++) {
            int at = step * WIDTH;
            if (!portion.fitsIn(steps[at + CORES], steps[at + MEGABYTES], steps[at + GPUS], resources(step))) {
                start = time(step + 1);
            } else if (risesAfter(start) || time(step + 1) >= start + length) {
                return start;
            }
        }
        return NEVER;
    }

    public long changeAfter(long time) {
        return time(stepAt(time) + 1);
    }

    /** Tells of each room that is free from now on and of its end, the largest and shortest first. */
    public void forEachGap(ObjLongConsumer<Room> gap) {
        Room room = room(0);
        for (int step = 1; step < size && !risesAfter(Long.MIN_VALUE) && room.cores() > 0; step++) {
            Room later = room(step);
            if (!later.covers(room)) {
                gap.accept(room, time(step));
                room = room.meet(later);
            }
        }
        if (room.cores() > 0) {
            gap.accept(room, NEVER);
        }
    }

    /** Only for a {@link #copy}. */
    public void take(Room taken, long from, long until) {
        risesFrom = Math.max(risesFrom, from);
        int first = split(from);
        int end = split(until);
        for (int step = first; step < end; step++) {
            set(step, time(step), room(step).minus(taken));
        }
    }

    /** The step that begins at this time. */
    private int split(long time) {
        int step = stepAt(time);
        if (time(step) == time) {
            return step;
        }
        shift(step, step + 1);
        steps[(step + 1) * WIDTH + TIME] = time;
        return step + 1;
    }
}
