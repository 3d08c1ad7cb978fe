package io.karve.core.backfill;

import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Takes the lines of one lane in order, a batch at a time. Each batch is picked in one reading, and is twice the last. */
final class Batches {
    private static final int FIRST = 12;

    /** So few lines are not worth making a {@link Sieve} for. */
    private static final int FEW = 2000;

    private final Lines lines;
    private int wanted = FIRST;

    /** The rows that are still in question, once some have been ruled out. */
    private int @Nullable [] rows;

    private int count;

    /** The last that was taken. */
    private @Nullable Ranked reached;

    private boolean finished;

    Batches(Lines lines) {
        this.lines = lines;
        count = lines.size();
    }

    /** Whether no line that is yet to be taken can be ahead of this entry. */
    boolean havePassed(@Nullable Ranked entry) {
        return finished || (entry != null && reached != null && entry.compareTo(reached) <= 0);
    }

    Collection<Ranked> next() {
        return pick(_ -> true);
    }

    /**
     * Rules out for good the lines that these gaps cannot hold.
     *
     * @param spared those that are taken all the same
     */
    Collection<Ranked> nextWithin(Gaps gaps, Set<Line> spared) {
        var sparedRows = new BitSet();
        spared.forEach(line -> sparedRows.set(line.row));
        sift(count > FEW ? gaps.sieve() : null, sparedRows);
        var asked = new BitSet();
        var tooLarge = new BitSet();
        return pick(row -> {
            int rough = lines.roughNeedOf(row);
            if (!asked.get(rough)) {
                asked.set(rough);
                tooLarge.set(rough, !gaps.mayHold(lines.roughNeeds().get(rough)));
            }
            return (!tooLarge.get(rough) && gaps.mayHold(lines.line(row).need)) || sparedRows.get(row);
        });
    }

    private void sift(@Nullable Sieve sieve, BitSet spared) {
        int[] kept = rows == null ? new int[count] : rows;
        int size = 0;
        for (int i = 0; i < count; i++) {
            int row = rows == null ? i : rows[i];
            kept[size] = row;
            size += sieve == null || sieve.passes(lines.grain(row)) || spared.get(row) ? 1 : 0;
        }
        rows = kept;
        count = size;
    }

    /** The test is dear, and so is put only to lines that would be among the batch. */
    private Collection<Ranked> pick(IntPredicate test) {
        var batch = new PriorityQueue<Ranked>(Comparator.reverseOrder());
        Ranked worst = null;
        int size = 0;
        for (int i = 0; i < count; i++) {
            int row = rows == null ? i : rows[i];
            if (worst == null || lines.compare(row, worst) < 0) {
                if ((reached != null && lines.compare(row, reached) <= 0) || !test.test(row)) {
                    continue;
                }
                batch.add(lines.ranked(row));
                if (batch.size() > wanted) {
                    batch.remove();
                    worst = batch.element();
                }
            }
            if (rows != null) {
                rows[size++] = row;
            }
        }
        count = rows == null ? count : size;
        finished = worst == null;
        reached = worst;
        wanted *= 2;
        return batch;
    }
}
