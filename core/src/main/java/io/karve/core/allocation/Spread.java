package io.karve.core.allocation;

/** How tasks are shared among nodes, for jobs and steps alike. */
public final class Spread {
    private Spread() {}

    /** Deals the tasks out in turn, passing over the nodes that are full. The capacities must hold them all. */
    public static int[] evenly(int tasks, int[] capacities) {
        int[] counts = new int[capacities.length];
        for (int left = tasks; left > 0; ) {
            int open = 0;
            for (int i = 0; i < counts.length; i++) {
                open += counts[i] < capacities[i] ? 1 : 0;
            }
            int rounds = Math.max(1, left / open);
            for (int i = 0; i < counts.length && left > 0; i++) {
                int more = Math.clamp(capacities[i] - counts[i], 0, rounds);
                counts[i] += more;
                left -= more;
            }
        }
        return counts;
    }
}
