package io.karve.operator.accounting;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** The database of a release's fixtures. */
public final class ReleasedDatabase {
    private ReleasedDatabase() {}

    /** Makes it in the folder, as the release left it. */
    public static Sqlite restore(File release, Path folder) throws IOException, SQLException {
        var database = new Sqlite(folder);
        try (var connection = database.source().getConnection();
                var statement = connection.createStatement()) {
            statement.executeUpdate(Files.readString(release.toPath().resolve("accounting.sql")));
        }
        return database;
    }
}
