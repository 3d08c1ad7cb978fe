package io.karve.core.simulation;

/** What ends a simulation as soon as it happens. */
final class BrokenPromise extends IllegalStateException {
    private static final long serialVersionUID = 1;

    private BrokenPromise(String message) {
        super(message);
    }

    static void require(boolean kept, String promise, Object detail) {
        if (!kept) {
            throw new BrokenPromise(promise + ": " + detail);
        }
    }
}
