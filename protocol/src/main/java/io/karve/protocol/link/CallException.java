package io.karve.protocol.link;

/** A call that was not carried out. The message is for the user, and says what to do next. */
public final class CallException extends RuntimeException {
    public enum Kind {
        /** What was asked is wrong, or cannot be done. */
        INVALID,
        NOT_FOUND,
        FORBIDDEN,
        /** Something on the way is down. The call may or may not have happened, and is worth repeating. */
        UNAVAILABLE,
        /** A fault in Karve. */
        INTERNAL
    }

    /** The exception as it travels. */
    public record Problem(Kind kind, String message) {}

    private final Problem problem;

    public CallException(Kind kind, String message) {
        super(message);
        problem = new Problem(kind, message);
    }

    /** Workflow tools take these words to mean "ask again later". */
    public static CallException unreachable(String cause) {
        return new CallException(Kind.UNAVAILABLE, "Unable to contact slurm controller (" + cause + ")");
    }

    public Kind kind() {
        return problem.kind();
    }

    public Problem problem() {
        return problem;
    }

    @Override
    public String getMessage() {
        return problem.message();
    }
}
