package io.karve.operator.accounting;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** A file in the folder, which is made if need be. */
public record Sqlite(Path dataDir) implements Database {
    private static final int BUSY_MILLIS = 10_000;

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public String describe() {
        return file().toString();
    }

    @Override
    public DataSource source() throws IOException {
        if (Files.exists(farewell())) {
            throw new IOException("they were moved to " + Files.readString(farewell())
                    + ", and this file lacks all since; set the chart's postgresql.secret, or delete " + farewell()
                    + " to go back");
        }
        Files.createDirectories(dataDir);
        var config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // A node forgets an end once it is stored here, so a commit must survive a power cut.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enforceForeignKeys(true);
        config.setBusyTimeout(BUSY_MILLIS);
        config.setGetGeneratedKeys(false);
        var source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file().toUri());
        return source;
    }

    /** Keeps an operator that has lost its settings from going on with records that are out of date. */
    void retire(String successor) throws IOException {
        if (Files.exists(file())) {
            Files.writeString(farewell(), successor);
        }
    }

    private Path farewell() {
        return dataDir.resolve("moved");
    }

    Path file() {
        return dataDir.resolve("accounting.db");
    }
}
