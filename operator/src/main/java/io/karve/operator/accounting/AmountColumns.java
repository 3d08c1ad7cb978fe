package io.karve.operator.accounting;

import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.UsageReport;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The columns in which each table of totals has its amounts, and those that say whose they are. */
final class AmountColumns {
    static final String PAYER = "user_name, account, qos, partition_name, lost";

    private static final List<String> NAMES =
            List.of("cpus", "megabytes", "gpus", "nodes", "price_units", "price_millionths", "milliwatts");

    private AmountColumns() {}

    /** The pattern once for each column, whose name takes the place of each #. */
    static String each(String pattern) {
        return NAMES.stream().map(name -> pattern.replace("#", name)).collect(Collectors.joining(", "));
    }

    static List<Object> values(Amounts amounts) {
        return List.of(
                amounts.cpus(),
                amounts.megabytes(),
                amounts.gpus(),
                amounts.nodes(),
                amounts.priceUnits(),
                amounts.priceMillionths(),
                amounts.milliwatts());
    }

    /** The leading values, the payer's and the amounts. */
    static List<Object> values(List<? extends Number> leading, UsageReport.Payer payer, Amounts amounts) {
        var all = new ArrayList<Object>(leading);
        all.addAll(List.of(payer.user(), payer.account(), payer.qos(), payer.partition(), payer.lost()));
        all.addAll(values(amounts));
        return all;
    }

    static Amounts amounts(ResultSet row) throws SQLException {
        return new Amounts(
                row.getLong("cpus"),
                row.getLong("megabytes"),
                row.getLong("gpus"),
                row.getLong("nodes"),
                row.getLong("price_units"),
                row.getLong("price_millionths"),
                row.getLong("milliwatts"));
    }

    static UsageReport.Payer payer(ResultSet row) throws SQLException {
        return new UsageReport.Payer(
                row.getString("user_name"),
                row.getString("account"),
                row.getString("qos"),
                row.getString("partition_name"),
                row.getBoolean("lost"));
    }
}
