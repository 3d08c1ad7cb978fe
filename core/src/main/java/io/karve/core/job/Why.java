package io.karve.core.job;

/** A reason, and the same in a sentence that says what to do next. */
public record Why(Reason reason, String message) {
    public static final Why NONE = new Why(Reason.NONE, "");
}
