package io.karve.cli.smap;

import io.karve.jobspec.value.Controls;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A line of the screen, or a piece of one. */
final class Line {
    private record Run(Ink ink, StringBuilder text) {}

    private final List<Run> runs = new ArrayList<>();
    private int width;

    static Line of(Ink ink, String text) {
        return new Line().add(ink, text);
    }

    /** The pieces side by side, on as many lines as it takes. */
    static List<Line> flow(List<Line> pieces, int columns) {
        var lines = new ArrayList<Line>();
        for (Line piece : pieces) {
            if (lines.isEmpty() || lines.getLast().width + 2 + piece.width > columns) {
                lines.add(new Line());
            } else {
                lines.getLast().add(Ink.PLAIN, "  ");
            }
            piece.runs.forEach(run -> lines.getLast().add(run.ink(), run.text().toString()));
        }
        return lines;
    }

    Line add(Ink ink, String text) {
        if (runs.isEmpty() || runs.getLast().ink() != ink) {
            runs.add(new Run(ink, new StringBuilder()));
        }
        runs.getLast().text().append(Controls.masked(text));
        width += text.codePointCount(0, text.length());
        return this;
    }

    Line padTo(int columns, Ink ink) {
        return add(ink, " ".repeat(Math.max(0, columns - width)));
    }

    int width() {
        return width;
    }

    String text() {
        return runs.stream().map(Run::text).collect(Collectors.joining()).stripTrailing();
    }

    /** For a terminal of this width. */
    String drawn(int columns, boolean colours) {
        var drawn = new StringBuilder();
        int left = columns;
        for (Run run : runs) {
            int taken = Math.min(left, run.text().codePointCount(0, run.text().length()));
            drawn.append(run.ink().on(run.text().substring(0, run.text().offsetByCodePoints(0, taken)), colours));
            left -= taken;
        }
        return drawn.toString();
    }
}
