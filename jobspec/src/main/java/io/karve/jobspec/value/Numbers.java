package io.karve.jobspec.value;

import java.util.List;
import java.util.StringJoiner;

/** Whole numbers as users type them and as Slurm prints them. */
public final class Numbers {
    private Numbers() {}

    public static int parse(String text, int least, int most) {
        try {
            int number = Integer.parseInt(text.strip());
            if (number < least || number > most) {
                throw outside(least, most);
            }
            return number;
        } catch (NumberFormatException e) {
            throw outside(least, most);
        }
    }

    private static InvalidInputException outside(int least, int most) {
        return new InvalidInputException("expected a whole number from " + least + " to " + most);
    }

    /** With leading zeros up to the width. */
    public static String padded(long number, int width) {
        String digits = Long.toString(number);
        return digits.length() >= width ? digits : "0".repeat(width - digits.length()) + digits;
    }

    /** One count for each node, as in SLURM_TASKS_PER_NODE: 4(x2),1. */
    public static String counts(List<Integer> counts) {
        var runs = new StringJoiner(",");
        int start = 0;
        while (start < counts.size()) {
            int end = start + 1;
            while (end < counts.size() && counts.get(end).equals(counts.get(start))) {
                end++;
            }
            runs.add(counts.get(start) + (end - start == 1 ? "" : "(x" + (end - start) + ")"));
            start = end;
        }
        return runs.toString();
    }
}
