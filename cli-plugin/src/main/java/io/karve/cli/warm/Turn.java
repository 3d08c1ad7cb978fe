package io.karve.cli.warm;

import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A command's leave to fetch and print a listing. Each user has a few, so many commands at once wait for each other and
 * take no more of the JVM, the agent and the operator than another user's one.
 */
final class Turn implements AutoCloseable {
    static final int PER_USER = 2;

    /** A command that waits for its reader, or for an operator that is away, passes its turn on after this. */
    static final Duration LONGEST = Duration.ofSeconds(3);

    private static final Executor NEXT_LOOK =
            CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, Runnable::run);

    private final Semaphore line;
    private final Duration longest;
    private volatile CompletableFuture<Boolean> over = CompletableFuture.completedFuture(true);

    Turn(Semaphore line, Duration longest) {
        this.line = line;
        this.longest = longest;
    }

    /** Waits at the back of the line. The turn lasts beyond the answer, for as long as this thread works on. */
    <R> R take(Supplier<R> listing) {
        close();
        try {
            line.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CallException(CallException.Kind.INVALID, "the command has ended");
        }
        var mine = new CompletableFuture<Boolean>();
        var _ = mine.completeOnTimeout(true, longest.toNanos(), TimeUnit.NANOSECONDS)
                .thenRun(line::release);
        over = mine;
        try {
            return listing.get();
        } finally {
            endWhenAsleep(Thread.currentThread(), mine);
        }
    }

    /** As squeue --iterate is, between two listings. */
    private static void endWhenAsleep(Thread command, CompletableFuture<Boolean> turn) {
        NEXT_LOOK.execute(() -> {
            if (turn.isDone() || command.getState() != Thread.State.RUNNABLE) {
                turn.complete(true);
            } else {
                endWhenAsleep(command, turn);
            }
        });
    }

    @Override
    public void close() {
        over.complete(true);
    }
}
