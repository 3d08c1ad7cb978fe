package io.karve.core.job;

/** Who keeps a job from starting. Only an admin releases an admin's hold. */
public enum Hold {
    NONE,
    USER,
    ADMIN
}
