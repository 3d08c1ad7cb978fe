package io.karve.operator.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.karve.protocol.gateway.JobRecord;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresRecordsTest extends JobRecordsTest {
    private static final String PASSWORD = UUID.randomUUID().toString();

    @TempDir
    static Path folder;

    private static Process server;
    private static String address;
    private final String schema = "s" + UUID.randomUUID().toString().replace("-", "");

    @BeforeAll
    static void startServer() throws IOException {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        address = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        var command = new ProcessBuilder(
                "../e2e/scripts/postgres", folder.resolve("server").toString(), Integer.toString(port));
        command.environment().put("PGPASSWORD", PASSWORD);
        Path log = folder.resolve("log");
        server = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        await().atMost(Duration.ofMinutes(3))
                .failFast(() ->
                        assertThat(server.isAlive()).as(Files.readString(log)).isTrue())
                .ignoreExceptionsInstanceOf(SQLException.class)
                .untilAsserted(() -> execute("SELECT 1"));
    }

    @AfterAll
    static void stopServer() throws InterruptedException {
        server.destroy();
        server.waitFor();
    }

    private static void execute(String sql) throws SQLException {
        try (var connection = DriverManager.getConnection(address, "karve", PASSWORD);
                var statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    Database database() {
        return new Postgres(address + "?currentSchema=" + schema, "karve", PASSWORD);
    }

    @Test
    void clustersShareADatabaseButNeverASchema() throws SQLException {
        var own = new Postgres(address + "?currentSchema=other_" + schema, "karve", PASSWORD);
        records.store(List.of(record(1)));

        assertThatThrownBy(() -> JobRecords.open(database(), () -> 7, () -> {}))
                .hasMessageContainingAll("another cluster's", "currentSchema=NAME");
        try (var other = JobRecords.open(own, () -> 7, () -> {})) {
            other.store(List.of(record(1), record(2)));
            assertThat(other.deleteEndedBefore(Instant.now().plus(Duration.ofDays(36_500)), 10))
                    .isTrue();
        }
        assertThat(all()).containsExactly(record(1));

        execute("DELETE FROM " + schema + ".claim");
        JobRecords.open(database(), () -> 7, () -> {}).close();
    }

    @Test
    void aStoreWorksAgainAfterTheServerDroppedItsConnection() throws SQLException {
        execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE application_name = 'karve'");

        assertThatThrownBy(() -> records.store(List.of(record(1)))).isInstanceOf(AccountingException.class);
        records.store(List.of(record(1)));

        assertThat(all()).containsExactly(record(1));
    }

    @Test
    void aLeaderThatFreezesInATransactionDoesNotLockTheNextOneOut() {
        JobRecord newer = record(1, "batch");
        try (var frozen = JobRecords.open(database(), () -> records.store(List.of(newer)))) {
            assertThatThrownBy(() -> frozen.store(List.of(record(1)))).isInstanceOf(AccountingException.class);
        }

        assertThat(all()).containsExactly(newer);
    }

    @Test
    void everyTableMovesFromSqliteOnceAndOnlyIntoAnUnusedDatabase(@TempDir Path data) throws IOException {
        var old = new Sqlite(data);
        var moving = new Postgres(address + "?currentSchema=" + schema, "karve", PASSWORD, old);
        assertThatThrownBy(() -> JobRecords.open(moving, () -> {})).hasMessageContaining("there is no " + data);
        try (var before = JobRecords.open(old, () -> {})) {
            before.store(List.of(record(1, "batch", "0"), record(2)));
        }
        assertThatThrownBy(() -> JobRecords.open(moving, () -> {
                    throw new IllegalStateException("no longer leads");
                }))
                .hasMessageContaining("no longer leads");
        assertThat(all()).isEmpty();
        JobRecords.open(old, () -> {}).close();

        JobRecords.open(moving, () -> {}).close();
        records.store(List.of(record(3)));
        JobRecords.open(moving, () -> {}).close();
        assertThat(all()).containsExactly(record(1, "batch", "0"), record(2), record(3));
        assertThat(numbers("SELECT sum(cpus) FROM daily_totals")).containsExactly(3 * 4 * 1799L);

        assertThatThrownBy(() -> JobRecords.open(old, () -> {}))
                .hasMessageContainingAll("were moved to " + address, "postgresql.secret");
        Files.delete(data.resolve("moved"));
        JobRecords.open(old, () -> {}).close();

        records.inTransaction(new Sql("DELETE FROM moves", List.of())::update);
        assertThatThrownBy(() -> JobRecords.open(moving, () -> {})).hasMessageContaining("has job records already");
        assertThat(all()).hasSize(3);
    }

    @Test
    void aFailureToLogInNamesTheDatabaseAndNotThePassword() {
        var wrong = new Postgres(address + "?user=karve&password=mistaken", null, null);

        assertThatThrownBy(() -> JobRecords.open(wrong, () -> {}))
                .hasMessageContainingAll(address, "password authentication failed")
                .hasMessageNotContaining("mistaken");
        assertThatThrownBy(() -> new Postgres("postgres://db/karve", null, null))
                .hasMessageContaining("jdbc:postgresql://");
    }
}
