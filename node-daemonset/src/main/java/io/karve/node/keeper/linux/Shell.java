package io.karve.node.keeper.linux;

/** Text for a POSIX shell. */
public final class Shell {
    private Shell() {}

    /** As one word, in which nothing is expanded. */
    public static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
