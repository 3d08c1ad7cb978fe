package io.karve.core.backfill;

import io.karve.core.allocation.Need;
import io.karve.core.allocation.Portion;
import java.util.List;

/**
 * The most memory that any gap has, for each count of cores and GPUs and each length, in steps of about a fifth. One
 * look-up tells of most jobs that no node has room for their largest part.
 */
final class Sieve {
    private static final int STEPS = 64;
    private static final int MOST_GPUS = 8;
    private static final int MINUTE = 60_000;

    private final int[] megabytes = new int[(MOST_GPUS + 1) * STEPS * STEPS];

    Sieve(List<Gaps.Gap> gaps) {
        for (Gaps.Gap gap : gaps) {
            int cell = cellOf(gap.cores(), Long.bitCount(gap.gpus()), gap.length());
            megabytes[cell] = Math.max(megabytes[cell], capped(gap.megabytes()));
        }
        // What a gap holds, so does one with more GPUs, more length or more cores.
        for (int cell = megabytes.length - STEPS * STEPS - 1; cell >= 0; cell--) {
            megabytes[cell] = Math.max(megabytes[cell], megabytes[cell + STEPS * STEPS]);
        }
        for (int cell = megabytes.length - 2; cell >= 0; cell--) {
            int longer = cell / STEPS % STEPS == STEPS - 1 ? 0 : megabytes[cell + STEPS];
            int wider = cell % STEPS == STEPS - 1 ? 0 : megabytes[cell + 1];
            megabytes[cell] = Math.max(megabytes[cell], Math.max(longer, wider));
        }
    }

    private static int step(long amount) {
        int shift = Math.max(0, Long.SIZE - 3 - Long.numberOfLeadingZeros(amount));
        return (int) Math.min(STEPS - 1, 4L * shift + (amount >> shift));
    }

    private static int cellOf(int cores, int gpus, long length) {
        return (Math.min(gpus, MOST_GPUS) * STEPS + step(Math.max(0, length) / MINUTE)) * STEPS + step(cores);
    }

    private static int capped(long megabytes) {
        return (int) Math.min(megabytes, Integer.MAX_VALUE);
    }

    /** All that a sieve asks of a need, as one number. */
    static long grainOf(Need need) {
        Portion part = need.largest();
        return ((long) cellOf(part.cores(), part.gpus(), need.window()) << Integer.SIZE) + capped(part.megabytes());
    }

    boolean passes(long grain) {
        return (int) grain <= megabytes[(int) (grain >> Integer.SIZE)];
    }
}
