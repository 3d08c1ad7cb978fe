package io.karve.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;

/** Text on its way to a terminal or a script. */
public final class Text {
    private Text() {}

    /** With a question mark for each character that could steer a terminal, start a line or reverse one. */
    public static String harmless(String text) {
        char[] replaced = null;
        for (int i = 0; i < text.length(); i++) {
            if (isControl(text.charAt(i))) {
                replaced = replaced == null ? text.toCharArray() : replaced;
                replaced[i] = '?';
            }
        }
        return replaced == null ? text : new String(replaced);
    }

    private static boolean isControl(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }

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
