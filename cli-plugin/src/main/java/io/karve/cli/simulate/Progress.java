package io.karve.cli.simulate;

import io.karve.cli.command.Caller;
import java.io.PrintStream;
import java.util.function.IntConsumer;

/** A bar on standard error, if that is a terminal. It is gone again at the end. */
final class Progress implements IntConsumer, AutoCloseable {
    private static final int WIDTH = 40;
    private static final String CLEAR = "\r\033[K";

    private final PrintStream err;
    private final int jobs;
    private final boolean isShown;
    private long percent = -1;

    Progress(Caller caller, int jobs) {
        err = caller.err();
        isShown = caller.isWatched();
        this.jobs = jobs;
    }

    @Override
    public void accept(int started) {
        long reached = 100L * started / jobs;
        if (isShown && reached != percent) {
            percent = reached;
            int full = (int) (WIDTH * reached / 100);
            err.print(CLEAR + "[" + "#".repeat(full) + " ".repeat(WIDTH - full) + "] " + reached + "% of " + jobs
                    + " jobs");
            err.flush();
        }
    }

    @Override
    public void close() {
        if (isShown) {
            err.print(CLEAR);
            err.flush();
        }
    }
}
