package io.karve.operator.accounting;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A statement and its parameters. No value ever becomes part of the text. */
record Sql(String text, List<? extends @Nullable Object> parameters) {
    interface Reading<T> {
        T of(ResultSet row) throws SQLException;
    }

    interface Visit {
        void to(ResultSet row) throws SQLException;
    }

    static Sql insert(String table, Map<String, @Nullable Object> row) {
        return new Sql(
                "INSERT INTO " + table + " (" + String.join(", ", row.keySet()) + ") VALUES "
                        + placeholders(row.size()),
                new ArrayList<@Nullable Object>(row.values()));
    }

    /** The rows have the same columns, in the same order. */
    static void insertAll(Connection connection, String table, List<Map<String, @Nullable Object>> rows)
            throws SQLException {
        if (!rows.isEmpty()) {
            repeat(
                    connection,
                    insert(table, rows.getFirst()).text(),
                    rows,
                    row -> new ArrayList<@Nullable Object>(row.values()));
        }
    }

    static Sql in(String column, List<?> values) {
        return new Sql(column + " IN " + placeholders(values.size()), values);
    }

    static Sql join(String separator, List<Sql> parts) {
        var parameters = new ArrayList<@Nullable Object>();
        parts.forEach(part -> parameters.addAll(part.parameters()));
        return new Sql(
                parts.stream().map(part -> "(" + part.text() + ")").collect(Collectors.joining(separator)), parameters);
    }

    private static String placeholders(int count) {
        return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
    }

    PreparedStatement prepare(Connection connection) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(text);
        bind(statement, parameters);
        return statement;
    }

    /** Runs one statement for each of the items, in one exchange with the database. */
    static <T> void repeat(Connection connection, String text, Collection<T> items, Function<T, List<?>> parameters)
            throws SQLException {
        if (items.isEmpty()) {
            return;
        }
        try (var statement = connection.prepareStatement(text)) {
            for (T item : items) {
                bind(statement, parameters.apply(item));
                statement.addBatch();
            }
            statement.executeBatch();
        }
    }

    private static void bind(PreparedStatement statement, List<? extends @Nullable Object> parameters)
            throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            Object value = parameters.get(i);
            // PostgreSQL refuses a NUL, and one such record would hold up all that are stored with it.
            statement.setObject(i + 1, value instanceof String words ? words.replace('\0', '\ufffd') : value);
        }
    }

    /** The first column of each row. */
    List<Long> numbers(Connection connection) throws SQLException {
        return list(connection, row -> row.getLong(1));
    }

    <T> List<T> list(Connection connection, Reading<T> reading) throws SQLException {
        var all = new ArrayList<T>();
        forEach(connection, row -> all.add(reading.of(row)));
        return all;
    }

    void forEach(Connection connection, Visit visit) throws SQLException {
        try (var statement = prepare(connection);
                var rows = statement.executeQuery()) {
            while (rows.next()) {
                visit.to(rows);
            }
        }
    }

    Sql within(String before, String after) {
        return new Sql(before + text + after, parameters);
    }

    void update(Connection connection) throws SQLException {
        try (var statement = prepare(connection)) {
            statement.executeUpdate();
        }
    }
}
