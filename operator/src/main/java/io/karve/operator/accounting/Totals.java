package io.karve.operator.accounting;

import io.karve.core.job.Usage;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.UsageReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What was used, by whom and when. A report reads sums for its whole days and single stints for the parts of days at its
 * borders, so it is exact to the second in any time zone, and its cost hardly grows with the number of jobs.
 */
final class Totals {
    private static final String INSERT =
            "INSERT INTO stints (job_id, restarts, from_second, until_second, " + AmountColumns.PAYER + ", "
                    + AmountColumns.each("#") + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, " + AmountColumns.each("?") + ")";
    private static final String DELETE = "DELETE FROM stints WHERE job_id = ? AND restarts = ? AND from_second = ?";
    private static final String ADD =
            "INSERT INTO daily_totals (day_second, " + AmountColumns.PAYER + ", " + AmountColumns.each("#")
                    + ") VALUES (?, ?, ?, ?, ?, ?, " + AmountColumns.each("?") + ") ON CONFLICT (day_second, "
                    + AmountColumns.PAYER
                    + ") DO UPDATE SET " + AmountColumns.each("# = daily_totals.# + excluded.#");
    private static final String WHOLE_DAYS = sums("#", "daily_totals WHERE day_second >= ? AND day_second < ?");
    private static final String PART_OF_A_DAY = sums("# * seconds", """
            (SELECT *, CASE WHEN until_second < ? THEN until_second ELSE ? END
                - CASE WHEN from_second > ? THEN from_second ELSE ? END AS seconds
            FROM stints WHERE from_second >= ? AND from_second < ? AND until_second > ?) AS cut""");

    private record Day(long start, UsageReport.Payer payer) {}

    private Totals() {}

    private static String sums(String amount, String source) {
        return "SELECT " + AmountColumns.PAYER + ", " + AmountColumns.each("sum(" + amount + ") AS #") + " FROM "
                + source + " GROUP BY " + AmountColumns.PAYER;
    }

    /** Counts each attempt that has ended, in place of whatever was counted for it before. */
    static void count(Connection connection, List<JobRecord> records) throws SQLException {
        var ended = new HashMap<Stint.Run, List<Stint>>();
        for (JobRecord record : records) {
            Instant end = record.job().times().ended();
            if (end != null && record.job().phase().isFinal()) {
                ended.put(Stint.Run.of(record.job()), Stint.of(record.job(), record.usage(), end));
            }
        }
        List<Stint> before = Stint.stored(connection, ended.keySet());
        List<Stint> after = ended.values().stream().flatMap(List::stream).toList();
        var changes = new HashMap<Day, Amounts>();
        before.forEach(stint -> add(changes, stint, -1));
        after.forEach(stint -> add(changes, stint, 1));
        Sql.repeat(
                connection,
                DELETE,
                before,
                stint -> List.of(stint.run().job(), stint.run().restarts(), stint.from()));
        Sql.repeat(
                connection,
                INSERT,
                after,
                stint -> AmountColumns.values(
                        List.of(stint.run().job(), stint.run().restarts(), stint.from(), stint.until()),
                        stint.payer(),
                        stint.held()));
        Sql.repeat(
                connection,
                ADD,
                changes.entrySet(),
                change -> AmountColumns.values(
                        List.of(change.getKey().start()), change.getKey().payer(), change.getValue()));
    }

    private static void add(Map<Day, Amounts> changes, Stint stint, int sign) {
        changes.merge(
                new Day(Stint.dayOf(stint.from()), stint.payer()),
                stint.held().times(sign * (stint.until() - stint.from())),
                Amounts::plus);
    }

    /** The connection must see one state of the database throughout, so that a recent attempt counts once. */
    static List<UsageReport.Use> between(Connection connection, long from, long until, List<JobView> recent)
            throws SQLException {
        var sums = new HashMap<UsageReport.Payer, Amounts>();
        long firstMidnight = Math.min(until, Stint.dayOf(from + Stint.DAY - 1));
        long lastMidnight = Math.max(firstMidnight, Stint.dayOf(until));
        read(connection, partOfADay(from, firstMidnight), sums);
        read(connection, new Sql(WHOLE_DAYS, List.of(firstMidnight, lastMidnight)), sums);
        read(connection, partOfADay(lastMidnight, until), sums);

        var uncounted = new HashMap<Stint.Run, JobView>();
        recent.forEach(job -> uncounted.put(Stint.Run.of(job), job));
        Stint.stored(connection, uncounted.keySet()).forEach(stint -> uncounted.remove(stint.run()));
        uncounted.values().stream()
                .flatMap(job -> Stint.of(job, Usage.UNKNOWN, Instant.ofEpochSecond(until)).stream())
                .forEach(stint -> sums.merge(stint.payer(), stint.within(from, until), Amounts::plus));
        return sums.entrySet().stream()
                .filter(sum -> !sum.getValue().equals(Amounts.NONE))
                .map(sum -> new UsageReport.Use(sum.getKey(), sum.getValue()))
                .toList();
    }

    private static Sql partOfADay(long from, long until) {
        return new Sql(
                PART_OF_A_DAY,
                List.of(until, until, from, from, from < until ? Stint.dayOf(from) : until, until, from));
    }

    private static void read(Connection connection, Sql query, Map<UsageReport.Payer, Amounts> sums)
            throws SQLException {
        query.forEach(
                connection, row -> sums.merge(AmountColumns.payer(row), AmountColumns.amounts(row), Amounts::plus));
    }
}
