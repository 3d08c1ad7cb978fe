package io.karve.operator.accounting;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.value.Bytes;
import io.karve.operator.mail.Letter;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.link.Codec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@MethodSource("io.karve.operator.ReleasedSiteTest#releases")
class ReleasedDatabaseTest {
    private final Sqlite database;

    ReleasedDatabaseTest(File release, @TempDir Path folder) throws IOException, SQLException {
        database = ReleasedDatabase.restore(release, folder);
    }

    @Test
    void migrationsLoseNoValueAndTheRecordsAreReadWhole() throws Exception {
        var before = new TreeMap<String, List<Map<String, Object>>>();
        for (var table : rows("sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")) {
            before.put((String) table.get("name"), rows((String) table.get("name")));
        }
        assertThat(List.of("job_attempts", "job_steps", "stints", "daily_totals", "capacity", "series"))
                .allSatisfy(table -> assertThat(before.get(table)).isNotEmpty());

        try (var records = JobRecords.open(database, () -> {})) {
            assertStillHolds(before);
            var everything = new GatewayCall.History(JobFilter.ALL, null, null, true);
            List<JobRecord> read = new Pages(records, Pages.JOBS_PER_PAGE)
                    .find(everything, null)
                    .records();
            assertThat(read).hasSameSizeAs(before.get("job_attempts"));
            records.store(read);
            assertStillHolds(before);
        }
    }

    @Test
    void queuedPostsAreStillOwed() throws IOException {
        try (var records = JobRecords.open(database, () -> {})) {
            assertThat(new Posts(records, Posts.Table.COMPLETION_POSTS).next(99))
                    .anyMatch(post -> post.body().contains("\"exitCode\":3"));
            String letter = new Posts(records, Posts.Table.MAIL_POSTS)
                    .next(1)
                    .getFirst()
                    .body();
            assertThat(Codec.json().decode(letter.getBytes(UTF_8), Letter.class).subject())
                    .contains("Name=steps Ended");
        }
    }

    /** The dump has each migration's checksum, so the other tests fail once a released one is edited or removed. */
    @ParameterizedTest
    @ValueSource(strings = {"checksum = checksum + 1", "version = '0.5'"})
    void migrationThatIsNotAsItWasAppliedIsRefused(String change) throws Exception {
        try (var connection = database.source().getConnection()) {
            new Sql("UPDATE flyway_schema_history SET " + change + " WHERE version = '2'", List.of())
                    .update(connection);
        }
        assertThatThrownBy(() -> JobRecords.open(database, () -> {}))
                .rootCause()
                .hasMessageContaining("Validate failed");
    }

    private void assertStillHolds(Map<String, List<Map<String, Object>>> tables) throws IOException, SQLException {
        for (var table : tables.entrySet()) {
            List<Map<String, Object>> now = rows(table.getKey());
            assertThat(table.getValue())
                    .as(table.getKey())
                    .allSatisfy(row ->
                            assertThat(now).anyMatch(kept -> kept.entrySet().containsAll(row.entrySet())));
        }
    }

    private List<Map<String, Object>> rows(String source) throws IOException, SQLException {
        try (var connection = database.source().getConnection()) {
            return new Sql("SELECT * FROM " + source, List.of()).list(connection, row -> {
                var values = new HashMap<String, Object>();
                for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                    Object value = row.getObject(column);
                    values.put(
                            row.getMetaData().getColumnName(column),
                            value instanceof byte[] bytes ? new Bytes(bytes) : value);
                }
                return values;
            });
        }
    }
}
