package io.karve.operator.accounting;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.LongSupplier;
import javax.sql.DataSource;

/** Where the job records are. Both kinds take the same queries and migrations, and differ only in how they are reached. */
public sealed interface Database permits Sqlite, Postgres {
    /** Whether replicas on different hosts can use it. */
    boolean isShared();

    /** For messages, which any user may see. */
    String describe();

    DataSource source() throws IOException;

    /** Fails if another cluster keeps its records in the same tables. */
    default void claim(LongSupplier cluster) throws SQLException, IOException {}

    /** Fills a new database with what it is to begin with, once its tables are made. */
    default void fill(Runnable beforeCommit) throws SQLException, IOException {}

    /** Readies the connection that stores records. */
    default void prepareWriter(Connection writer) throws SQLException {}
}
