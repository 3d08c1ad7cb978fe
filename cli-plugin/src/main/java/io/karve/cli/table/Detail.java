package io.karve.cli.table;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** One of scontrol's paragraphs of Key=value pairs. */
public final class Detail {
    private final List<String> lines = new ArrayList<>();

    /** Adds a line, from keys that are each followed by their value. */
    public void line(String... pairs) {
        var line = new StringJoiner(" ");
        for (int i = 0; i < pairs.length; i += 2) {
            line.add(pairs[i] + "=" + Text.harmless(pairs[i + 1]));
        }
        lines.add(line.toString());
    }

    public void print(PrintStream out, boolean oneLine) {
        Text.printLine(out, new StringBuilder(String.join(oneLine ? " " : "\n   ", lines)).append(oneLine ? "" : "\n"));
    }
}
