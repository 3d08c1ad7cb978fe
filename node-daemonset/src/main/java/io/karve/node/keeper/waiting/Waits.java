package io.karve.node.keeper.waiting;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Blocking waits for virtual threads, which the keeper never interrupts. */
public final class Waits {
    public static final Instant NEVER = Instant.MAX;

    private static final Duration SOON = Duration.ofMillis(50);
    private static final long FIRST_PAUSE_NANOS = 200_000;
    private static final long LONGEST_PAUSE_NANOS = 100_000_000;
    private static final Executor OWN_THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("files").factory());

    private Waits() {}

    /** Runs the work on a virtual thread of its own. A failure is logged, whether or not anyone waits for it. */
    public static <T> CompletableFuture<T> inBackground(Callable<T> work) {
        return on(Thread::startVirtualThread, () -> {
            try {
                return work.call();
            } catch (Exception | Error e) {
                System.getLogger(Waits.class.getName()).log(Level.ERROR, "in the background", e);
                throw e;
            }
        });
    }

    /** For calls into a file system that may hang, which would take a carrier from all virtual threads. */
    public static <T> CompletableFuture<T> onOwnThread(Callable<T> work) {
        return on(OWN_THREADS, work);
    }

    public static <T> CompletableFuture<T> on(Executor threads, Callable<T> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.call();
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                threads);
    }

    public static void after(Duration delay, Runnable work) {
        CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, Thread::startVirtualThread)
                .execute(work);
    }

    /** Puts work that nothing waits for behind the launch that caused it. */
    public static void soon(Runnable work) {
        after(SOON, work);
    }

    /** Raises the alarm if none of these has succeeded in time. It does not wait, and holds on to nothing afterwards. */
    public static void unlessWithin(Duration time, Runnable alarm, CompletableFuture<?>... futures) {
        var _ = CompletableFuture.anyOf(futures)
                .orTimeout(time.toNanos(), TimeUnit.NANOSECONDS)
                .exceptionally(_ -> Thread.startVirtualThread(alarm));
    }

    /** Waits for the work, and throws what it threw. */
    public static <T> T outcome(CompletableFuture<T> work) throws IOException {
        try {
            return work.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        }
    }

    /** Whether one of these was done by the deadline. */
    public static boolean forAny(Instant deadline, CompletableFuture<?>... futures) {
        CompletableFuture<Object> any = CompletableFuture.anyOf(futures);
        try {
            any.get(TimeUnit.NANOSECONDS.convert(Duration.between(Instant.now(), deadline)), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException e) {
            return true;
        } catch (TimeoutException | InterruptedException e) {
            any.cancel(false);
            return false;
        }
    }

    /** Whether the condition held by the deadline. It is looked at at once, and then less and less often. */
    public static boolean until(Instant deadline, BooleanSupplier condition) {
        long pause = FIRST_PAUSE_NANOS;
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                return false;
            }
            LockSupport.parkNanos(pause);
            pause = Math.min(pause * 2, LONGEST_PAUSE_NANOS);
        }
        return true;
    }
}
