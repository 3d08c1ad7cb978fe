package io.karve.cli.accounting;

import io.karve.cli.command.Caller;
import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.jobs.JobVacancies;
import io.karve.cli.jobs.JobValues;
import io.karve.cli.jobs.Wording;
import io.karve.cli.table.Export;
import io.karve.cli.table.MemoryUnit;
import io.karve.cli.table.ReportColumn;
import io.karve.cli.table.TimeFormat;
import io.karve.cli.table.Vacant;
import io.karve.core.job.Exit;
import io.karve.core.job.Usage;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a record's lines: text, or the values of an export.
 *
 * @param inBytes whether the sizes that were measured are printed with no unit
 */
record RecordCells(JobCells cells, boolean exported, boolean inBytes) {
    static final Flag UNITS = Flag.of("--units=K|M|G|T|P", "the unit of sizes");
    static final Flag NO_CONVERT =
            Flag.of("--noconvert", "print memory that was asked for in megabytes, and use in bytes");

    static final List<ReportColumn> COLUMNS = Stream.of(
                    JobColumn.ALL,
                    List.of(MeterColumn.values()),
                    JobVacancies.ofRecords().all())
            .<ReportColumn>flatMap(List::stream)
            .toList();

    static RecordCells of(CommandLine line, Instant now, Caller caller, String cluster) {
        Optional<MemoryUnit> unit = line.last(UNITS, MemoryUnit::parse);
        return new RecordCells(
                new JobCells(
                        Wording.SACCT,
                        now,
                        TimeFormat.of(caller, now),
                        unit.orElse(line.has(NO_CONVERT) ? MemoryUnit.M : MemoryUnit.FITTING),
                        cluster),
                Export.of(line).isPresent(),
                unit.isEmpty() && line.has(NO_CONVERT));
    }

    Consumption consumption(JobView job, Usage usage) {
        long seconds = Charge.secondsRun(job.times(), cells.now());
        return new Consumption(
                usage,
                job.size().tasks(),
                job.size().cpus() * seconds,
                job.size().memory());
    }

    @Nullable
    Object of(ReportColumn column, JobView job, JobRecord record) {
        if (column instanceof Vacant vacant) {
            return exported ? null : vacant.text();
        }
        if (column == MeterColumn.DERIVED_EXIT_CODE) {
            return record.steps().stream()
                    .filter(step -> !step.id().equals("batch"))
                    .flatMap(step -> Stream.ofNullable(step.exit()))
                    .max(Comparator.comparingInt(Exit::code).thenComparingInt(Exit::signal))
                    .orElse(Exit.SUCCESS)
                    .toString();
        }
        if (column instanceof JobColumn plain) {
            return exported
                    ? new JobValues(cells).of(plain, job)
                    : withEnergy(plain, cells.text(plain, job), record.usage());
        }
        Object cell = of((MeterColumn) column, consumption(job, record.usage()));
        return job.times().started() == null || job.times().ended() == null ? orNoTime(column, cell) : cell;
    }

    @Nullable
    Object of(ReportColumn column, JobView job, JobRecord.Step step) {
        if (column instanceof Vacant vacant) {
            return exported ? null : vacant.text();
        }
        if (column instanceof JobColumn plain) {
            return exported
                    ? new JobValues(cells).of(plain, job, step)
                    : withEnergy(plain, cells.text(plain, job, step), step.usage());
        }
        long cpuSeconds = Long.parseLong(cells.text(JobColumn.CPU_SECONDS, job, step));
        Object cell = of((MeterColumn) column, new Consumption(step.usage(), step.tasks(), cpuSeconds, Memory.NONE));
        return step.ended() == null ? orNoTime(column, cell) : cell;
    }

    /** Slurm books it among what was allocated, after the CPUs. */
    private static String withEnergy(JobColumn column, String text, Usage usage) {
        return column != JobColumn.TRES
                ? text
                : usage.joules()
                        .map(joules -> text.replaceFirst("\\bcpu=\\d+", "$0,energy=" + joules))
                        .orElse(text);
    }

    /** As in Slurm, no CPU time is booked until the end, and portals parse that as a time. */
    private static @Nullable Object orNoTime(ReportColumn column, @Nullable Object cell) {
        boolean isTotal =
                column == MeterColumn.TOTAL_CPU || column == MeterColumn.USER_CPU || column == MeterColumn.SYSTEM_CPU;
        return isTotal && "".equals(cell) ? text(Duration.ZERO) : cell;
    }

    private @Nullable Object of(MeterColumn column, Consumption used) {
        Object value = used.of(column).orElse(null);
        return exported
                ? value
                : switch (value) {
                    case null -> "";
                    case Duration time -> text(time);
                    case Long bytes -> text(column, bytes);
                    default -> value;
                };
    }

    /** As in Slurm: 01:02.345 below an hour, and whole seconds from there on. */
    private static String text(Duration time) {
        String whole = Elapsed.full(time);
        return time.toHours() > 0 || time.toMillis() == 0
                ? whole
                : whole.substring("00:".length()) + "." + Numbers.padded(time.toMillisPart(), 3);
    }

    /** Scripts written for Slurm expect whole kilobytes of memory, and megabytes of traffic. */
    private String text(MeterColumn column, long bytes) {
        if (inBytes) {
            return Long.toString(bytes);
        }
        if (cells.unit() != MemoryUnit.FITTING) {
            return cells.unit().text(bytes);
        }
        return column.name().contains("DISK") ? MemoryUnit.M.text(bytes) : bytes / 1024 + "K";
    }
}
