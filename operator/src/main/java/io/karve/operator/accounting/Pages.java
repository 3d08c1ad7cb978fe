package io.karve.operator.accounting;

import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads history a page at a time, by job id. The first page is found through the index that suits the filter. Doing so
 * for each page of a long answer would sort all of it each time, so the others walk on by id as far as the last match.
 */
public record Pages(JobRecords database, int jobsPerPage) {
    public static final int JOBS_PER_PAGE = 2000;

    private static final int ROWS_PER_JOB = 3;

    /** By job id, and then in the order in which they ran. The next is absent where no job is left. */
    public record Page(List<JobRecord> records, GatewayCall.@Nullable Bookmark next) {}

    /** Goes no further than {@code until}, if that is given. */
    public Page find(GatewayCall.History call, @Nullable JobId until) {
        return database.inSnapshot(reader -> {
            GatewayCall.Bookmark mark = call.bookmark();
            long lastMatch = mark == null ? 0 : mark.lastMatch();
            boolean walking = mark != null && mark.after().value() < lastMatch;
            long limit = Math.min(until == null ? Long.MAX_VALUE : until.value(), walking ? lastMatch : Long.MAX_VALUE);
            List<Long> ids = HistoryQuery.ids(call, limit, walking, jobsPerPage).numbers(reader);
            if (ids.isEmpty()) {
                return new Page(List.of(), bookmark(limit, lastMatch));
            }
            var records = new ArrayList<JobRecord>();
            long lastRead = read(
                            reader,
                            HistoryQuery.records(call, ids),
                            call.filter().matcher(),
                            records)
                    .orElse(ids.getLast());
            if (ids.size() < jobsPerPage && lastRead == ids.getLast()) {
                return new Page(records, bookmark(limit, lastMatch));
            }
            if (!walking) {
                lastMatch = HistoryQuery.lastMatch(call).numbers(reader).getFirst();
            }
            return new Page(records, bookmark(lastRead, lastMatch));
        });
    }

    private static GatewayCall.@Nullable Bookmark bookmark(long after, long lastMatch) {
        return after == Long.MAX_VALUE ? null : new GatewayCall.Bookmark(new JobId(after), lastMatch);
    }

    public Optional<JobRecord> last(JobId id) {
        return one(HistoryQuery.last(id));
    }

    List<JobRecord> attempts(JobId id) {
        var records = new ArrayList<JobRecord>();
        var all = new GatewayCall.History(JobFilter.ALL, null, null, true);
        var _ = database.inSnapshot(
                reader -> read(reader, HistoryQuery.records(all, List.of(id.value())), _ -> true, records));
        return records;
    }

    /** Of the newest applied job with this namespace/name, other than that one. */
    public Optional<JobRecord> lastOf(String resource, JobId except) {
        return one(HistoryQuery.lastOf(resource, except));
    }

    private Optional<JobRecord> one(Sql query) {
        var records = new ArrayList<JobRecord>();
        var _ = database.inSnapshot(reader -> read(reader, query, _ -> true, records));
        return records.stream().findFirst();
    }

    /** Those of the jobs that have a record. */
    public Set<JobId> recordedAmong(List<JobId> jobs) {
        return database.inSnapshot(reader -> {
            var found = new HashSet<JobId>();
            for (int from = 0; from < jobs.size(); from += jobsPerPage) {
                HistoryQuery.among(jobs.subList(from, Math.min(jobs.size(), from + jobsPerPage)))
                        .numbers(reader)
                        .forEach(id -> found.add(new JobId(id)));
            }
            return found;
        });
    }

    /** The indices of the array's tasks whose last attempt ended in one of the phases. */
    public IndexSet tasksOf(JobId array, List<Phase> phases) {
        return database.inSnapshot(reader -> IndexSet.of(
                HistoryQuery.tasks(array, phases).numbers(reader).stream().mapToInt(Long::intValue)));
    }

    /** An attempt has a row for each step, or one with no step. Gives the last job's id if many steps filled the page. */
    private OptionalLong read(Connection reader, Sql query, Predicate<JobView> wanted, List<JobRecord> records)
            throws SQLException, IOException {
        try (var statement = query.prepare(reader)) {
            // PostgreSQL's driver would otherwise hold every row in memory before the first is counted.
            statement.setFetchSize(jobsPerPage);
            try (ResultSet rows = statement.executeQuery()) {
                int count = 0;
                boolean more = rows.next();
                while (more) {
                    JobView job = Rows.job(rows);
                    Usage usage = Rows.usage(rows);
                    var steps = new ArrayList<JobRecord.Step>();
                    do {
                        Rows.step(rows).ifPresent(steps::add);
                        count++;
                        more = rows.next();
                    } while (more && Rows.isOf(job, rows));
                    if (wanted.test(job)) {
                        records.add(new JobRecord(job, usage, steps));
                    }
                    if (more
                            && count >= ROWS_PER_JOB * jobsPerPage
                            && rows.getLong("job_id") != job.id().value()) {
                        return OptionalLong.of(job.id().value());
                    }
                }
                return OptionalLong.empty();
            }
        }
    }
}
