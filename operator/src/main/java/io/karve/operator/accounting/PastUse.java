package io.karve.operator.accounting;

import io.karve.core.charges.Spell;
import io.karve.core.charges.Unknown;
import io.karve.core.job.Association;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.UsageReport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads from the totals what a machine does not know of: by day, and for the last two days by hour. */
public final class PastUse {
    private static final long HOUR = 3600;
    private static final String DAYS = "SELECT *, day_second AS first_second, day_second + " + Stint.DAY
            + " AS last_second FROM daily_totals WHERE day_second < ?";
    private static final String HOURS = "SELECT min(from_second) AS first_second, max(until_second) AS last_second, "
            + AmountColumns.PAYER + ", " + AmountColumns.each("sum(# * (until_second - from_second)) AS #")
            + " FROM stints WHERE from_second >= ? AND from_second < ? GROUP BY from_second / " + HOUR
            + ", until_second / " + HOUR + ", " + AmountColumns.PAYER;

    private record Bin(long from, long until, UsageReport.Payer payer) {}

    private record Sum(long from, long until, Amounts amounts) {}

    private final long before;
    private final long recent;
    private final Map<Bin, Sum> sums = new HashMap<>();

    private PastUse(long before) {
        this.before = before;
        recent = Stint.dayOf(before) - Stint.DAY;
    }

    public static List<Spell> read(JobRecords records, Unknown unknown) {
        return records.inSnapshot(connection -> {
            var past = new PastUse(unknown.startedBefore().getEpochSecond());
            past.add(connection, new Sql(DAYS, List.of(past.recent)));
            past.add(connection, new Sql(HOURS, List.of(past.recent, past.before)));
            Stint.stored(
                            connection,
                            unknown.known().stream()
                                    .map(run -> new Stint.Run(run.job().value(), run.restarts()))
                                    .collect(Collectors.toSet()))
                    .forEach(past::leaveOut);
            return past.spells();
        });
    }

    private Bin binOf(long from, long until, UsageReport.Payer payer) {
        return from < recent ? new Bin(Stint.dayOf(from), -1, payer) : new Bin(from / HOUR, until / HOUR, payer);
    }

    private void add(Connection connection, Sql query) throws SQLException {
        query.forEach(connection, row -> {
            var sum = new Sum(row.getLong("first_second"), row.getLong("last_second"), AmountColumns.amounts(row));
            sums.put(binOf(sum.from, sum.until, AmountColumns.payer(row)), sum);
        });
    }

    private void leaveOut(Stint stint) {
        if (stint.from() < before) {
            sums.computeIfPresent(
                    binOf(stint.from(), stint.until(), stint.payer()),
                    (_, sum) -> new Sum(
                            sum.from, sum.until, sum.amounts.plus(stint.held().times(stint.from() - stint.until()))));
        }
    }

    private List<Spell> spells() {
        var spells = new ArrayList<Spell>();
        sums.forEach((bin, sum) -> {
            double seconds = sum.until - sum.from;
            if (!bin.payer.lost() && !sum.amounts.equals(Amounts.NONE)) {
                spells.add(new Spell(
                        bin.payer.user(),
                        new Association(bin.payer.account(), bin.payer.qos()),
                        Instant.ofEpochSecond(sum.from),
                        Instant.ofEpochSecond(sum.until),
                        new Spell.Rate(
                                sum.amounts.billing().doubleValue() / seconds,
                                sum.amounts.cpus() / seconds,
                                sum.amounts.gpus() / seconds)));
            }
        });
        return spells;
    }
}
