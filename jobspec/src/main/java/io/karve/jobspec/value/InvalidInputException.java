package io.karve.jobspec.value;

import java.util.function.Supplier;

/** Something a user typed or saved cannot be used. The message names the cause and the fix. */
public final class InvalidInputException extends RuntimeException {
    private static final int MAX_PLACE_LENGTH = 200;

    public InvalidInputException(String message) {
        super(message);
    }

    /** Runs a parser, and puts the place, such as an option and its value, before any complaint. */
    public static <T> T at(String place, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (InvalidInputException e) {
            String shown = place.length() > MAX_PLACE_LENGTH ? place.substring(0, MAX_PLACE_LENGTH) + "..." : place;
            throw new InvalidInputException(shown + ": " + e.getMessage());
        }
    }
}
