package io.karve.operator.cron;

import io.karve.crds.cron.CronJobSpec;
import io.karve.crds.cron.CronJobStatus;
import io.karve.crds.cron.KarveCronJob;
import io.karve.operator.jobs.ScheduledRuns;
import io.karve.operator.site.Site;
import io.karve.operator.store.Conditions;
import io.karve.operator.store.StatusWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One CronJob resource. Only the loop touches it. */
final class CronEntry {
    static final Comparator<CronEntry> OLDEST_FIRST = Comparator.<CronEntry, Instant>comparing(entry -> entry.created)
            .thenComparing(entry -> entry.slot.ref().name());

    final StatusWriter.Slot slot;
    private final Instant created;
    private KarveCronJob resource;
    /** As last written, or about to be; absent before the first. */
    private @Nullable CronJobStatus published;

    /** Absent when the spec or the site has changed. */
    private @Nullable List<Series> series;

    private Map<String, Instant> owed = Map.of();
    private @Nullable Instant lastRun;
    private @Nullable String message;

    /** What the stored status owes. */
    Map<String, Instant> storedOwed = Map.of();
    /** By series, the last tick whose Job this operator has made, which may be gone again. */
    final Map<String, Instant> made = new HashMap<>();
    /** While Jobs are being made, and for a while after that has failed. */
    boolean busy;

    @Nullable
    Future<?> alarm;

    CronEntry(StatusWriter.Slot slot, KarveCronJob resource) {
        this.slot = slot;
        this.resource = resource;
        created = Instant.parse(resource.getMetadata().getCreationTimestamp());
        CronJobStatus status = resource.getStatus();
        if (status != null && status.observedGeneration() > 0) {
            published = status;
            owed = Objects.requireNonNullElse(status.owed(), Map.of());
            storedOwed = owed;
            lastRun = status.lastScheduleTime();
            message = status.message();
        }
    }

    CronJobSpec spec() {
        return resource.getSpec();
    }

    boolean isWhole() {
        return resource.specFlaw().isEmpty();
    }

    boolean isSuspended() {
        return Boolean.TRUE.equals(spec().suspend()) || resource.isMarkedForDeletion();
    }

    void update(KarveCronJob changed) {
        if (!changed.getMetadata().getGeneration().equals(resource.getMetadata().getGeneration())) {
            forgetSeries();
        }
        resource = changed;
    }

    void forgetSeries() {
        series = null;
    }

    /** Refuses a spec that could make no Job. */
    List<Series> series(Site site) {
        if (series == null) {
            series = Series.of(resource, site);
        }
        return series;
    }

    /** From now on it owes the ticks of just these. A CronJob that was made while no operator ran owes those since then. */
    void follow(List<Series> live, Instant now) {
        boolean untouched = published == null && resource.getMetadata().getGeneration() == 1;
        var next = new TreeMap<String, Instant>();
        for (Series one : live) {
            Instant known = owed.get(one.key());
            next.put(one.key(), known != null ? known : one.recurrence().after(untouched ? created : now));
        }
        owed = next;
        made.keySet().retainAll(next.keySet());
    }

    Instant owedBy(Series one) {
        return Objects.requireNonNull(owed.get(one.key()));
    }

    /** What the next operator might take to be owed: of a series that is not stored yet, any tick. */
    Map<String, Instant> owedAfterFailover() {
        var all = new HashMap<>(storedOwed);
        owed.keySet().forEach(key -> all.putIfAbsent(key, Instant.MIN));
        return all;
    }

    Optional<Instant> nextTick() {
        return owed.values().stream().min(Comparator.naturalOrder());
    }

    /** The tick has its run, or else a reason. */
    void settle(Series one, Instant tick, @Nullable String skipped) {
        owed.put(one.key(), one.recurrence().after(tick));
        lastRun = skipped == null ? tick : lastRun;
        message = skipped == null ? null : one.place() + " was skipped at " + tick + ": " + skipped + ".";
    }

    void failed(String why) {
        message = "A Job could not be made, and is tried again: " + why;
    }

    /** Writes only a change. What it owes is handed over, on any thread, once that is stored. */
    void publish(List<ScheduledRuns.Run> runs, @Nullable String problem, Consumer<Map<String, Instant>> stored) {
        var known = new Conditions(published == null ? null : published.conditions());
        var conditions = new ArrayList<>(known.ready(problem));
        if (problem == null && isSuspended()) {
            conditions.add(known.of("Suspended", true, "Suspended", ""));
        }
        Map<String, Instant> copy = Map.copyOf(owed);
        var status = new CronJobStatus(
                resource.getMetadata().getGeneration(),
                (int) runs.stream().filter(run -> !run.ended()).count(),
                lastRun,
                nextTick().orElse(null),
                problem == null ? refusalAmong(runs).orElse(message) : problem,
                copy.isEmpty() ? null : copy,
                conditions);
        if (!status.equals(published)) {
            published = status;
            slot.write(status, () -> stored.accept(copy));
        }
    }

    /** A run that is not admitted is in no queue, and its user may not be able to read its Job. */
    private static Optional<String> refusalAmong(List<ScheduledRuns.Run> runs) {
        return runs.stream()
                .filter(run -> run.refusal() != null)
                .map(run -> "The run of " + run.tick().time() + " waits to be admitted: " + run.refusal())
                .min(Comparator.naturalOrder());
    }
}
