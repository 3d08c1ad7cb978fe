package io.karve.jobspec.value;

/** The characters that could steer a terminal, start a line or reverse one. Whatever shows a user's text masks them. */
public final class Controls {
    private Controls() {}

    /** With a question mark for each. */
    public static String masked(String text) {
        char[] replaced = null;
        for (int i = 0; i < text.length(); i++) {
            if (isControl(text.charAt(i))) {
                replaced = replaced == null ? text.toCharArray() : replaced;
                replaced[i] = '?';
            }
        }
        return replaced == null ? text : new String(replaced);
    }

    /** C0, DEL and C1; then the line and paragraph separators, and Unicode's twelve controls of direction. */
    private static boolean isControl(char c) {
        return Character.isISOControl(c)
                || (c >= 0x2028 && c <= 0x202e)
                || (c >= 0x2066 && c <= 0x2069)
                || c == 0x200e
                || c == 0x200f
                || c == 0x061c;
    }
}
