package io.karve.operator.accounting;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Keeps a PostgreSQL schema to the first cluster that uses it. Another's job ids would overwrite its records. */
final class Claim {
    private Claim() {}

    static void stake(long cluster, Connection connection) throws SQLException, IOException {
        new Sql("CREATE TABLE IF NOT EXISTS claim (one BOOLEAN PRIMARY KEY, cluster BIGINT NOT NULL)", List.of())
                .update(connection);
        new Sql("INSERT INTO claim VALUES (TRUE, ?) ON CONFLICT DO NOTHING", List.of(cluster)).update(connection);
        if (!new Sql("SELECT cluster FROM claim", List.of()).numbers(connection).equals(List.of(cluster))) {
            throw new IOException(
                    "they are another cluster's; give this one a schema of its own, with"
                            + " currentSchema=NAME in the database's URL, or if that cluster is gone, run DELETE FROM claim there");
        }
    }
}
