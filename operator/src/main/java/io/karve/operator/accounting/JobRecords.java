package io.karve.operator.accounting;

import io.karve.protocol.gateway.JobRecord;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/**
 * The job records. Any thread may call. Each read has a connection of its own, so that a long sacct holds up
 * no job's end.
 */
public final class JobRecords implements AutoCloseable {

    private static final int READERS = 8;

    interface Change {
        void make(Connection writer) throws SQLException;
    }

    interface Question<T> {
        T ask(Connection reader) throws SQLException, IOException;
    }

    private final Database database;
    private final DataSource source;
    private final Runnable beforeCommit;
    private final Semaphore readers = new Semaphore(READERS, true);

    private Connection writer;

    private JobRecords(Database database, LongSupplier cluster, Runnable beforeCommit) {
        this.database = database;
        this.beforeCommit = beforeCommit;

        try {
            source = database.source();
            migrations(source).migrate();
            database.claim(cluster);
            database.fill(beforeCommit);
            writer = newWriter();
        } catch (IOException | SQLException | FlywayException e) {
            throw new AccountingException("cannot open the job records in " + database.describe(), e);
        }
    }

    /** Brings the tables up to date. Nothing is stored where {@code beforeCommit} throws. */
    public static JobRecords open(Database database, Runnable beforeCommit) {
        return open(database, () -> 0, beforeCommit);
    }

    /** For the cluster of this identity, which no other may share its tables with. */
    public static JobRecords open(Database database, LongSupplier cluster, Runnable beforeCommit) {
        return new JobRecords(database, cluster, beforeCommit);
    }

    /** Fails unless the database can be read. Changes nothing. */
    public static void check(Database database) {
        try {
            migrations(database.source()).info();
        } catch (IOException | FlywayException e) {
            throw new AccountingException("cannot read the job records in " + database.describe(), e);
        }
    }

    private static Flyway migrations(DataSource source) {
        return Flyway.configure(JobRecords.class.getClassLoader())
                .dataSource(source)
                .failOnMissingLocations(true)
                .load();
    }

    /** Stores all or none. A record replaces any with the same job id and number of restarts. */
    public void store(List<JobRecord> records) {
        inTransaction(connection -> {
            write(connection, records);
            Totals.count(connection, records);
        });
    }

    synchronized void inTransaction(Change change) {
        try {
            if (writer.isClosed()) {
                writer = newWriter();
            }
            change.make(writer);
            beforeCommit.run();
            writer.commit();
        } catch (SQLException | RuntimeException e) {
            // Closing rolls back, also where SQLite has ended the transaction by itself, as it does on a full disk.
            close();
            throw new AccountingException("cannot store job records", e);
        }
    }

    private Connection newWriter() throws SQLException {
        Connection connection = source.getConnection();
        database.prepareWriter(connection);
        connection.setAutoCommit(false);
        return connection;
    }

    private static void write(Connection connection, List<JobRecord> records) throws SQLException {
        var latest = new LinkedHashMap<Stint.Run, JobRecord>();
        records.forEach(record -> latest.put(Stint.Run.of(record.job()), record));
        Map<Integer, List<Long>> byRestarts = latest.keySet().stream()
                .collect(Collectors.groupingBy(
                        Stint.Run::restarts, Collectors.mapping(Stint.Run::job, Collectors.toList())));
        for (Map.Entry<Integer, List<Long>> jobs : byRestarts.entrySet()) {
            Sql.join(" AND ", List.of(Sql.in("job_id", jobs.getValue()), Sql.in("restarts", List.of(jobs.getKey()))))
                    .within("DELETE FROM job_attempts WHERE ", "")
                    .update(connection);
        }
        Sql.insertAll(
                connection,
                "job_attempts",
                latest.values().stream()
                        .map(record -> Rows.of(record.job(), record.usage()))
                        .toList());
        Sql.insertAll(
                connection,
                "job_steps",
                latest.values().stream()
                        .flatMap(record -> IntStream.range(0, record.steps().size())
                                .mapToObj(ordinal -> Rows.of(
                                        record.job(), ordinal, record.steps().get(ordinal))))
                        .toList());
    }

    /** Deletes up to so many attempts with their steps, and says whether there were any. The totals stay. */
    public boolean deleteEndedBefore(Instant time, int most) {
        var oldest = new Sql(
                "SELECT job_id, restarts FROM job_attempts WHERE ended_at < ? LIMIT " + most,
                List.of(Rows.nanos(time)));
        if (inSnapshot(oldest::numbers).isEmpty()) {
            return false;
        }
        inTransaction(oldest.within("DELETE FROM job_attempts WHERE (job_id, restarts) IN (", ")")::update);
        return true;
    }

    /** All of the question's queries see the same state. */
    <T> T inSnapshot(Question<T> question) {
        readers.acquireUninterruptibly();
        try (var reader = source.getConnection()) {
            reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            reader.setAutoCommit(false);
            return question.ask(reader);
        } catch (SQLException | IOException e) {
            throw new AccountingException("cannot read job records", e);
        } finally {
            readers.release();
        }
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
