package io.karve.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;

/** Text on its way to a terminal or a script. */
public final class Text {
    private Text() {}

    static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Prints the line and empties it. As bytes, which spares each line the stream's character encoder. */
    public static void printLine(PrintStream out, StringBuilder line) {
        print(out, line.append('\n'));
    }

    static void print(PrintStream out, StringBuilder text) {
        if (!text.isEmpty()) {
            out.writeBytes(text.toString().getBytes(UTF_8));
            text.setLength(0);
        }
    }
}
