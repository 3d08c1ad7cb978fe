package io.karve.jobspec.value;

/**
 * A pattern for names, in which a star stands for any text.
 *
 * @param asInShell whether a question mark stands for any one character too
 */
public record Wildcard(String pattern, boolean asInShell) {
    /** Goes back only to the last star, where a regular expression could take for ever. */
    public boolean matches(String name) {
        int at = 0;
        int star = -1;
        int resume = 0;
        for (int next = 0; next < name.length(); ) {
            int wanted = at < pattern.length() ? pattern.charAt(at) : -1;
            if (wanted == '*') {
                star = at++;
                resume = next;
            } else if (wanted == name.charAt(next) || (asInShell && wanted == '?')) {
                at++;
                next++;
            } else if (star < 0) {
                return false;
            } else {
                at = star + 1;
                next = ++resume;
            }
        }
        return pattern.substring(at).replace("*", "").isEmpty();
    }
}
