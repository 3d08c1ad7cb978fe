package io.karve.core.allocation;

/** How tasks are shared among nodes, for jobs and steps alike. */
public final class Spread {
    private Spread() {}

    /** Deals the tasks out in turn, passing over the nodes that are full. The capacities must hold them all. */
    public static int[] evenly(int tasks, int[] capacities) {
        int[] counts = new int[capacities.length];
        int left = tasks;
        for (int i = 0; left > 0; i = (i + 1) % counts.length) {
            if (counts[i] < capacities[i]) {
                counts[i]++;
                left--;
            }
        }
        return counts;
    }
}
