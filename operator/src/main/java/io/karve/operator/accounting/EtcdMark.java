package io.karve.operator.accounting;

import io.karve.jobspec.value.JobId;
import java.util.List;
import java.util.Optional;

/** How far etcd had got when records were last stored: the uid and renewals of the Lease, and the ids taken. */
public record EtcdMark(String lease, long renewals, long lastJobId) {
    public static Optional<EtcdMark> in(JobRecords database) {
        return database.inSnapshot(reader -> {
            try (var statement = reader.prepareStatement("SELECT lease, renewals, last_job_id FROM etcd_mark");
                    var row = statement.executeQuery()) {
                return row.next()
                        ? Optional.of(new EtcdMark(row.getString(1), row.getLong(2), row.getLong(3)))
                        : Optional.empty();
            }
        });
    }

    /** Of this cluster's own jobs, whose records may be ahead of the mark. */
    public static long highestRecordedId(JobRecords database) {
        var highest = new Sql("SELECT max(job_id) FROM job_attempts WHERE job_id < ?", List.of(JobId.FIRST_IMPORTED));
        return database.inSnapshot(highest::numbers).getFirst();
    }

    public void storeIn(JobRecords database) {
        database.inTransaction(writer -> {
            new Sql("DELETE FROM etcd_mark", List.of()).update(writer);
            new Sql("INSERT INTO etcd_mark VALUES (?, ?, ?)", List.of(lease, renewals, lastJobId)).update(writer);
        });
    }
}
