package io.karve.operator.accounting;

import io.karve.core.job.Phase;
import io.karve.core.job.Size;
import io.karve.core.profiles.Application;
import io.karve.core.profiles.PastJob;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The attempts that have ended of late, in the few columns that counts and profiles need. */
public record EndedJobs(JobRecords records) {
    /** Each task that ran has a record of its own. */
    private static final String NO_WHOLE_ARRAY = "options NOT LIKE '%\"array\":%'";

    private static final String LATEST = """
            SELECT name, phase, node_count, tasks, cpus, memory_megabytes, gpus, time_limit_seconds,
                started_at, ended_at, pauses, used,
                (SELECT name FROM job_steps AS step
                WHERE step.job_id = job.job_id AND step.restarts = job.restarts AND step.ended_at IS NOT NULL
                    AND step_id NOT IN ('batch', 'extern', 'interactive')
                ORDER BY step.ended_at - step.started_at DESC LIMIT 1) AS longest_step
            FROM job_attempts AS job WHERE ended_at >= ? AND started_at IS NOT NULL AND node_count > 0 AND %s
            ORDER BY ended_at DESC LIMIT ?""".formatted(NO_WHOLE_ARRAY);

    /** Each list has the latest first. */
    public record Latest(Instant since, Map<String, List<PastJob>> byApplication) {}

    public Latest latest(Instant from, int most) {
        return records.inSnapshot(connection -> {
            var found = new TreeMap<String, List<PastJob>>();
            Instant since = from;
            try (var statement = new Sql(LATEST, List.of(Rows.nanos(from), most)).prepare(connection);
                    var row = statement.executeQuery()) {
                for (int count = 1; row.next(); count++) {
                    found.computeIfAbsent(
                                    Application.of(row.getString("name"), row.getString("longest_step")),
                                    _ -> new ArrayList<>())
                            .add(jobOf(row));
                    since = count < most ? from : Instant.EPOCH.plusNanos(row.getLong("ended_at"));
                }
            }
            return new Latest(since, found);
        });
    }

    private static PastJob jobOf(ResultSet row) throws SQLException {
        return new PastJob(
                Phase.valueOf(row.getString("phase")),
                Math.max(1, Math.ceilDiv(PastRuns.runTimeOf(row).toMillis(), 1000)),
                new Size(
                        row.getInt("node_count"),
                        row.getInt("tasks"),
                        row.getInt("cpus"),
                        new Memory(row.getLong("memory_megabytes")),
                        row.getInt("gpus")),
                new TimeLimit(row.getLong("time_limit_seconds")),
                Rows.usage(row));
    }

    public Map<Phase, Long> countSince(Instant from) {
        var query = new Sql(
                "SELECT phase, count(*) FROM job_attempts WHERE ended_at >= ? AND " + NO_WHOLE_ARRAY
                        + " GROUP BY phase",
                List.of(Rows.nanos(from)));
        return records.inSnapshot(connection -> {
            var counts = new EnumMap<Phase, Long>(Phase.class);
            try (var statement = query.prepare(connection);
                    var row = statement.executeQuery()) {
                while (row.next()) {
                    counts.put(Phase.valueOf(row.getString(1)), row.getLong(2));
                }
            }
            return counts;
        });
    }
}
