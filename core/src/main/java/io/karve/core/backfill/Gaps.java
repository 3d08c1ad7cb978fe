package io.karve.core.backfill;

import io.karve.core.allocation.Host;
import io.karve.core.allocation.Need;
import io.karve.core.allocation.Portion;
import io.karve.core.allocation.Room;
import io.karve.jobspec.value.Resources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The room that some nodes have from now on. The gaps are sorted out by powers of two of their cores, then memory, GPUs
 * and length, as far as jobs ask for it. So a job is compared with few that are too small for it, however many there are.
 */
final class Gaps {
    /** A node's gaps follow each other, the largest and shortest first. */
    record Gap(Host host, int cores, long megabytes, long gpus, Resources resources, long length) {
        Gap(Host host, Room room, long length) {
            this(host, room.cores(), room.megabytes(), room.gpus(), room.resources(), length);
        }

        boolean holds(Portion portion, long window) {
            return length >= window && portion.fitsIn(cores, megabytes, gpus, resources);
        }
    }

    private static final int MEASURES = 4;

    /** So few are not worth sorting out. */
    static final int FEW = 8;

    private final List<Gap> gaps;
    private final int measure;

    /** Those that have at least each power of two of this measure. */
    private @Nullable Gaps @Nullable [] ample;

    Gaps(List<Gap> gaps) {
        this(gaps, 0);
    }

    private Gaps(List<Gap> gaps, int measure) {
        this.gaps = gaps;
        this.measure = measure;
    }

    boolean isEmpty() {
        return gaps.isEmpty();
    }

    int size() {
        return gaps.size();
    }

    Sieve sieve() {
        return new Sieve(gaps);
    }

    private long measureOf(long cores, long megabytes, long gpus, long length) {
        return switch (measure) {
            case 0 -> cores;
            case 1 -> megabytes;
            case 2 -> gpus;
            default -> length;
        };
    }

    /** Among them are all that hold the portion. */
    private List<Gap> near(Portion portion, long window) {
        Gaps some = this;
        while (some.measure < MEASURES && some.gaps.size() > FEW) {
            long wanted = some.measureOf(portion.cores(), portion.megabytes(), portion.gpus(), window);
            some = some.withAtLeast(Long.SIZE - Long.numberOfLeadingZeros(wanted));
        }
        return some.gaps;
    }

    /** Those whose measure has so many binary digits. */
    private Gaps withAtLeast(int digits) {
        if (ample == null) {
            ample = new Gaps[Long.SIZE];
        }
        Gaps known = ample[digits];
        if (known == null) {
            known = new Gaps(digits == 0 ? gaps : having(1L << (digits - 1), nearestBelow(ample, digits)), measure + 1);
            ample[digits] = known;
        }
        return known;
    }

    private List<Gap> nearestBelow(@Nullable Gaps[] known, int digits) {
        for (int fewer = digits - 1; fewer > 0; fewer--) {
            Gaps more = known[fewer];
            if (more != null) {
                return more.gaps;
            }
        }
        return gaps;
    }

    private List<Gap> having(long least, List<Gap> among) {
        var some = new ArrayList<Gap>();
        for (Gap gap : among) {
            if (measureOf(gap.cores, gap.megabytes, Long.bitCount(gap.gpus), gap.length) >= least) {
                some.add(gap);
            }
        }
        return some;
    }

    /** False only if no job with such a need can start. */
    boolean mayHold(Need need) {
        return hasOne(need.largest(), need.window()) && ((need.nodes() == 1 && need.units() == 0) || addUpTo(need));
    }

    private boolean hasOne(Portion portion, long window) {
        for (Gap gap : near(portion, window)) {
            if (gap.holds(portion, window)) {
                return true;
            }
        }
        return false;
    }

    private boolean addUpTo(Need need) {
        List<Gap> near = near(need.least(), need.window());
        if (near.size() < need.nodes()) {
            return false;
        }
        int nodes = 0;
        long units = 0;
        Host last = null;
        for (Gap gap : near) {
            if (!gap.host.equals(last) && gap.holds(need.least(), need.window())) {
                last = gap.host;
                nodes++;
                units += need.growth().unitsIn(gap.cores, gap.megabytes, Long.bitCount(gap.gpus));
                if (nodes >= need.nodes() && units >= need.units()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** In the order given. */
    List<Host> hosts() {
        return hostsOf(gaps, _ -> true);
    }

    /** Those that may be of use to such a job. */
    List<Host> hostsFor(Need need) {
        return hostsOf(near(need.least(), need.window()), gap -> gap.holds(need.least(), need.window()));
    }

    private static List<Host> hostsOf(List<Gap> some, Predicate<Gap> wanted) {
        var hosts = new ArrayList<Host>();
        for (Gap gap : some) {
            if (wanted.test(gap) && (hosts.isEmpty() || !gap.host.equals(hosts.getLast()))) {
                hosts.add(gap.host);
            }
        }
        return hosts;
    }
}
