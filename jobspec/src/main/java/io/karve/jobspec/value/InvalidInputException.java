package io.karve.jobspec.value;

import java.util.function.Supplier;

/** Something a user typed or saved cannot be used. The message names the cause and the fix. */
public final class InvalidInputException extends RuntimeException {
    private static final int MAX_PLACE_LENGTH = 200;

    private final boolean isRefusal;

    public InvalidInputException(String message) {
        this(message, false);
    }

    private InvalidInputException(String message, boolean isRefusal) {
        super(message);
        this.isRefusal = isRefusal;
    }

    /** Names what Karve lacks, and says why or what to do in its place. */
    public static InvalidInputException unsupported(String what, String reason) {
        return new InvalidInputException(what + " is not supported: " + reason);
    }

    /** For what Slurm's commands exit with 1 over, as when the cluster refuses a job, and not as for a usage error. */
    public InvalidInputException asRefusal() {
        return new InvalidInputException(String.valueOf(getMessage()), true);
    }

    public boolean isRefusal() {
        return isRefusal;
    }

    /** Runs a parser, and puts the place, such as an option and its value, before any complaint. */
    public static <T> T at(String place, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (InvalidInputException e) {
            String shown = place.length() > MAX_PLACE_LENGTH ? place.substring(0, MAX_PLACE_LENGTH) + "..." : place;
            throw new InvalidInputException(shown + ": " + e.getMessage(), e.isRefusal);
        }
    }
}
