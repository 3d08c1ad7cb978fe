package io.karve.core.allocation;

/** A number with its noun: 1 node, 2 nodes. */
public final class Count {
    private Count() {}

    public static String of(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
