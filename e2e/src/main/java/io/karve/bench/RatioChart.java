package io.karve.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How many times as fast as its peer Karve is in each row: bars that start from "level", on a logarithmic scale. */
final class RatioChart {
    static final String FOOTNOTE = "* Against kubectl get, not Slurm.";

    private static final int WIDTH = 760;
    private static final int LEVEL = 440;
    private static final int PER_DOUBLING = 54;
    private static final int TOP = 56;
    private static final int ROW = 24;
    private static final List<Double> TICKS = List.of(0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0);

    private record Bar(String title, double ratio, double goal) {}

    private final List<Bar> bars = new ArrayList<>();
    private final StringBuilder svg = new StringBuilder();

    /** A goal of 0 is none. */
    void add(String title, double ratio, double goal) {
        bars.add(new Bar(title, ratio, goal));
    }

    String toSvg() {
        int bottom = TOP + bars.size() * ROW;
        svg.setLength(0);
        line(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='13' fill='#222'>",
                WIDTH, bottom + 50);
        line("<rect width='100%%' height='100%%' fill='#fff'/>");
        line(
                "<text x='12' y='24' font-size='15' font-weight='bold'>Karve's speed as a multiple of tuned Slurm's</text>");
        line("<text x='12' y='42' fill='#555'>Right of 1x Karve is faster. A black mark is the goal.</text>");
        for (double tick : TICKS) {
            line("<path d='M%d %dV%d' stroke='%s'/>", x(tick), TOP, bottom, tick == 1 ? "#222" : "#ddd");
            line(
                    "<text x='%d' y='%d' text-anchor='middle' fill='#555'>%sx</text>",
                    x(tick), bottom + 16, tick < 1 ? "1/" + Math.round(1 / tick) : Math.round(tick));
        }
        for (int row = 0; row < bars.size(); row++) {
            draw(bars.get(row), TOP + row * ROW);
        }
        line("<text x='12' y='%d' fill='#555'>%s</text>", bottom + 38, FOOTNOTE);
        return line("</svg>").toString();
    }

    private void draw(Bar bar, int y) {
        int end = x(bar.ratio());
        line("<text x='12' y='%d'>%s</text>", y + 16, bar.title());
        line(
                "<rect x='%d' y='%d' width='%d' height='14' fill='%s'/>",
                Math.min(end, LEVEL), y + 5, Math.abs(end - LEVEL), bar.ratio() < 1 ? "#d9822b" : "#2b6cb0");
        if (bar.goal() > 0) {
            line("<path d='M%d %dv20' stroke='#000' stroke-width='2'/>", x(bar.goal()), y + 2);
        }
        line("<text x='%d' y='%d' text-anchor='end'>%.2fx</text>", WIDTH - 12, y + 16, bar.ratio());
    }

    private static int x(double ratio) {
        return LEVEL + (int) Math.round(PER_DOUBLING * Math.log(Math.clamp(ratio, 0.1, 24)) / Math.log(2));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private StringBuilder line(String format, Object... values) {
        return svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
