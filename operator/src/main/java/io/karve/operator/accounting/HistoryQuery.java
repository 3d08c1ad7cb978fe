package io.karve.operator.accounting;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The queries for a {@link GatewayCall.History}. They may give too many rows: {@link JobFilter#matcher} has the last word. */
final class HistoryQuery {
    /** Longer lists are left to the filter, since a statement's parameters are limited. */
    private static final int LONGEST_LIST = 5000;
    /** SQLite limits the depth of an expression. */
    private static final int MOST_RANGES = 100;

    /** The characters of a name that its index holds. */
    private static final int INDEXED_NAME = 200;

    private static final String SELECT = """
            SELECT a.*, s.step_id, s.name AS step_name, s.phase AS step_phase, s.nodes AS step_nodes,
                s.tasks AS step_tasks, s.cpus AS step_cpus, s.started_at AS step_started_at,
                s.ended_at AS step_ended_at, s.exit_code AS step_exit_code, s.exit_signal AS step_exit_signal,
                s.used AS step_used
            FROM job_attempts a LEFT JOIN job_steps s ON s.job_id = a.job_id AND s.restarts = a.restarts
            """;
    private static final Sql ANY = new Sql("TRUE", List.of());
    private static final String ORDER = " ORDER BY a.job_id, a.restarts, s.ordinal";
    private static final Sql IS_LAST = new Sql(
            "NOT EXISTS (SELECT 1 FROM job_attempts later WHERE later.job_id = a.job_id AND later.restarts > a.restarts)",
            List.of());

    private HistoryQuery() {}

    /** The next ids that match, up to {@code last}. A walk goes through the table by id, and uses no other index. */
    static Sql ids(GatewayCall.History history, long last, boolean walk, int most) {
        long after = history.bookmark() == null ? 0 : history.bookmark().after().value();
        // The unary plus stops the database from reading the whole table in key order to spare itself a sort.
        String id = walk ? "a.job_id" : "+a.job_id";
        Sql range = new Sql(id + " > ? AND " + id + " <= ?", List.of(after, last));
        return Sql.join(" AND ", List.of(range, walk ? unindexed(history) : matches(history)))
                .within("SELECT a.job_id FROM job_attempts a WHERE ", " ORDER BY " + id + " LIMIT " + most);
    }

    static Sql lastMatch(GatewayCall.History history) {
        return matches(history).within("SELECT max(+a.job_id) FROM job_attempts a WHERE ", "");
    }

    static Sql records(GatewayCall.History history, List<Long> ids) {
        Sql attempts = history.allAttempts() ? ANY : IS_LAST;
        return Sql.join(" AND ", List.of(Sql.in("a.job_id", ids), attempts, unindexed(history)))
                .within(SELECT + "WHERE ", ORDER);
    }

    static Sql among(List<JobId> jobs) {
        return Sql.in("job_id", jobs.stream().map(JobId::value).toList())
                .within("SELECT job_id FROM job_attempts WHERE ", "");
    }

    static Sql tasks(JobId array, List<Phase> phases) {
        var ofArray = new Sql("a.array_id = ? AND a.job_id <> a.array_id", List.of(array.value()));
        return Sql.join(
                        " AND ",
                        List.of(
                                ofArray,
                                Sql.in(
                                        "a.phase",
                                        phases.stream().map(Phase::name).toList()),
                                IS_LAST))
                .within("SELECT a.array_index FROM job_attempts a WHERE ", "");
    }

    private static Sql unindexed(GatewayCall.History history) {
        return matches(history).within("CASE WHEN ", " THEN TRUE ELSE FALSE END");
    }

    private static Sql matches(GatewayCall.History history) {
        JobFilter filter = history.filter();
        var conditions = new ArrayList<Sql>();
        conditions.add(ANY);
        ids(filter).ifPresent(conditions::add);
        in(
                        "substr(a.name, 1, " + INDEXED_NAME + ")",
                        filter.names().stream().map(HistoryQuery::indexed).toList())
                .ifPresent(conditions::add);
        // A job that never started still has its list of partitions.
        in("a.partition_name", filter.partitions())
                .map(one -> one.within("", " OR a.partition_name LIKE '%,%'"))
                .ifPresent(conditions::add);
        in("a.account", filter.accounts()).ifPresent(conditions::add);
        in("a.phase", filter.phases().stream().map(Phase::name).toList()).ifPresent(conditions::add);
        users(filter.users()).ifPresent(conditions::add);
        if (history.from() != null) {
            conditions.add(new Sql("a.ended_at >= ? OR a.ended_at IS NULL", List.of(Rows.nanos(history.from()))));
        }
        if (history.to() != null) {
            conditions.add(new Sql("a.submitted_at <= ?", List.of(Rows.nanos(history.to()))));
        }
        return Sql.join(" AND ", conditions);
    }

    /** Of an array, its own record and none of its tasks'. */
    static Sql last(JobId id) {
        return new Sql(SELECT + "WHERE a.job_id = ? AND " + IS_LAST.text() + ORDER, List.of(id.value()));
    }

    /** The last attempt of the newest applied job with this namespace/name, other than that one. */
    static Sql lastOf(String resource, JobId except) {
        String newest =
                "SELECT max(job_id) FROM job_attempts WHERE submit_host = '' AND resource = ? AND job_id <> ? AND (array_id IS NULL OR array_id = job_id)";
        return new Sql(
                SELECT + "WHERE a.job_id = (" + newest + ") AND " + IS_LAST.text() + ORDER,
                List.of(resource, except.value()));
    }

    private static String indexed(String name) {
        return name.codePoints()
                .limit(INDEXED_NAME)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private static Optional<Sql> ids(JobFilter filter) {
        Map<JobId, IndexSet> narrowed = filter.tasks().size() > MOST_RANGES ? Map.of() : filter.narrowings();
        var any = new ArrayList<Sql>();
        ids("a.job_id", filter.ids().stream()).ifPresent(any::add);
        ids("a.array_id", filter.ids().stream().filter(id -> !narrowed.containsKey(id)))
                .ifPresent(any::add);
        narrowed.forEach((array, tasks) -> any.add(new Sql(
                "a.array_id = ? AND a.array_index BETWEEN ? AND ?",
                List.of(array.value(), tasks.first(), tasks.last()))));
        return any.isEmpty() ? Optional.empty() : Optional.of(Sql.join(" OR ", any));
    }

    private static Optional<Sql> ids(String column, Stream<JobId> jobs) {
        List<Long> ids = jobs.map(JobId::value).toList();
        return ids.size() > LONGEST_LIST
                ? Optional.of(new Sql(column + " BETWEEN ? AND ?", List.of(Collections.min(ids), Collections.max(ids))))
                : in(column, ids);
    }

    private static Optional<Sql> users(List<String> users) {
        List<Long> uids = users.stream()
                .filter(user -> user.matches("[0-9]{1,18}"))
                .map(Long::valueOf)
                .toList();
        return in("a.user_name", users)
                .map(byName -> uids.isEmpty() ? byName : Sql.join(" OR ", List.of(byName, Sql.in("a.uid", uids))));
    }

    private static Optional<Sql> in(String column, List<?> values) {
        return values.isEmpty() || values.size() > LONGEST_LIST
                ? Optional.empty()
                : Optional.of(Sql.in(column, values));
    }
}
