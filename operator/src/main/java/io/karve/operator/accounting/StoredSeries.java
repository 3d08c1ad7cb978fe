package io.karve.operator.accounting;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The packed series of the cluster, its nodes and its jobs, by subject. They are kept beside the records. */
public record StoredSeries(JobRecords records) {
    /** The one that is never deleted. */
    public static final String CLUSTER = "cluster";

    private static final String PUT = "INSERT INTO series (subject, saved_ms, packed) VALUES (?, ?, ?)"
            + " ON CONFLICT (subject) DO UPDATE SET saved_ms = excluded.saved_ms, packed = excluded.packed";

    public void put(Map<String, byte[]> packed, Instant now) {
        records.inTransaction(writer -> Sql.repeat(
                writer, PUT, packed.entrySet(), one -> List.of(one.getKey(), now.toEpochMilli(), one.getValue())));
    }

    /** Leaves out the subjects that have none. */
    public Map<String, byte[]> get(List<String> subjects) {
        Sql query = Sql.in("subject", subjects).within("SELECT subject, packed FROM series WHERE ", "");
        return records.inSnapshot(reader -> {
            var found = new HashMap<String, byte[]>();
            query.forEach(reader, rows -> found.put(rows.getString(1), rows.getBytes(2)));
            return found;
        });
    }

    /** When the oldest of the newest so many was saved; empty if there are fewer. */
    public Optional<Instant> reachOf(int newest) {
        var query = new Sql("SELECT saved_ms FROM series ORDER BY saved_ms DESC LIMIT 1 OFFSET ?", List.of(newest - 1));
        return records.inSnapshot(query::numbers).stream().findFirst().map(Instant::ofEpochMilli);
    }

    /** Deletes up to so many, and says whether there were any. */
    public boolean deleteSavedBefore(Instant time, int most) {
        var where = new Sql(
                " FROM series WHERE saved_ms < ? AND subject <> ? LIMIT " + most,
                List.of(time.toEpochMilli(), CLUSTER));
        if (records.inSnapshot(where.within("SELECT saved_ms", "")::numbers).isEmpty()) {
            return false;
        }
        records.inTransaction(where.within("DELETE FROM series WHERE subject IN (SELECT subject", ")")::update);
        return true;
    }
}
