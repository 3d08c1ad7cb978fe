package io.karve.operator.gateway;

import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.Pages;
import io.karve.operator.jobs.Archive;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A page of what sacct shows: the loop's live jobs and accounting's records as one list. */
record Histories(Loop loop, JobTable table, Archive archive) {
    private record Key(JobId id, int restarts) {
        static final Comparator<Key> ORDER = Comparator.comparing(Key::id).thenComparingInt(Key::restarts);

        static Key of(JobView job) {
            return new Key(job.id(), job.restarts());
        }
    }

    /** The last is absent where the listing has every live job that is left. */
    private record Live(Listing listing, @Nullable JobId last) {}

    /** A record moves from the loop through the ledger to the database; reading in that order misses none. */
    GatewayCall.Records page(GatewayCall.History call) {
        JobId after = call.bookmark() == null ? null : call.bookmark().after();
        Live live = loop.ask(() -> live(call.filter(), after));
        Pages.Page stored = archive.find(call, live.last());
        var attempts = new TreeMap<Key, JobRecord>(Key.ORDER);
        live.listing().lines().forEach(job -> attempts.put(Key.of(job), new JobRecord(job, runningScript(job))));
        new ArrayHistory(live.listing(), call, archive)
                .resolve(Stream.concat(arrayAround(after).stream(), stored.records().stream())
                        .filter(record -> record.job().phase().isFinal())
                        .toList())
                .forEach(record -> attempts.put(Key.of(record.job()), record));
        Predicate<JobView> wanted = call.filter().matcher();
        GatewayCall.Bookmark next = stored.next();
        var found = attempts.entrySet().stream()
                .filter(attempt -> after == null || attempt.getKey().id().compareTo(after) > 0)
                .filter(attempt -> next == null || attempt.getKey().id().compareTo(next.after()) <= 0)
                .filter(attempt -> call.allAttempts()
                        || attempt.getKey()
                                .equals(attempts.floorKey(
                                        new Key(attempt.getKey().id(), Integer.MAX_VALUE))))
                .map(Map.Entry::getValue)
                .filter(record ->
                        wanted.test(record.job()) && overlaps(record.job().times(), call))
                .toList();
        return new GatewayCall.Records(Loop.now(), found, next);
    }

    /** On the loop, which a long queue must not hold up. */
    private Live live(JobFilter filter, @Nullable JobId after) {
        if (!filter.ids().isEmpty()) {
            return new Live(Listing.of(table, filter, Map.of()), null);
        }
        List<JobId> ids = table.idsFrom(after).limit(Pages.JOBS_PER_PAGE).toList();
        return new Live(
                ids.isEmpty() ? Listing.EMPTY : Listing.of(table, JobFilter.of(ids), Map.of()),
                ids.size() == Pages.JOBS_PER_PAGE ? ids.getLast() : null);
    }

    /** The own record of an array that began on an earlier page, since its fold may lie on this one. */
    private Optional<JobRecord> arrayAround(@Nullable JobId after) {
        return Optional.ofNullable(after)
                .flatMap(archive::last)
                .flatMap(record -> archive.last(ArrayViews.arrayOf(record.job())));
    }

    static List<JobRecord.Step> runningScript(JobView job) {
        Instant started = job.times().started();
        if (started == null
                || job.isInteractive()
                || job.phase().isFinal()
                || job.nodes().isEmpty()) {
            return List.of();
        }
        JobView.Size first = PartViews.unfolded(job).findFirst().orElseThrow().size();
        int cpus = first.cpus() / first.nodes();
        return List.of(new JobRecord.Step(
                "batch",
                "batch",
                Phase.RUNNING,
                job.nodes().subList(0, 1),
                1,
                cpus,
                started,
                null,
                null,
                Usage.UNKNOWN));
    }

    private static boolean overlaps(JobView.Times times, GatewayCall.History span) {
        return (span.to() == null || !times.submitted().isAfter(span.to()))
                && (span.from() == null
                        || times.ended() == null
                        || !times.ended().isBefore(span.from()));
    }
}
