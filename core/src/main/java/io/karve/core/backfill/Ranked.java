package io.karve.core.backfill;

/** An entry with all its points at one moment. The lesser is ahead. */
record Ranked(Waiting job, int tier, double points, double boost) implements Comparable<Ranked> {
    /** The boost is its member's. */
    Ranked(Waiting job, double boost) {
        this(job, job.tier(), job.points() + job.line().bonus + boost, boost);
    }

    @Override
    public int compareTo(Ranked other) {
        int order = tier != other.tier ? Integer.compare(tier, other.tier) : Double.compare(other.points, points);
        return order != 0 ? order : job.compareTo(other.job);
    }
}
