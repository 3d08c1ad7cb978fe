package io.karve.node.keeper.launch;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Puts work that nothing waits for behind the launch that caused it. */
public final class Soon {
    private static final Executor DELAYED =
            CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, Thread::startVirtualThread);

    private Soon() {}

    public static void run(Runnable work) {
        DELAYED.execute(work);
    }
}
