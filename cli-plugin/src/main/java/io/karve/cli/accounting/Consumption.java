package io.karve.cli.accounting;

import io.karve.core.job.Meter;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.Memory;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a job or step has used, beside what it held. Averages are over tasks, and the most is that of a node.
 *
 * @param cpuSeconds its CPUs times its run time
 */
record Consumption(Usage usage, int tasks, long cpuSeconds, Memory memory) {
    /** A time is a Duration, a size a Long of bytes, a percentage or energy a BigDecimal, and anything else text. */
    Optional<?> of(MeterColumn column) {
        return switch (column) {
            case TOTAL_CPU -> usage.cpuMicros().map(Consumption::time);
            case USER_CPU -> usage.total(Meter.USER_CPU).map(Consumption::time);
            case SYSTEM_CPU -> usage.total(Meter.SYSTEM_CPU).map(Consumption::time);
            case AVERAGE_CPU -> usage.cpuMicros().map(this::perTask).map(Consumption::time);
            case CPU_EFFICIENCY -> usage.cpuMicros().flatMap(micros -> percent(micros, cpuSeconds * 1e6));
            case MAX_RSS_BYTES -> most(Meter.PEAK_MEMORY);
            case MAX_RSS_NODE -> node(Meter.PEAK_MEMORY);
            case AVERAGE_RSS_BYTES -> average(Meter.PEAK_MEMORY);
            case TOTAL_RSS_BYTES -> usage.total(Meter.PEAK_MEMORY);
            case MEMORY_EFFICIENCY ->
                usage.total(Meter.PEAK_MEMORY).flatMap(bytes -> percent(bytes, (double) memory.bytes()));
            case MAX_DISK_READ_BYTES -> most(Meter.DISK_READ);
            case MAX_DISK_READ_NODE -> node(Meter.DISK_READ);
            case AVERAGE_DISK_READ_BYTES -> average(Meter.DISK_READ);
            case TOTAL_DISK_READ_BYTES -> usage.total(Meter.DISK_READ);
            case MAX_DISK_WRITE_BYTES -> most(Meter.DISK_WRITTEN);
            case MAX_DISK_WRITE_NODE -> node(Meter.DISK_WRITTEN);
            case AVERAGE_DISK_WRITE_BYTES -> average(Meter.DISK_WRITTEN);
            case TOTAL_DISK_WRITE_BYTES -> usage.total(Meter.DISK_WRITTEN);
            case GPU_PERCENT -> usage.total(Meter.GPU_PERCENT).map(BigDecimal::valueOf);
            case GPU_MEMORY_BYTES -> usage.total(Meter.PEAK_GPU_MEMORY);
            case ENERGY_JOULES -> usage.joules().map(BigDecimal::valueOf);
            case ENERGY -> usage.joules().map(Consumption::inThousands);
            case IN_TOTAL ->
                in(
                        usage.cpuMicros(),
                        usage.joules(),
                        meter -> usage.total(meter).map(value -> amount(meter, value)));
            case IN_AVERAGE ->
                in(
                        usage.cpuMicros().map(this::perTask),
                        usage.joules().map(this::perTask),
                        meter -> average(meter).map(value -> amount(meter, value)));
            case IN_MAX ->
                in(Optional.empty(), Optional.empty(), meter -> most(meter).map(value -> amount(meter, value)));
            case IN_MAX_NODE -> in(Optional.empty(), Optional.empty(), this::node);
            case OUT_TOTAL -> out(usage.total(Meter.DISK_WRITTEN));
            case OUT_AVERAGE -> out(average(Meter.DISK_WRITTEN));
            case OUT_MAX -> out(most(Meter.DISK_WRITTEN));
            case OUT_MAX_NODE -> out(node(Meter.DISK_WRITTEN));
            case DERIVED_EXIT_CODE -> Optional.empty();
        };
    }

    /** As in Slurm: 950, 2K, 1.25M. */
    private static String inThousands(long joules) {
        int thousands = (Long.toString(joules).length() - 1) / 3;
        BigDecimal scaled = BigDecimal.valueOf(joules, 3 * thousands).stripTrailingZeros();
        return (scaled.scale() > 0 ? scaled.setScale(2, RoundingMode.HALF_UP) : scaled).toPlainString()
                + " KMGTPE".substring(thousands, thousands + 1).strip();
    }

    private Optional<Long> most(Meter meter) {
        return usage.of(meter).map(Usage.Figure::most);
    }

    private Optional<String> node(Meter meter) {
        return usage.of(meter).map(Usage.Figure::mostOn);
    }

    private Optional<Long> average(Meter meter) {
        return usage.total(meter).map(this::perTask);
    }

    private long perTask(long total) {
        return total / Math.max(1, tasks);
    }

    private static Duration time(long micros) {
        return Duration.of(micros, ChronoUnit.MICROS);
    }

    static Optional<BigDecimal> percent(long part, double whole) {
        return whole == 0
                ? Optional.empty()
                : Optional.of(BigDecimal.valueOf(100.0 * part / whole).setScale(2, RoundingMode.HALF_UP));
    }

    private static String amount(Meter meter, long value) {
        return meter == Meter.PEAK_MEMORY || meter == Meter.PEAK_GPU_MEMORY ? value / 1024 + "K" : Long.toString(value);
    }

    private static Optional<String> in(
            Optional<Long> cpuMicros, Optional<Long> joules, Function<Meter, Optional<String>> figure) {
        return Stream.of(
                        cpuMicros.map(micros -> "cpu=" + Elapsed.full(time(micros))),
                        joules.map(count -> "energy=" + count),
                        figure.apply(Meter.DISK_READ).map("fs/disk="::concat),
                        figure.apply(Meter.PEAK_GPU_MEMORY).map("gres/gpumem="::concat),
                        figure.apply(Meter.GPU_PERCENT).map("gres/gpuutil="::concat),
                        figure.apply(Meter.PEAK_MEMORY).map("mem="::concat))
                .flatMap(Optional::stream)
                .reduce((some, more) -> some + "," + more);
    }

    private static Optional<String> out(Optional<?> written) {
        return written.map(value -> "fs/disk=" + value);
    }
}
