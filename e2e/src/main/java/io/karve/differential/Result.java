package io.karve.differential;

import io.karve.lab.Ran;

/**
 * What a case did.
 *
 * @param text what is compared: the masked output, whether standard error said anything, and the exit code
 * @param err all of standard error, for the report of a failure
 */
record Result(String text, String err) {
    static Result of(Case spec, Ran ran, Masks masks) {
        var text = new StringBuilder(masks.apply(ran.out(), spec.masks()));
        if (!text.isEmpty() && !ran.out().endsWith("\n")) {
            text.append("[no line end]\n");
        }
        if (!ran.err().isEmpty()) {
            text.append(spec.says()
                            .filter(ran.err()::contains)
                            .map(Result::saying)
                            .orElse("[stderr]"))
                    .append('\n');
        }
        if (!ran.succeeded()) {
            text.append("[exit ").append(ran.status()).append("]\n");
        }
        // So that a result never ends in a line end, which a file of results could not show.
        if (text.toString().equals("\n") || text.toString().endsWith("\n\n")) {
            text.insert(text.length() - 1, "[empty line]");
        }
        return new Result(text.substring(0, Math.max(0, text.length() - 1)), ran.err());
    }

    static String saying(String phrase) {
        return "[stderr: " + phrase + "]";
    }
}
