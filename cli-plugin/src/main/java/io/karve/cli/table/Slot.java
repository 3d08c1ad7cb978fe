package io.karve.cli.table;

import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;

/**
 * A column's place in a line.
 *
 * @param width zero for as wide as each value
 */
public record Slot<C>(C column, int width, boolean right, String suffix) {
    private static final int MAX_WIDTH = 10_000;
    private static final int MAX_COLUMNS = 500;

    /** With the limit on a width, this bounds a line. */
    static void requireFew(int columns) {
        if (columns > MAX_COLUMNS) {
            throw new InvalidInputException("a format has at most " + MAX_COLUMNS + " columns");
        }
    }

    /** Reads {@code [.][WIDTH][SUFFIX]}, where the dot aligns to the right. */
    static <C> Slot<C> parse(C column, String text) {
        boolean right = text.startsWith(".");
        int start = right ? 1 : 0;
        int end = endOfDigits(text, start);
        return new Slot<>(
                column, end == start ? 0 : parseWidth(text.substring(start, end)), right, text.substring(end));
    }

    public static int parseWidth(String digits) {
        if (digits.isEmpty()
                || digits.length() > 5
                || endOfDigits(digits, 0) < digits.length()
                || Integer.parseInt(digits) > MAX_WIDTH) {
            throw new InvalidInputException("\"" + digits + "\" is not a width; give a number up to " + MAX_WIDTH);
        }
        return Integer.parseInt(digits);
    }

    static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    /** Appends the value made harmless, padded to the width, and the suffix. */
    public void append(StringBuilder line, String value) {
        int padding = width == 0 ? 0 : Math.max(0, width - Text.width(value));
        line.repeat(' ', right ? padding : 0)
                .append(Controls.masked(value))
                .repeat(' ', right ? 0 : padding)
                .append(suffix);
    }

    /** The value cut to the width, ending in the mark if anything was lost. */
    public String cut(String value, String mark) {
        return width == 0 || Text.width(value) <= width
                ? value
                : value.substring(0, value.offsetByCodePoints(0, width - mark.length()))
                        .concat(mark);
    }
}
