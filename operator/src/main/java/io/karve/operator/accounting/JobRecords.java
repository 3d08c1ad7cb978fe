package io.karve.operator.accounting;

import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/**
 * The job records, in SQLite. Any thread may call. Each read has a connection of its own, so that a long sacct holds up
 * no job's end.
 */
public final class JobRecords implements AutoCloseable {
    /** Jobs and their steps in one answer. */
    private static final int MAX_ROWS = 500_000;

    private static final int BUSY_MILLIS = 10_000;

    private final DataSource database;
    private Connection writer;
    private final int maxRows;

    JobRecords(Path dataDir, int maxRows) {
        this.maxRows = maxRows;
        Path file = dataDir.resolve("accounting.db");
        try {
            Files.createDirectories(dataDir);
            database = sqlite(file);
            Flyway.configure(JobRecords.class.getClassLoader())
                    .dataSource(database)
                    .failOnMissingLocations(true)
                    .load()
                    .migrate();
            writer = database.getConnection();
        } catch (IOException | SQLException | FlywayException e) {
            throw new AccountingException("cannot open the job records in " + file, e);
        }
    }

    /** Makes the folder and the database if need be, and brings the tables up to date. */
    public static JobRecords open(Path dataDir) {
        return new JobRecords(dataDir, MAX_ROWS);
    }

    private static DataSource sqlite(Path file) {
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // A node forgets an end once it is stored here, so a commit must survive a power cut.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enforceForeignKeys(true);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        var source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    /** Stores all or none. A record replaces any with the same job id and number of restarts. */
    public synchronized void store(List<JobRecord> records) {
        try {
            Connection connection = writer();
            for (JobRecord record : records) {
                write(connection, record);
            }
            connection.commit();
        } catch (SQLException | RuntimeException e) {
            // Closing rolls back, also where SQLite has ended the transaction by itself, as it does on a full disk.
            close();
            throw new AccountingException("cannot store job records", e);
        }
    }

    private Connection writer() throws SQLException {
        if (writer.isClosed()) {
            writer = database.getConnection();
        }
        writer.setAutoCommit(false);
        return writer;
    }

    private static void write(Connection connection, JobRecord record) throws SQLException {
        JobView job = record.job();
        new Sql(
                        "DELETE FROM job_attempts WHERE job_id = ? AND restarts = ?",
                        List.of(job.id().value(), job.restarts()))
                .update(connection);
        Sql.insert("job_attempts", Rows.of(job)).update(connection);
        for (int ordinal = 0; ordinal < record.steps().size(); ordinal++) {
            Sql.insert("job_steps", Rows.of(job, ordinal, record.steps().get(ordinal)))
                    .update(connection);
        }
    }

    /** The stored attempts that the call asks for, by job id and then in the order in which they ran. */
    public List<JobRecord> find(GatewayCall.History history) {
        try (var reader = database.getConnection();
                var statement = HistoryQuery.of(history).prepare(reader);
                var rows = statement.executeQuery()) {
            return read(rows, history.filter());
        } catch (SQLException | IOException e) {
            throw new AccountingException("cannot read job records", e);
        }
    }

    public Optional<JobRecord> last(JobId id) {
        return find(new GatewayCall.History(JobFilter.of(List.of(id)), null, null, false)).stream()
                .findFirst();
    }

    /** An attempt has a row for each step, or one row with no step. */
    private List<JobRecord> read(ResultSet rows, JobFilter filter) throws SQLException, IOException {
        var records = new ArrayList<JobRecord>();
        int kept = 0;
        boolean more = rows.next();
        while (more) {
            JobView job = Rows.job(rows);
            var steps = new ArrayList<JobRecord.Step>();
            do {
                Rows.step(rows).ifPresent(steps::add);
                more = rows.next();
            } while (more && Rows.isOf(job, rows));
            if (filter.matches(job)) {
                records.add(new JobRecord(job, List.copyOf(steps)));
                kept += 1 + steps.size();
            }
            if (kept > maxRows) {
                throw new CallException(
                        CallException.Kind.INVALID,
                        "more than " + maxRows
                                + " jobs and steps match; ask for a shorter time, or for fewer users or jobs");
            }
        }
        return records;
    }

    @Override
    public synchronized void close() {
        try {
            writer.close();
        } catch (SQLException e) {
            throw new AccountingException("cannot close the job records", e);
        }
    }
}
