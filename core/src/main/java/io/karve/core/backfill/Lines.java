package io.karve.core.backfill;

import io.karve.core.allocation.Need;
import io.karve.core.priority.Member;
import java.util.Arrays;
import java.util.Set;

/**
 * The lines of one lane, as a table in no order, so that a change of priorities sorts nothing. A pass reads whole columns,
 * which for 100,000 lines takes a fraction of the time of following as many references.
 */
final class Lines {
    private final Numbering<Member> members = new Numbering<>();
    private final Numbering<Need> roughNeeds = new Numbering<>();
    private int size;

    private Line[] lines = new Line[1];
    private int[] member = new int[1];
    private int[] roughNeed = new int[1];
    private long[] grain = new long[1];

    // Of each line's first job.
    private Waiting[] first = new Waiting[1];
    private int[] tier = new int[1];
    private double[] points = new double[1];
    private long[] id = new long[1];

    /** By member, as this ranking has them. */
    private double[] boosts = new double[1];

    private Ranking ranking = Ranking.FLAT;

    int size() {
        return size;
    }

    Set<Member> members() {
        return members.inUse();
    }

    /** Comes after each change of a line. One that has become empty is gone. */
    void update(Line line) {
        if (line.isEmpty()) {
            remove(line.row);
            return;
        }
        if (line.row < 0) {
            append(line);
        }
        first[line.row] = line.first();
        tier[line.row] = line.first().tier();
        points[line.row] = line.first().points() + line.bonus;
        id[line.row] = line.first().id().value();
    }

    private void append(Line line) {
        int row = size++;
        if (row == lines.length) {
            lines = Arrays.copyOf(lines, 2 * row);
            member = Arrays.copyOf(member, 2 * row);
            roughNeed = Arrays.copyOf(roughNeed, 2 * row);
            grain = Arrays.copyOf(grain, 2 * row);
            first = Arrays.copyOf(first, 2 * row);
            tier = Arrays.copyOf(tier, 2 * row);
            points = Arrays.copyOf(points, 2 * row);
            id = Arrays.copyOf(id, 2 * row);
            boosts = Arrays.copyOf(boosts, 2 * row);
        }
        line.row = row;
        lines[row] = line;
        member[row] = members.acquire(line.key.member());
        boosts[member[row]] = ranking.boosts().applyAsDouble(line.key.member());
        roughNeed[row] = roughNeeds.acquire(line.need.roundedDown());
        grain[row] = Sieve.grainOf(line.need);
    }

    /** The last row takes its place. */
    private void remove(int row) {
        members.release(member[row]);
        roughNeeds.release(roughNeed[row]);
        int last = --size;
        if (row < last) {
            lines[row] = lines[last];
            lines[row].row = row;
            member[row] = member[last];
            roughNeed[row] = roughNeed[last];
            grain[row] = grain[last];
            update(lines[row]);
        }
        Arrays.fill(lines, last, last + 1, null);
        Arrays.fill(first, last, last + 1, null);
    }

    void rankBy(Ranking order) {
        if (!order.equals(ranking)) {
            ranking = order;
            for (int number = 0; number < members.bound(); number++) {
                boosts[number] = order.boosts().applyAsDouble(members.get(number));
            }
        }
    }

    Line line(int row) {
        return lines[row];
    }

    long grain(int row) {
        return grain[row];
    }

    /** The number of a lesser need that many lines have in common. */
    int roughNeedOf(int row) {
        return roughNeed[row];
    }

    Numbering<Need> roughNeeds() {
        return roughNeeds;
    }

    Ranked ranked(int row) {
        double boost = boosts[member[row]];
        return new Ranked(first[row], tier[row], points[row] + boost, id[row], boost);
    }

    /** As {@link #ranked} would compare. */
    int compare(int row, Ranked other) {
        int order = Ranked.compare(tier[row], points[row] + boosts[member[row]], id[row], other);
        return order != 0 ? order : ranked(row).compareTo(other);
    }
}
