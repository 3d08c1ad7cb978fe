package io.karve.core.backfill;

/**
 * An entry with all its points at one moment. The lesser is ahead.
 *
 * @param boost the part of the points that its member's fair-share gives
 */
record Ranked(Waiting job, int tier, double points, long id, double boost) implements Comparable<Ranked> {
    Ranked(Waiting job, double boost) {
        this(job, job.tier(), job.points() + job.line().bonus + boost, job.id().value(), boost);
    }

    static int compare(int tier, double points, long id, Ranked other) {
        if (tier != other.tier) {
            return Integer.compare(tier, other.tier);
        }
        return points < other.points ? 1 : points > other.points ? -1 : Long.compare(id, other.id);
    }

    @Override
    public int compareTo(Ranked other) {
        int order = compare(tier, points, id, other);
        return order != 0 ? order : Integer.compare(job.choice(), other.job.choice());
    }
}
