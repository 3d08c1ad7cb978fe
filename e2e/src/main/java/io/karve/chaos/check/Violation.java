package io.karve.chaos.check;

/** A broken promise. */
public record Violation(Kind kind, String job, String detail) {
    public enum Kind {
        LOST,
        RAN_TWICE,
        ID_REUSED,
        SHARED,
        WRONG_END,
        BROKEN_STEP,
        TOO_EARLY,
        WRONG_RECORDS,
        LEFT_OVER
    }
}
