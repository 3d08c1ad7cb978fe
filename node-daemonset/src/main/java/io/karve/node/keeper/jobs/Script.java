package io.karve.node.keeper.jobs;

import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.waiting.Waits;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A job's script, from the order to run it until its process has ended. */
final class Script {
    /** How the script or the whole job ended, and why in words if the cause does not say all. */
    record Ending(End.Cause cause, @Nullable Exit exit, String message) {
        static Ending failed(Exception cause) {
            boolean jobsFault = cause instanceof InvalidInputException;
            String message = jobsFault || cause.getClass() == IOException.class
                    ? String.valueOf(cause.getMessage())
                    : cause.toString();
            return new Ending(jobsFault ? End.Cause.LAUNCH_FAILED : End.Cause.NODE_FAULT, null, message);
        }
    }

    private static final Ending LOST = new Ending(
            End.Cause.EXIT_LOST, null, "the node's keeper died while the job ran, so its exit status is not known");

    final CompletableFuture<Instant> started = new CompletableFuture<>();
    final CompletableFuture<Ending> ended = new CompletableFuture<>();

    /** Known once it has started, unless an earlier keeper died at that moment. */
    volatile OptionalLong pid = OptionalLong.empty();

    private Script() {}

    Optional<Instant> startedAt() {
        return Optional.ofNullable(started.getNow(null));
    }

    /** Does not wait, since the user's folders and profile may hang. */
    static Script start(Journal journal, Callable<Child> start) {
        var script = new Script();
        Thread.startVirtualThread(() -> {
            try {
                journal.write(new Entry.Launching());
                Child child = start.call();
                var started = new Entry.Started(child.pid(), Instant.now());
                journal.note(started);
                script.pid = OptionalLong.of(child.pid());
                script.started.complete(started.at());
                var _ = child.exit().thenAccept(exit -> script.ended.complete(new Ending(End.Cause.EXITED, exit, "")));
            } catch (Exception e) {
                script.ended.complete(Ending.failed(e));
            }
        });
        return script;
    }

    /** An interactive job's, which is no process. It has no start if that could not be written down. */
    static Script vacant(@Nullable Instant start, CompletableFuture<Ending> end) {
        var script = new Script();
        Optional.ofNullable(start).ifPresent(script.started::complete);
        var _ = end.thenAccept(script.ended::complete);
        return script;
    }

    /** One that an earlier keeper started, or may have: it can have died before it wrote the start down. */
    static Script adopt(Enclosure part, Optional<Entry.Started> start, Instant held) {
        var script = new Script();
        start.ifPresent(known -> script.pid = OptionalLong.of(known.pid()));
        script.started.complete(start.map(Entry.Started::at).orElse(held));
        Thread.startVirtualThread(() -> {
            if (start.isPresent()) {
                awaitEnd(part, start.get().pid());
            } else {
                Waits.until(Waits.NEVER, part::isEmpty);
            }
            script.ended.complete(LOST);
        });
        return script;
    }

    private static void awaitEnd(Enclosure part, long pid) {
        try {
            var gone = Processes.gone(pid);
            // If not, the pid has passed to some other process.
            if (part.holds(pid)) {
                gone.join();
            }
        } catch (IOException e) {
            Waits.until(Waits.NEVER, () -> !part.holds(pid));
        }
    }
}
