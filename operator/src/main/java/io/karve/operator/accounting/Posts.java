package io.karve.operator.accounting;

import java.time.Instant;
import java.util.List;

/** What has yet to be delivered to one server. It is kept beside the records, so that it outlives the operator. */
public record Posts(JobRecords records, Table table) {
    public enum Table {
        COMPLETION_POSTS,
        MAIL_POSTS
    }

    public record Post(String key, String body, Instant made, int failures, Instant due) {}

    /** One that is there already stays as it is. */
    public void add(List<Post> posts) {
        records.inTransaction(writer -> Sql.repeat(
                writer,
                "INSERT INTO " + table
                        + " (post_key, body, made_ms, failures, due_ms) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                posts,
                post -> List.of(
                        post.key(),
                        post.body(),
                        post.made().toEpochMilli(),
                        post.failures(),
                        post.due().toEpochMilli())));
    }

    /** Those that are due soonest. */
    public List<Post> next(int most) {
        var query = new Sql(
                "SELECT post_key, body, made_ms, failures, due_ms FROM " + table + " ORDER BY due_ms, post_key LIMIT ?",
                List.of(most));
        return records.inSnapshot(reader -> query.list(
                reader,
                rows -> new Post(
                        rows.getString(1),
                        rows.getString(2),
                        Instant.ofEpochMilli(rows.getLong(3)),
                        rows.getInt(4),
                        Instant.ofEpochMilli(rows.getLong(5)))));
    }

    public void settle(List<Post> done, List<Post> putOff) {
        records.inTransaction(writer -> {
            Sql.repeat(writer, "DELETE FROM " + table + " WHERE post_key = ?", done, post -> List.of(post.key()));
            Sql.repeat(
                    writer,
                    "UPDATE " + table + " SET failures = ?, due_ms = ? WHERE post_key = ?",
                    putOff,
                    post -> List.of(post.failures(), post.due().toEpochMilli(), post.key()));
        });
    }
}
