package io.karve.cli.simulate;

import io.karve.core.replay.Outcome;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Bars of the mean wait and the slowdown by job width, as SVG, with one colour for each schedule. */
final class Chart {
    private static final List<String> COLOURS = List.of("#0072b2", "#e69f00", "#009e73", "#999999");
    private static final int LABELS = 130;
    private static final int PANEL = 340;
    private static final int LONGEST_BAR = 270;
    private static final int BAR = 16;
    private static final int GAP = 12;
    private static final int TOP = 70;

    private final StringBuilder body = new StringBuilder();
    private final List<List<Outcome.Width>> series;
    private final int rowHeight;

    private Chart(Collection<Outcome> outcomes) {
        series = outcomes.stream().map(Outcome::byWidth).toList();
        rowHeight = series.size() * BAR + GAP;
    }

    static String of(Map<String, Outcome> outcomes) {
        var chart = new Chart(outcomes.values());
        int place = 0;
        for (String name : outcomes.keySet()) {
            chart.bar(LABELS + place * LABELS, GAP, BAR, place, name);
            place++;
        }
        List<Outcome.Width> widths = chart.series.getFirst();
        chart.text(GAP, TOP - GAP, "bold", "Processors");
        for (int row = 0; row < widths.size(); row++) {
            chart.text(
                    GAP, TOP + row * chart.rowHeight + chart.rowHeight / 2, "normal", Summary.label(widths.get(row)));
        }
        chart.panel(LABELS, "Mean wait (minutes)", waits -> waits.mean() / 60);
        chart.panel(LABELS + PANEL, "Mean bounded slowdown", Outcome.Waits::slowdown);
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <title>Waits and slowdown by job width</title>
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """, LABELS + 2 * PANEL, TOP + widths.size() * chart.rowHeight, chart.body);
    }

    private void panel(int left, String title, ToDoubleFunction<Outcome.Waits> measure) {
        text(left, TOP - GAP, "bold", title);
        double most = series.stream()
                .flatMap(List::stream)
                .map(Outcome.Width::waits)
                .mapToDouble(measure)
                .reduce(1, Math::max);
        for (int place = 0; place < series.size(); place++) {
            for (int row = 0; row < series.get(place).size(); row++) {
                double value = measure.applyAsDouble(series.get(place).get(row).waits());
                bar(
                        left,
                        TOP + row * rowHeight + place * BAR,
                        Math.max(1, (int) (LONGEST_BAR * value / most)),
                        place,
                        String.format(Locale.ROOT, "%.1f", value));
            }
        }
    }

    private void bar(int left, int top, int length, int place, String label) {
        body.append(String.format(
                Locale.ROOT,
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                left,
                top,
                length,
                BAR - 2,
                COLOURS.get(place)));
        text(left + length + GAP / 2, top + GAP, "normal", label);
    }

    private void text(int left, int baseline, String weight, String words) {
        body.append(String.format(
                Locale.ROOT, "<text x=\"%d\" y=\"%d\" font-weight=\"%s\">%s</text>\n", left, baseline, weight, words));
    }
}
