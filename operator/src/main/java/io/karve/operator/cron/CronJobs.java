package io.karve.operator.cron;

import io.karve.core.cron.Recurrence;
import io.karve.crds.cron.KarveCronJob;
import io.karve.crds.job.KarveJob;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.identity.Policy;
import io.karve.operator.jobs.ScheduledRuns;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Site;
import io.karve.operator.store.Flaws;
import io.karve.operator.store.Ref;
import io.karve.operator.store.ResourceApi;
import io.karve.operator.store.StatusWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/** Makes each tick's Job, then stores that the tick is over, and only then lets the Job in. Only the loop calls this. */
public final class CronJobs implements AutoCloseable {
    private static final int MOST_PER_NAMESPACE = 100;
    private static final int CONCURRENT_CREATES = 4;
    private static final Duration RETRY = Duration.ofSeconds(5);
    /** A timer does not follow the clock when that is set. */
    private static final Duration LONGEST_SLEEP = Duration.ofMinutes(1);

    private record Order(Series series, Instant tick, List<Ref> replaced) {}

    private final Loop loop;
    private final Site site;
    private final StatusWriter writer;
    private final ResourceApi api;
    private final Feed<KarveJob> jobs;
    private final ScheduledRuns runs;
    private final Feed<KarveCronJob> feed;
    private final ExecutorService creates = Executors.newFixedThreadPool(
            CONCURRENT_CREATES, Thread.ofVirtual().name("cron").factory());
    private final Map<String, CronEntry> entries = new HashMap<>();
    private final Map<String, Set<CronEntry>> byNamespace = new HashMap<>();
    private final Set<String> toReview = new HashSet<>();

    public CronJobs(
            Loop loop, Site site, StatusWriter writer, ResourceApi api, Feed<KarveJob> jobs, ScheduledRuns runs) {
        this.loop = loop;
        this.site = site;
        this.writer = writer;
        this.api = api;
        this.jobs = jobs;
        this.runs = runs;
        feed = new Feed<>(loop, this::put, this::remove);
        runs.onChange(this::reviewSoon);
        site.onChange(() -> entries.forEach((key, entry) -> {
            entry.forgetSeries();
            reviewSoon(key);
        }));
    }

    public Feed<KarveCronJob> feed() {
        return feed;
    }

    private void put(KarveCronJob resource) {
        String key = Ref.of(resource).key();
        CronEntry entry = entries.computeIfAbsent(
                key, _ -> new CronEntry(writer.slot(resource, () -> feed.deleted(resource)), resource));
        entry.update(resource);
        neighboursOf(entry).add(entry);
        reviewSoon(key);
    }

    private void remove(String key) {
        CronEntry entry = entries.remove(key);
        if (entry != null) {
            neighboursOf(entry).remove(entry);
            neighboursOf(entry).stream()
                    .skip(MOST_PER_NAMESPACE - 1)
                    .limit(1)
                    .forEach(next -> reviewSoon(next.slot.ref().key()));
            reviewSoon(key);
        }
    }

    private Set<CronEntry> neighboursOf(CronEntry entry) {
        return byNamespace.computeIfAbsent(namespaceOf(entry), _ -> new TreeSet<>(CronEntry.OLDEST_FIRST));
    }

    private static String namespaceOf(CronEntry entry) {
        return Objects.requireNonNull(entry.slot.ref().namespace());
    }

    /** Later, so that a restored list is looked at as a whole. */
    private void reviewSoon(String key) {
        if (toReview.add(key)) {
            loop.execute(() -> {
                toReview.remove(key);
                CronEntry entry = entries.get(key);
                if (entry != null) {
                    review(key, entry, Loop.now());
                }
                Map<String, Instant> owed = entry == null ? Map.of() : entry.owedAfterFailover();
                runs.release(key, owed);
                runs.dropRefused(key, owed.keySet());
            });
        }
    }

    private void review(String key, CronEntry entry, Instant now) {
        String problem = null;
        List<Series> live = List.of();
        try {
            requirePlace(entry);
            List<Series> all = entry.series(site);
            live = entry.isSuspended() ? live : all;
        } catch (RuntimeException e) {
            problem = Flaws.problemOf(e);
        }
        entry.follow(live, now);
        List<ScheduledRuns.Run> known = runs.of(key);
        if (!entry.busy) {
            make(
                    key,
                    entry,
                    live.stream()
                            .flatMap(series -> step(entry, series, known, now).stream())
                            .toList());
        }
        if (entry.isWhole() && entry.spec().scrontab() == null) {
            runs.keep(
                    key, entry.spec().successfulJobsHistoryLimit(), entry.spec().failedJobsHistoryLimit());
        }
        entry.publish(
                known,
                problem,
                owed -> loop.execute(() -> {
                    entry.storedOwed = owed;
                    reviewSoon(key);
                }));
        if (entry.alarm != null) {
            entry.alarm.cancel(false);
        }
        entry.alarm = entry.nextTick()
                .filter(_ -> !entry.busy)
                .map(tick -> Collections.min(List.of(Duration.between(now, tick), LONGEST_SLEEP)))
                .map(sleep -> loop.after(sleep, () -> reviewSoon(key)))
                .orElse(null);
    }

    private void requirePlace(CronEntry entry) {
        String namespace = namespaceOf(entry);
        if (namespace.equals(site.jobsNamespace()) && entry.spec().scrontab() != null) {
            return;
        }
        if (site.policy().tenant(namespace).isEmpty()) {
            throw new InvalidInputException(Policy.noTenant(namespace));
        }
        if (neighboursOf(entry).stream().limit(MOST_PER_NAMESPACE).noneMatch(entry::equals)) {
            throw new InvalidInputException(
                    "the namespace has " + MOST_PER_NAMESPACE + " older CronJobs, which is the limit; delete one");
        }
    }

    private static Optional<Order> step(CronEntry entry, Series series, List<ScheduledRuns.Run> known, Instant now) {
        List<ScheduledRuns.Run> own = known.stream().filter(series::has).toList();
        List<Ref> unfinished = own.stream()
                .filter(run -> !run.ended())
                .map(ScheduledRuns.Run::ref)
                .toList();
        Predicate<Instant> hasRun = tick -> tick.equals(entry.made.get(series.key()))
                || own.stream().anyMatch(run -> run.tick().time().equals(tick));
        switch (series.recurrence().at(now, entry.owedBy(series), hasRun, unfinished.size())) {
            case Recurrence.Wait _ -> {}
            case Recurrence.Made(Instant tick) -> entry.settle(series, tick, null);
            case Recurrence.Skip(Instant tick, String why) -> entry.settle(series, tick, why);
            case Recurrence.Make(Instant tick, boolean replacing) -> {
                return Optional.of(new Order(series, tick, replacing ? unfinished : List.of()));
            }
        }
        return Optional.empty();
    }

    private void make(String key, CronEntry entry, List<Order> orders) {
        if (orders.isEmpty()) {
            return;
        }
        entry.busy = true;
        Runnable goOn = () -> {
            entry.busy = false;
            reviewSoon(key);
        };
        creates.execute(() -> {
            try {
                orders.forEach(order -> carryOut(entry, order));
                loop.execute(goOn);
            } catch (RuntimeException e) {
                loop.execute(() -> {
                    entry.failed(String.valueOf(e.getMessage()));
                    reviewSoon(key);
                    var _ = loop.after(RETRY, goOn);
                });
            }
        });
    }

    /** Off the loop. */
    private void carryOut(CronEntry entry, Order order) {
        order.replaced().forEach(api::delete);
        KarveJob job = api.createOrGet(order.series().jobFor(entry.slot.ref(), order.tick()));
        loop.execute(() -> {
            entry.made.put(order.series().key(), order.tick());
            jobs.accept(job);
        });
    }

    @Override
    public void close() {
        creates.shutdownNow();
    }
}
