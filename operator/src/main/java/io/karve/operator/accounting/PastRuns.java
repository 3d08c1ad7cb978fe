package io.karve.operator.accounting;

import io.karve.core.charges.RunTimes;
import io.karve.core.charges.Unknown;
import io.karve.core.job.Pauses;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The run times of the jobs that ended last, from which a new machine predicts as its predecessor did. */
public final class PastRuns {
    private static final int MOST = 100_000;
    private static final String LATEST =
            "SELECT job_id, restarts, user_name, phase, time_limit_seconds, started_at, ended_at, pauses"
                    + " FROM job_attempts WHERE ended_at < ? AND started_at IS NOT NULL ORDER BY ended_at DESC LIMIT "
                    + MOST;

    private PastRuns() {}

    /** Oldest first, and without those that the machine has seen itself. */
    public static List<RunTimes.Sample> read(JobRecords records, Unknown unknown) {
        return records.inSnapshot(connection -> {
            var samples = new ArrayList<RunTimes.Sample>();
            try (var statement = new Sql(LATEST, List.of(Rows.nanos(unknown.startedBefore()))).prepare(connection);
                    var row = statement.executeQuery()) {
                while (row.next()) {
                    var run = new Unknown.Run(new JobId(row.getLong("job_id")), row.getInt("restarts"));
                    if (RunTimes.teaches(Phase.valueOf(row.getString("phase")))
                            && !unknown.known().contains(run)) {
                        samples.add(sampleOf(row));
                    }
                }
            }
            return samples.reversed();
        });
    }

    static Duration runTimeOf(ResultSet row) throws SQLException {
        return Duration.ofNanos(row.getLong("ended_at") - row.getLong("started_at"))
                .minus(Pauses.total(PauseText.parse(row.getString("pauses"))));
    }

    private static RunTimes.Sample sampleOf(ResultSet row) throws SQLException {
        return new RunTimes.Sample(
                row.getString("user_name"),
                new TimeLimit(row.getLong("time_limit_seconds")),
                runTimeOf(row).toSeconds());
    }
}
