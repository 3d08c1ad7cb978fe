package io.karve.jobspec.value;

/** Something a user typed or saved cannot be used. The message names the cause and the fix. */
public final class InvalidInputException extends RuntimeException {
    public InvalidInputException(String message) {
        super(message);
    }
}
