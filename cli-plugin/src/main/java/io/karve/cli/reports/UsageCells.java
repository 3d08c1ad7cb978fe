package io.karve.cli.reports;

import io.karve.cli.table.Timestamps;
import io.karve.protocol.gateway.Amounts;
import io.karve.protocol.gateway.UsageReport;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The text of each column for one TRES, or its value in an export. */
final class UsageCells {
    private static final BigDecimal HOUR = BigDecimal.valueOf(3600);

    private final UsageReport report;
    private final Resource tres;
    private final Unit unit;
    private final boolean export;
    private final BigDecimal allocated;
    private final BigDecimal down;
    private final BigDecimal maintenance;
    private final BigDecimal reported;
    private final BigDecimal energy;

    UsageCells(UsageReport report, Resource tres, Unit unit, boolean export) {
        this.report = report;
        this.tres = tres;
        this.unit = unit;
        this.export = export;
        energy = Resource.ENERGY.in(Lines.total(report.uses()));
        allocated = used(false);
        down = capacity(UsageReport.Part.DOWN).add(used(true));
        maintenance = capacity(UsageReport.Part.MAINTENANCE);
        // A job may have run on a node in the seconds before that node was first counted.
        reported = capacity(UsageReport.Part.ALL).max(allocated.add(down).add(maintenance));
    }

    private BigDecimal used(boolean lost) {
        return tres.in(Lines.total(
                report.uses().stream().filter(use -> use.payer().lost() == lost).toList()));
    }

    private BigDecimal capacity(UsageReport.Part part) {
        return tres.in(report.capacity().getOrDefault(part, Amounts.NONE));
    }

    @Nullable
    Object of(UsageColumn column, Line line) {
        return switch (column) {
            case CLUSTER -> report.cluster();
            case START -> moment(report.from());
            case END -> moment(report.until());
            case TRES -> tres.word();
            case UNIT -> unit.name().toLowerCase(Locale.ROOT);
            case ACCOUNT -> export ? line.account().strip() : line.account();
            case USER -> line.user();
            case PARTITION -> line.partition();
            case USED -> used(tres, line);
            case ENERGY -> used(Resource.ENERGY, line);
            case CPU_HOURS -> hours(Resource.CPU, line);
            case GPU_HOURS -> hours(Resource.GPU, line);
            case COST -> hours(Resource.BILLING, line);
            case ALLOCATED -> time(allocated);
            case DOWN -> time(down);
            case PLANNED_DOWN -> time(maintenance);
            case IDLE -> time(reported.subtract(allocated).subtract(down).subtract(maintenance));
            case REPORTED -> time(reported);
            case TRES_COUNT ->
                reported.divide(
                        BigDecimal.valueOf(Math.max(
                                1,
                                Duration.between(report.from(), report.until()).toSeconds())),
                        0,
                        RoundingMode.HALF_EVEN);
            case PROPER_NAME -> null;
            case PLANNED -> export ? null : time(BigDecimal.ZERO);
        };
    }

    /** No job uses no energy, so there 0 means that none was measured. Slurm's layout has a 0 even so. */
    private @Nullable Object used(Resource resource, Line line) {
        BigDecimal amount = resource.in(line.used());
        if (resource != Resource.ENERGY) {
            return time(amount);
        }
        return !export ? unit.text(amount, energy) : amount.signum() == 0 ? null : unit.value(amount, energy);
    }

    private Object moment(Instant time) {
        return export ? time : Timestamps.plain(time, ZoneId.of(report.zone()));
    }

    private Object time(BigDecimal amount) {
        return export ? unit.value(amount, reported) : unit.text(amount, reported);
    }

    private BigDecimal hours(Resource resource, Line line) {
        BigDecimal seconds = resource.in(line.used());
        return export ? Unit.HOURS.value(seconds, seconds) : seconds.divide(HOUR, 2, RoundingMode.HALF_EVEN);
    }
}
