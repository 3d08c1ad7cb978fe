package io.karve.jobspec.value;

/** Bounds the memory of the sets in one input. Each takes a bit for every number up to its highest, however short its text. */
public final class Allowance {
    private static final int MOST_BITS = 500_000_000;

    private long bits;

    public IndexSet take(IndexSet set) {
        bits += set.last() + 1;
        if (bits > MOST_BITS) {
            throw new InvalidInputException("the highest numbers of all the ranges may add up to " + MOST_BITS
                    + "; join some into one, as in 1,5,10-20");
        }
        return set;
    }
}
