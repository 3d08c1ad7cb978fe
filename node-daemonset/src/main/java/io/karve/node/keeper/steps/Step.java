package io.karve.node.keeper.steps;

import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Signal;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Errand;
import io.karve.node.keeper.launch.Running;
import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Pty;
import io.karve.node.keeper.pmi.StepPmi;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.Glimpse;
import io.karve.protocol.step.MpiWorld;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.Visit;
import io.karve.protocol.step.Window;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One step's tasks on this node. */
final class Step {
    private static final Exit FAILURE = new Exit(1, 0);

    /** How the tasks ended. Those that an earlier keeper started have no exit. */
    record Outcome(@Nullable Exit worst, boolean outOfMemory, boolean closed) {}

    final Tap tap;
    final Lease lease = new Lease();

    private final Enclosure enclosure;
    private final EventLog events;
    private final Backlog backlog;
    private final CompletableFuture<Feed> feed = new CompletableFuture<>();
    private final CompletableFuture<Boolean> lost = new CompletableFuture<>();

    private final List<CompletableFuture<Exit>> exits = new ArrayList<>();
    private final List<CompletableFuture<?>> reports = new ArrayList<>();
    private final List<CompletableFuture<?>> files = new ArrayList<>();
    private final boolean adopted;
    private volatile IndexSet ranks = IndexSet.EMPTY;
    private volatile @Nullable Descriptor screen;
    private volatile @Nullable Child shell;
    private volatile @Nullable StepPmi pmi;
    private volatile boolean outOfMemory;

    Step(Enclosure enclosure, boolean adopted, Backlog backlog) {
        this.backlog = backlog;
        tap = new Tap(backlog);
        events = new EventLog(backlog, tap);
        this.enclosure = enclosure;
        this.adopted = adopted;
    }

    /** Null where the step is to have none. */
    @Nullable
    StepPmi servePmi(@Nullable MpiWorld world, Environment environment, Owner user, StepPmi.Site site) {
        if (world != null) {
            pmi = new StepPmi(world, enclosure, user, environment, site, event -> {
                events.awaitRoom();
                events.add(new StepIo.Mpi(event));
            });
        }
        return pmi;
    }

    void release(StepIo.ReleaseFence piece) {
        Optional.ofNullable(pmi).ifPresent(served -> served.release(piece));
    }

    /** Apart from the wait for their end, which must not hold on to their environment. */
    void start(KeeperCall.Bounds bounds, Supplier<TaskScripts> prepared, List<KeeperCall.Task> tasks) {
        var readers = new ArrayList<Descriptor>();
        var unused = new ArrayList<LabelledFile>();
        int started = 0;
        ranks = IndexSet.of(tasks.stream().mapToInt(KeeperCall.Task::rank));
        try (TaskScripts scripts = limited(bounds, prepared)) {
            scripts.emptyOutputs(tasks);
            for (KeeperCall.Task task : tasks) {
                var output = scripts.labelled(task, task.output());
                Optional.ofNullable(output).ifPresent(unused::add);
                var error = scripts.labelled(task, task.error());
                Optional.ofNullable(error).ifPresent(unused::add);
                var running = scripts.start(task);
                unused.clear();
                if (scripts.hasTerminal(task)) {
                    screen = running.output();
                    shell = running.child();
                }
                started++;
                Optional.ofNullable(running.input()).ifPresent(readers::add);
                exits.add(running.child().exit());
                var out = follow(task.rank(), false, running.output(), output);
                var errors = follow(task.rank(), true, running.error(), error);
                reports.add(
                        Waits.inBackground(() -> report(task.rank(), running, CompletableFuture.allOf(out, errors))));
            }
        } catch (IOException | RuntimeException e) {
            unused.forEach(LabelledFile::abandon);
            for (KeeperCall.Task task : tasks.subList(started, tasks.size())) {
                exits.add(CompletableFuture.completedFuture(FAILURE));
                reportFailure(task.rank(), e);
            }
        } finally {
            feed.complete(new Feed(readers, backlog));
        }
    }

    /** The limits come first, since making a container starts processes. */
    private TaskScripts limited(KeeperCall.Bounds bounds, Supplier<TaskScripts> prepared) throws IOException {
        enclosure.limit(bounds);
        return prepared.get();
    }

    /** Returns when the tasks have been started, and no process of the step is left. */
    Outcome awaitEnd() {
        awaitStart();
        Exit worst = exits.stream()
                .map(CompletableFuture::join)
                .max(Comparator.comparingInt(Exit::shellStatus))
                .orElse(Exit.SUCCESS);
        events.expectEnd();
        Optional.ofNullable(pmi).ifPresent(StepPmi::close);
        files.forEach(file -> Waits.forAny(Waits.NEVER, file));
        enclosure.clear();
        return new Outcome(worst, ranOutOfMemory(), lease.hasEnded());
    }

    /** Returns when the tasks that an earlier keeper started have ended. Their pipes went with that keeper. */
    Outcome outlast() {
        feed.complete(new Feed(List.of(), backlog));
        Waits.until(Waits.NEVER, enclosure::isEmpty);
        return new Outcome(null, ranOutOfMemory(), lease.hasEnded());
    }

    /** Once the step's end is on record: tells its client that nothing follows, as soon as all output has room. */
    void finish() {
        lost.complete(adopted);
        var _ = CompletableFuture.allOf(reports.toArray(CompletableFuture<?>[]::new))
                .whenComplete((_, _) -> events.complete());
    }

    void awaitStart() {
        Waits.forAny(Waits.NEVER, feed);
    }

    StepIo.Events read(long seen) throws InterruptedException {
        if (!adopted) {
            return events.after(seen);
        }
        if (!Waits.forAny(Instant.now().plus(Call.LONGEST_WAIT), lost)) {
            return new StepIo.Events(List.of(), false);
        }
        throw new CallException(
                CallException.Kind.NOT_FOUND,
                "the step has ended, but its output and exit status were lost when the node's keeper died");
    }

    StepIo.Written write(StepIo.WriteStep piece) {
        return feed.join().write(piece);
    }

    void resize(Window window) {
        awaitStart();
        Optional.ofNullable(screen).ifPresent(terminal -> Pty.resize(terminal, window));
    }

    Glimpse visit(Visit visit) throws InterruptedException {
        Feed input = feed.join();
        switch (visit) {
            case Visit.Look look -> {
                return tap.look(look, ranks, screen != null);
            }
            case Visit.Type typed -> input.interject(typed);
            case Visit.Resize resize -> resize(resize.window());
        }
        return new Glimpse(ranks, screen != null, List.of(), 0, false, false);
    }

    void signal(int signal) {
        enclosure.signal(signal);
    }

    /** A shell on a terminal ignores TERM. */
    void hangUp() {
        Optional.ofNullable(shell).ifPresent(child -> child.signal(Signal.HUP.number()));
    }

    void close() {
        lease.end();
        events.drop();
        enclosure.seal();
        var _ = Waits.inBackground(() -> {
            enclosure.clear();
            return true;
        });
    }

    private CompletableFuture<?> follow(int rank, boolean stderr, Descriptor pipe, @Nullable LabelledFile file) {
        if (file == null) {
            return Waits.inBackground(() -> carry(rank, stderr, pipe));
        }
        var written = Waits.inBackground(() -> file.fill(pipe));
        files.add(written);
        return written.thenAccept(complaint -> {
            if (!complaint.isEmpty()) {
                complain(rank, complaint);
            }
        });
    }

    private boolean report(int rank, Running task, CompletableFuture<?> streams) {
        try (task) {
            streams.join();
            Exit exit = task.child().exit().join();
            events.add(new StepIo.Exited(rank, exit, ranOutOfMemory()));
            return true;
        }
    }

    private boolean carry(int rank, boolean stderr, Descriptor pipe) throws IOException {
        for (byte[] chunk = pipe.read(events::awaitRoom); chunk.length > 0; chunk = pipe.read(events::awaitRoom)) {
            events.add(new StepIo.Printed(rank, stderr, new Bytes(chunk)));
        }
        return true;
    }

    private void reportFailure(int rank, Exception cause) {
        complain(rank, String.valueOf(cause.getMessage()));
        events.add(new StepIo.Exited(rank, FAILURE, false));
    }

    private void complain(int rank, String text) {
        events.add(new StepIo.Printed(rank, true, Bytes.of("srun: task " + rank + ": " + Errand.brief(text) + "\n")));
    }

    // Remembered, because a slow reader hears of an exit after the cgroup and its counter have gone.
    private boolean ranOutOfMemory() {
        if (!outOfMemory && enclosure.ranOutOfMemory()) {
            outOfMemory = true;
        }
        return outOfMemory;
    }
}
