package io.karve.operator.accounting;

import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Stores another scheduler's records, each once. An attempt is known by its job, its submission and its start. */
public record Imports(JobRecords records) {
    /** What is stored of one job. Retention leaves only its stints. */
    private static final class Known {
        final Set<Moments> attempts = new HashSet<>();
        final Set<Long> stintsFrom = new HashSet<>();

        int next;
    }

    private record Moments(long submitted, long started) implements Comparable<Moments> {
        static Moments of(JobRecord record) {
            JobView.Times times = record.job().times();
            return new Moments(
                    Rows.nanos(times.submitted()), times.started() == null ? 0 : Rows.nanos(times.started()));
        }

        @Override
        public int compareTo(Moments other) {
            return Comparator.comparingLong(Moments::submitted)
                    .thenComparingLong(Moments::started)
                    .compare(this, other);
        }
    }

    /** Stores all or none, and gives those that were new. Only one thread may call at a time. */
    public List<JobRecord> add(List<JobRecord> given) {
        if (given.isEmpty()) {
            return List.of();
        }
        var byJob = new TreeMap<JobId, TreeMap<Moments, JobRecord>>();
        given.forEach(record ->
                byJob.computeIfAbsent(record.job().id(), _ -> new TreeMap<>()).put(Moments.of(record), record));
        Map<Long, Known> stored = records.inSnapshot(reader -> known(reader, byJob.keySet()));
        var added = new ArrayList<JobRecord>();
        var writes = new ArrayList<JobRecord>();
        byJob.forEach((id, attempts) -> {
            Known known = stored.computeIfAbsent(id.value(), _ -> new Known());
            attempts.keySet()
                    .removeIf(moments -> known.attempts.contains(moments)
                            || known.stintsFrom.contains(TimeUnit.NANOSECONDS.toSeconds(moments.started())));
            added.addAll(attempts.values());
            if (!attempts.isEmpty()) {
                writes.addAll(numbered(id, attempts, known));
            }
        });
        if (!writes.isEmpty()) {
            records.store(writes);
        }
        return added;
    }

    /** In the order in which they ran, so stored attempts make way for an earlier one that comes late. */
    private List<JobRecord> numbered(JobId id, TreeMap<Moments, JobRecord> attempts, Known known) {
        var numbers = new TreeSet<Integer>();
        IntStream.range(known.next, known.next + attempts.size()).forEach(numbers::add);
        Moments first = attempts.firstKey();
        if (known.attempts.stream().anyMatch(moments -> moments.compareTo(first) > 0)) {
            for (JobRecord stored : new Pages(records, Pages.JOBS_PER_PAGE).attempts(id)) {
                attempts.put(Moments.of(stored), stored);
                numbers.add(stored.job().restarts());
            }
        }
        return attempts.values().stream()
                .map(record -> new JobRecord(
                        record.job().afterRestarts(numbers.removeFirst()), record.usage(), record.steps()))
                .toList();
    }

    private static Map<Long, Known> known(Connection reader, Set<JobId> jobs) throws SQLException {
        var found = new HashMap<Long, Known>();
        Sql among = Sql.in("job_id", jobs.stream().map(JobId::value).toList());
        Sql attempts = among.within("SELECT job_id, restarts, submitted_at, started_at FROM job_attempts WHERE ", "");
        attempts.forEach(
                reader,
                row -> jobOf(row, found)
                        .attempts
                        .add(new Moments(row.getLong("submitted_at"), row.getLong("started_at"))));
        Sql stints = among.within(
                "SELECT job_id, restarts, min(from_second) AS from_second FROM stints WHERE ",
                " GROUP BY job_id, restarts");
        stints.forEach(reader, row -> jobOf(row, found).stintsFrom.add(row.getLong("from_second")));
        return found;
    }

    private static Known jobOf(ResultSet row, Map<Long, Known> found) throws SQLException {
        Known known = found.computeIfAbsent(row.getLong("job_id"), _ -> new Known());
        known.next = Math.max(known.next, row.getInt("restarts") + 1);
        return known;
    }
}
