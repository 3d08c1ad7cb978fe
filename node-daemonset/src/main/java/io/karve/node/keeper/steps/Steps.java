package io.karve.node.keeper.steps;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import io.karve.node.keeper.container.Containers;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.launch.CommandPath;
import io.karve.node.keeper.launch.Enclosure;
import io.karve.node.keeper.launch.Scratch;
import io.karve.node.keeper.pmi.StepPmi;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.Glimpse;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All steps of one attempt on this node. */
public final class Steps {
    private static final int MOST_STEPS = 40_000;
    // Each takes up to five of the keeper's descriptors.
    private static final int MOST_TASKS = 4096;
    private static final int MOST_NAME_CHARS = 256;
    private static final int HIGHEST_SIGNAL = 64;

    /** What is the same for every job of a node. A step whose client is silent for {@code patience} is closed. */
    public record Site(CommandPath commands, Duration patience, Backlog backlog, StepPmi.Site pmi) {
        /** With one job's part of what they share. */
        public Site forJobOf(Owner user) {
            return new Site(commands, patience, backlog.of(user.uid()), pmi.part());
        }
    }

    private final Launch launch;
    private final Enclosure job;
    private final Journal journal;
    private final Site site;
    private final int mostTasks;
    private final Environment ofJob;
    private final Containers containers;
    private final Patience patience;
    private final Placements placements;
    private final BitSet used = new BitSet();
    private final BitSet withOwnMemory = new BitSet();
    private final Map<Integer, Step> open = new HashMap<>();
    private final Map<Integer, End.StepEnd> ended = new TreeMap<>();
    private final Map<Integer, CompletableFuture<?>> unfinished = new HashMap<>();
    private final Onlookers onlookers = new Onlookers();
    private int runningTasks;
    private volatile End.@Nullable Cause stopping;

    public Steps(
            Launch launch,
            Enclosure job,
            Journal journal,
            Site site,
            Environment ofJob,
            Containers containers,
            int mostProcesses) {
        this.containers = containers;
        this.ofJob = ofJob;
        this.launch = launch;
        this.job = job;
        this.journal = journal;
        this.site = site;
        // The kernel lets a process into a cgroup that is at its limit.
        mostTasks = Math.min(MOST_TASKS, mostProcesses);
        patience = new Patience(site.patience());
        placements = new Placements(launch, journal, patience, this::checkMayBegin);
    }

    /** Takes over from an earlier keeper. */
    public synchronized void adopt(History history) {
        placements.adopt(history);
        history.all(Entry.StepEnded.class).forEach(step -> ended.put(step.end().step(), step.end()));
        for (Entry.StepBegan began : history.all(Entry.StepBegan.class)) {
            used.set(began.step());
            withOwnMemory.set(began.step(), began.ownMemory());
            if (!ended.containsKey(began.step())) {
                Enclosure part = job.part(began.step());
                var step = new Step(part, true, site.backlog());
                follow(began, part, step, step::outlast);
            }
        }
    }

    /** The job has been suspended, or goes on. */
    public void freeze(boolean frozen) {
        patience.freeze(frozen);
    }

    public Placements placements() {
        return placements;
    }

    /** Returns once the tasks are started, and so their files emptied. */
    public void spawn(KeeperCall.SpawnStep call) throws IOException {
        begin(call).ifPresent(Step::awaitStart);
    }

    private synchronized Optional<Step> begin(KeeperCall.SpawnStep call) throws IOException {
        int number = call.step().number();
        if (number >= 0 && used.get(number)) {
            return Optional.ofNullable(open.get(number));
        }
        checkMayBegin(number);
        if (call.program().command().isEmpty() || runningTasks + call.tasks().size() > mostTasks) {
            throw new InvalidInputException(
                    "a step needs a program, and a job may run " + mostTasks + " tasks at once on a node");
        }
        if (open.size() >= MOST_TASKS) {
            throw new InvalidInputException(
                    "a job may have " + MOST_TASKS + " steps on a node whose output has not been read");
        }
        String name = call.name().substring(0, Math.min(call.name().length(), MOST_NAME_CHARS));
        boolean ownMemory = !call.bounds().memory().equals(Memory.NONE);
        var began = new Entry.StepBegan(number, name, call.tasks().size(), call.cpus(), ownMemory, Instant.now());
        journal.write(began);
        used.set(number);
        withOwnMemory.set(number, ownMemory);
        Enclosure part = job.part(number);
        job.gauges().begin(number, call.cpus(), call.bounds().gpus());
        var step = new Step(part, false, site.backlog());
        Environment exported = call.program().environment();
        Environment ofStep = Scratch.forStep(ofJob, exported);
        StepPmi ranks = step.servePmi(call.world(), exported.with(ofStep), launch.owner(), site.pmi());
        Supplier<TaskScripts> scripts = () -> new TaskScripts(
                part,
                launch.owner(),
                call.program(),
                site.commands(),
                ofStep,
                ranks,
                containers.ofStep(call.container(), call.program(), part));
        Thread.startVirtualThread(() -> step.start(call.bounds(), scripts, call.tasks()));
        follow(began, part, step, step::awaitEnd);
        return Optional.of(step);
    }

    public Object answer(StepIo<?> call) throws InterruptedException {
        return switch (call) {
            case StepIo.ReadStep read -> find(read.step()).read(read.seen());
            case StepIo.WriteStep write -> find(write.step()).write(write);
            case StepIo.SignalStep signal -> {
                if (signal.signal() < 0 || signal.signal() > HIGHEST_SIGNAL) {
                    throw new InvalidInputException(signal.signal() + " is not a signal");
                }
                Step step = find(signal.step());
                if (signal.signal() > 0) {
                    step.signal(signal.signal());
                }
                yield new Call.Done();
            }
            case StepIo.PullImage pull -> {
                var _ = containers.pull(ImageName.parse(pull.image()), job);
                yield new Call.Done();
            }
            case StepIo.ResizeStep resize -> {
                find(resize.step()).resize(resize.window());
                yield new Call.Done();
            }
            case StepIo.ReleaseFence piece -> {
                find(piece.step()).release(piece);
                yield new Call.Done();
            }
            case StepIo.CloseStep close -> {
                Waits.forAny(
                        Instant.now().plus(Call.LONGEST_WAIT),
                        close(close.step().number()));
                yield new Call.Done();
            }
        };
    }

    /** What a step has used here so far. Other nodes may still run one that has ended here. */
    public Map<Meter, Long> usedBy(int step) {
        Map<Meter, Long> soFar = job.gauges().of(step);
        synchronized (this) {
            return Optional.ofNullable(ended.get(step)).map(End.StepEnd::used).orElse(soFar);
        }
    }

    public Glimpse visit(HostCall.VisitStep call) throws InterruptedException {
        Step step;
        synchronized (this) {
            step = open.get(call.step());
        }
        return onlookers.answer(call, step);
    }

    /** Refuses further steps, and gives the cause to those that end from now on. */
    public synchronized void stop(End.Cause cause) {
        if (stopping == null) {
            stopping = cause;
            placements.stop(ending());
        }
    }

    /** Reaches no login by ssh, which is in the job and in no step. */
    public void signal(int signal) {
        List<Step> all;
        synchronized (this) {
            all = List.copyOf(open.values());
        }
        all.forEach(step -> step.signal(signal));
    }

    /** Tells the tasks that lead a terminal that it is about to go. */
    public synchronized void hangUp() {
        open.values().forEach(Step::hangUp);
    }

    /** Whether a step that has ended ran out of its job's memory, and not out of a part that it had named. */
    public synchronized boolean exhaustedTheJob() {
        return ended.values().stream()
                .anyMatch(step -> step.cause() == End.Cause.OUT_OF_MEMORY && !withOwnMemory.get(step.step()));
    }

    /** Waits for the steps of a job that has no process left. */
    public List<End.StepEnd> ends() {
        List<CompletableFuture<?>> awaited;
        synchronized (this) {
            awaited = List.copyOf(unfinished.values());
        }
        awaited.forEach(step -> Waits.forAny(Waits.NEVER, step));
        synchronized (this) {
            return List.copyOf(ended.values());
        }
    }

    /** Drops all output that nobody has read. */
    public synchronized void closeAll() {
        for (int number : List.copyOf(open.keySet())) {
            var _ = close(number);
        }
    }

    private void follow(Entry.StepBegan began, Enclosure part, Step step, Supplier<Step.Outcome> tasks) {
        open.put(began.step(), step);
        runningTasks += began.tasks();
        var recorded = Waits.inBackground(
                () -> recordEnd(began, tasks.get(), job.gauges().end(began.step())));
        unfinished.put(began.step(), recorded);
        Thread.startVirtualThread(() -> {
            Waits.forAny(Waits.NEVER, recorded);
            step.finish();
            part.remove();
        });
        Thread.startVirtualThread(() -> {
            if (step.lease.lapses(patience)) {
                var _ = close(began.step());
            }
        });
    }

    private synchronized End.StepEnd recordEnd(Entry.StepBegan began, Step.Outcome outcome, Map<Meter, Long> measured) {
        Exit exit = outcome.worst();
        End.Cause cause;
        if (outcome.outOfMemory()) {
            cause = End.Cause.OUT_OF_MEMORY;
        } else if (exit == null) {
            cause = End.Cause.EXIT_LOST;
        } else if (stopping != null) {
            cause = stopping;
        } else {
            cause = outcome.closed() ? End.Cause.STOPPED : End.Cause.EXITED;
        }
        var end = new End.StepEnd(
                began.step(),
                began.name(),
                began.tasks(),
                began.cpus(),
                began.at(),
                Instant.now(),
                Objects.requireNonNullElse(exit, Exit.SUCCESS),
                cause,
                measured);
        journal.note(new Entry.StepEnded(end));
        ended.put(began.step(), end);
        unfinished.remove(began.step());
        runningTasks -= began.tasks();
        return end;
    }

    /** Gives what is done when no process of the step is left. */
    private synchronized CompletableFuture<?> close(int number) {
        // A close may overtake the call that would start the step.
        if (number >= 0 && number < MOST_STEPS) {
            used.set(number);
        }
        Step step = open.remove(number);
        if (step != null) {
            step.close();
            onlookers.closed(number, step.tap);
        }
        return unfinished.getOrDefault(number, CompletableFuture.completedFuture(true));
    }

    private synchronized Step find(StepId id) {
        Step step = open.get(id.number());
        if (step == null) {
            throw new CallException(CallException.Kind.NOT_FOUND, "step " + id + " is not open on this node");
        }
        step.lease.renew();
        return step;
    }

    private InvalidInputException ending() {
        return new InvalidInputException("job " + launch.attempt().job() + " is ending, and starts no more steps");
    }

    private void checkMayBegin(int number) {
        if (stopping != null) {
            throw ending();
        }
        if (number < 0 || number >= MOST_STEPS) {
            throw new InvalidInputException(
                    "a job may have " + MOST_STEPS + " steps; split the work over several jobs");
        }
    }
}
