package io.karve.operator.gateway;

import io.karve.jobspec.value.InvalidInputException;
import java.util.regex.Pattern;

/** Checks the caller's words that are stored, or shown to others. */
final class Texts {
    private static final Pattern KEY = Pattern.compile("[0-9a-f]{32}");

    private Texts() {}

    static void requireKey(String key) {
        if (!KEY.matcher(key).matches()) {
            throw new InvalidInputException("a call's key must be 32 hex digits in lower case");
        }
    }

    static void requireLine(String what, String text, int longest) {
        if (text.length() > longest || text.chars().anyMatch(Character::isISOControl)) {
            throw new InvalidInputException(what + " must be one line of at most " + longest + " characters");
        }
    }
}
