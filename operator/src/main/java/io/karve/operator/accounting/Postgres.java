package io.karve.operator.accounting;

import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A PostgreSQL database. What the URL says wins over the timeouts here, and the user and password over the URL.
 *
 * @param predecessor the database whose records are to be moved here
 */
public record Postgres(
        String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable Sqlite predecessor) implements Database {
    private static final int CONNECT_SECONDS = 5;
    private static final int SILENT_SECONDS = 30;

    public Postgres {
        if (!new Driver().acceptsURL(url)) {
            throw new InvalidInputException(
                    "KARVE_DATABASE_URL must be like jdbc:postgresql://HOST:5432/DATABASE; leave it out to use SQLite");
        }
    }

    public Postgres(String url, @Nullable String user, @Nullable String password) {
        this(url, user, password, null);
    }

    @Override
    public void claim(LongSupplier cluster) throws SQLException, IOException {
        try (var connection = source().getConnection()) {
            Claim.stake(cluster.getAsLong(), connection);
        }
    }

    @Override
    public void fill(Runnable beforeCommit) throws SQLException, IOException {
        if (predecessor != null) {
            try (var connection = source().getConnection()) {
                Move.once(predecessor, connection, beforeCommit);
            }
            predecessor.retire(describe());
        }
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public String describe() {
        return url.split("\\?", 2)[0];
    }

    @Override
    public DataSource source() {
        var source = new PGSimpleDataSource();
        source.setApplicationName("karve");
        source.setConnectTimeout(CONNECT_SECONDS);
        source.setSocketTimeout(SILENT_SECONDS);
        source.setUrl(url);
        if (user != null) {
            source.setUser(user);
        }
        if (password != null) {
            source.setPassword(password);
        }
        return source;
    }

    /** A leader that freezes in a transaction would otherwise keep its rows locked against the next. */
    @Override
    public void prepareWriter(Connection writer) throws SQLException {
        new Sql("SET idle_in_transaction_session_timeout = '5s'", List.of()).update(writer);
    }

    /** Leaves the password out. */
    @Override
    public String toString() {
        return describe();
    }
}
