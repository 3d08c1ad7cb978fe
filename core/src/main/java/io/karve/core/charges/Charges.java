package io.karve.core.charges;

import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Start;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells its listeners of each attempt's spells once, whether it learns of them from a status or from accounting. */
public final class Charges {
    /** Keeps totals. */
    public interface Listener {
        void add(Spell spell);

        /** One that was added for a running attempt, which has since ended, paused or been lost. */
        void takeBack(Spell spell);
    }

    private record Begun(String user, Start start) {}

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final List<Listener> listeners = new ArrayList<>();
    private final Map<JobId, List<Spell>> running = new HashMap<>();
    private final Map<JobId, Begun> begun = new HashMap<>();
    private final RunTimes runTimes = new RunTimes();
    private Set<Unknown.Run> loadedWith = new HashSet<>();
    private @Nullable Instant loadedAt;
    private boolean recalled;

    public void listen(Listener listener) {
        listeners.add(listener);
    }

    public RunTimes runTimes() {
        return runTimes;
    }

    public List<Spell> running() {
        return running.values().stream().flatMap(List::stream).toList();
    }

    /** A job as it was stored. One that has ended counts from here too, since its record may not be in accounting yet. */
    public void enter(Job job, JobStatus status) {
        if (status.start() != null && loadedAt == null) {
            loadedWith.add(new Unknown.Run(job.id(), status.restarts()));
            note(job, status);
        }
    }

    /** Only the first call counts. */
    public void loaded(Instant now) {
        loadedAt = loadedAt == null ? now : loadedAt;
    }

    /** The job's new status. An attempt's final one must be given once. */
    public void note(Job job, JobStatus status) {
        Start start = status.start();
        List<Spell> spells =
                start == null || !status.phase().isCharged() ? List.of() : Spell.of(job.owner(), start, status.ended());
        List<Spell> before =
                start == null || status.phase().isFinal() ? running.remove(job.id()) : running.put(job.id(), spells);
        if (start != null && RunTimes.teaches(status.phase())) {
            long seconds = spells.stream().mapToLong(Spell::seconds).sum();
            runTimes.learn(new RunTimes.Sample(job.owner().name(), start.timeLimit(), seconds));
        }
        begun.compute(
                job.id(),
                (_, _) -> start == null || status.phase().isFinal()
                        ? null
                        : new Begun(job.owner().name(), start));
        for (Listener listener : listeners) {
            if (before != null) {
                before.forEach(listener::takeBack);
            }
            spells.forEach(listener::add);
        }
    }

    /** Empty before the machine is loaded, and once accounting has answered. */
    public Optional<Unknown> unknown() {
        return loadedAt == null || recalled
                ? Optional.empty()
                : Optional.of(new Unknown(loadedAt, Set.copyOf(loadedWith)));
    }

    /** When a running job should end, going by its owner's others; empty if only its limit says. */
    public Optional<Instant> usualEnd(JobId id) {
        Begun job = begun.get(id);
        if (job == null || job.start.pauses().isPaused()) {
            return Optional.empty();
        }
        TimeLimit usual = runTimes.usual(job.user, job.start.timeLimit());
        return usual.equals(job.start.timeLimit())
                ? Optional.empty()
                : job.start.withTimeLimit(usual).limitReached();
    }

    /** Until when it is worth waiting for accounting's answer; empty once that has come or is overdue. */
    public Optional<Instant> awaitedUntil(Instant now) {
        return recalled ? Optional.empty() : newUntil(now);
    }

    /** Until when the operator counts as new, and may lack facts that its predecessor had. */
    public Optional<Instant> newUntil(Instant now) {
        return Optional.ofNullable(loadedAt).map(time -> time.plus(PATIENCE)).filter(now::isBefore);
    }

    public void recall(List<Spell> past, List<RunTimes.Sample> ends) {
        if (!recalled) {
            recalled = true;
            loadedWith = Set.of();
            add(past, ends);
        }
    }

    public void add(List<Spell> past, List<RunTimes.Sample> ends) {
        ends.forEach(runTimes::learn);
        listeners.forEach(listener -> past.forEach(listener::add));
    }
}
