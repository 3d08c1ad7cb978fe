package io.karve.jobspec.value;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** Finds what a user probably meant. */
public final class Spelling {
    private Spelling() {}

    /** The candidate that the fewest slips turn into the word, if those are few for its length. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        int allowed = Math.clamp(word.length() / 3, 1, 3);
        return candidates.stream()
                .filter(candidate -> Math.abs(candidate.length() - word.length()) <= allowed)
                .filter(candidate -> slips(word, candidate) <= allowed)
                .min(Comparator.comparingInt(candidate -> slips(word, candidate)));
    }

    /** A slip adds, drops or changes a letter, or swaps two. */
    private static int slips(String typed, String meant) {
        int[][] cost = new int[typed.length() + 1][meant.length() + 1];
        for (int t = 0; t <= typed.length(); t++) {
            for (int m = 0; m <= meant.length(); m++) {
                if (t == 0 || m == 0) {
                    cost[t][m] = t + m;
                    continue;
                }
                int change = typed.charAt(t - 1) == meant.charAt(m - 1) ? 0 : 1;
                cost[t][m] = Math.min(cost[t - 1][m - 1] + change, Math.min(cost[t - 1][m], cost[t][m - 1]) + 1);
                if (t > 1
                        && m > 1
                        && typed.charAt(t - 1) == meant.charAt(m - 2)
                        && typed.charAt(t - 2) == meant.charAt(m - 1)) {
                    cost[t][m] = Math.min(cost[t][m], cost[t - 2][m - 2] + 1);
                }
            }
        }
        return cost[typed.length()][meant.length()];
    }
}
