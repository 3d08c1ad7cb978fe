package io.karve.jobspec.value;

/** The fewest and the most nodes that a job can use: 2, or 2-4. */
public record NodeRange(int min, int max) {
    public static NodeRange parse(String text) {
        int dash = text.indexOf('-');
        int min = Numbers.parse(dash < 0 ? text : text.substring(0, dash), 1, HostList.MAX_NAMES);
        return new NodeRange(min, dash < 0 ? min : Numbers.parse(text.substring(dash + 1), min, HostList.MAX_NAMES));
    }

    @Override
    public String toString() {
        return min == max ? Integer.toString(min) : min + "-" + max;
    }
}
