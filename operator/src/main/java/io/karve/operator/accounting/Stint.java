package io.karve.operator.accounting;

import io.karve.core.job.HetPart;
import io.karve.core.job.Usage;
import io.karve.jobspec.request.Field;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.UsageReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A time in which an attempt ran without a pause and within one day of UTC, in seconds since 1970. */
record Stint(Run run, long from, long until, UsageReport.Payer payer, Amounts held) {
    static final long DAY = 86_400;

    private static final int IDS_PER_QUERY = 500;

    /** Bounds an index entry, which PostgreSQL limits. Where no Account exists, a job may name anything. */
    private static final int LONGEST_NAME = 253;

    record Run(long job, int restarts) {
        static Run of(JobView job) {
            return new Run(job.id().value(), job.restarts());
        }
    }

    /** An array's own view has none, since each task that ran has a view of its own. The energy is spread evenly. */
    static List<Stint> of(JobView job, Usage usage, Instant now) {
        if (ArrayViews.isWhole(job)) {
            return List.of();
        }
        List<HetPart> parts = HetPart.byPartition(HetPart.in(job.options()));
        if (parts.isEmpty()) {
            return of(job, job.partition(), Amounts.of(job.size()), usage, now);
        }
        // Only the whole was measured.
        return parts.stream()
                .flatMap(part -> of(
                        job,
                        part.partition(),
                        Amounts.of(
                                part.size().cpus(),
                                part.size().memory(),
                                part.size().gpus(),
                                part.size().nodes(),
                                part.price()),
                        part.equals(parts.getFirst()) ? usage : Usage.UNKNOWN,
                        now)
                        .stream())
                .toList();
    }

    private static List<Stint> of(JobView job, String partition, Amounts size, Usage usage, Instant now) {
        String account = job.options().getOrDefault(Field.ACCOUNT.name(), "");
        var payer = new UsageReport.Payer(
                job.owner().name(),
                account.substring(0, Math.min(account.length(), LONGEST_NAME)),
                job.options().getOrDefault(Field.QOS.name(), ""),
                partition,
                !job.phase().isCharged());
        long seconds = Math.max(1, Charge.secondsRun(job.times(), now));
        Amounts held = size.drawing(Math.round((double) usage.millijoules().orElse(0L) / seconds));
        var stints = new ArrayList<Stint>();
        for (Charge.Span span : Charge.spans(job.times(), now)) {
            for (long from = span.from(); from < span.until(); from = dayOf(from) + DAY) {
                stints.add(new Stint(Run.of(job), from, Math.min(span.until(), dayOf(from) + DAY), payer, held));
            }
        }
        return stints;
    }

    static long dayOf(long second) {
        return second - Math.floorMod(second, DAY);
    }

    static List<Stint> stored(Connection connection, Set<Run> runs) throws SQLException {
        List<Long> ids = runs.stream().map(Run::job).toList();
        var found = new LinkedHashSet<Stint>();
        for (int first = 0; first < ids.size(); first += IDS_PER_QUERY) {
            Sql among = Sql.in("job_id", ids.subList(first, Math.min(ids.size(), first + IDS_PER_QUERY)));
            among.within("SELECT * FROM stints WHERE ", "").forEach(connection, row -> {
                var run = new Run(row.getLong("job_id"), row.getInt("restarts"));
                if (runs.contains(run)) {
                    found.add(new Stint(
                            run,
                            row.getLong("from_second"),
                            row.getLong("until_second"),
                            AmountColumns.payer(row),
                            AmountColumns.amounts(row)));
                }
            });
        }
        return List.copyOf(found);
    }

    Amounts within(long start, long end) {
        return held.times(Math.max(0, Math.min(until, end) - Math.max(from, start)));
    }
}
