package io.karve.operator.samples;

import io.karve.protocol.samples.Column;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/** Figures in steps of one length, of which only the latest so many are kept. Times are milliseconds since 1970. */
final class Bins {
    private static final int FIRST_ROOM = 8;

    private static final class Track {
        float[] values;
        /** For how long it was measured in the last bin, which is the only one that still changes. */
        float weight;

        Track(float[] values) {
            this.values = values;
        }
    }

    final long step;
    private final int most;
    private final Set<Metric> peaks;
    private final Map<Metric, Track> columns = new EnumMap<>(Metric.class);

    private long first;
    private int length;
    private long end;

    /** The steps are counted from the origin. Of the peaks a bin keeps the most, and of all else the mean. */
    Bins(long origin, long step, int most, Set<Metric> peaks) {
        first = origin;
        this.step = step;
        this.most = most;
        this.peaks = peaks;
    }

    /** What lies before the last bin is passed over. */
    void add(long from, long until, Map<Metric, Double> figures) {
        if (length == 0) {
            first += Math.floorDiv(from - first, step) * step;
        }
        for (long at = Math.max(from, first + Math.max(0, length - 1) * step); at < until; ) {
            open(at);
            long next = Math.min(until, first + length * step);
            for (Map.Entry<Metric, Double> figure : figures.entrySet()) {
                blend(figure.getKey(), figure.getValue(), next - at);
            }
            end = Math.max(end, next);
            at = next;
        }
    }

    /** Takes the part of the series that is not before the time. */
    void add(Series series, Instant notBefore) {
        long from = series.start().toEpochMilli();
        for (int point = 0; point < series.points(); point++) {
            var figures = new EnumMap<Metric, Double>(Metric.class);
            int index = point;
            series.columns()
                    .forEach((metric, column) -> column.at(index).ifPresent(value -> figures.put(metric, value)));
            long until = Math.min(from + series.step().toMillis(), series.end().toEpochMilli());
            if (until > notBefore.toEpochMilli()) {
                add(Math.max(from, notBefore.toEpochMilli()), until, figures);
            }
            from = until;
        }
    }

    /** Makes the bin of this time the last. */
    private void open(long time) {
        long needed = (time - first) / step + 1;
        if (needed <= length) {
            return;
        }
        long dropped = Math.max(0, needed - most);
        int kept = (int) Math.max(0, length - dropped);
        int before = length;
        length = (int) (needed - dropped);
        first += dropped * step;
        for (Track track : columns.values()) {
            float[] moved = track.values.length >= length ? track.values : new float[room()];
            System.arraycopy(track.values, before - kept, moved, 0, kept);
            Arrays.fill(moved, kept, moved.length, Float.NaN);
            track.values = moved;
            track.weight = 0;
        }
    }

    private int room() {
        return Math.min(most, Math.max(FIRST_ROOM, 2 * length));
    }

    private void blend(Metric metric, double value, long millis) {
        Track track = columns.computeIfAbsent(metric, _ -> new Track(missing(room())));
        float[] values = track.values;
        float weight = track.weight;
        double before = weight == 0 ? value : values[length - 1];
        values[length - 1] = (float)
                (peaks.contains(metric)
                        ? Math.max(before, value)
                        : before + (value - before) * millis / (weight + millis));
        track.weight += millis;
    }

    static float[] missing(int length) {
        var values = new float[length];
        Arrays.fill(values, Float.NaN);
        return values;
    }

    /** From the bin that has this time, or the first. */
    Series since(long time) {
        int from = Math.clamp((time - first) / step, 0, length);
        if (from == length || columns.isEmpty()) {
            return Series.EMPTY;
        }
        var cut = new EnumMap<Metric, Column>(Metric.class);
        columns.forEach((metric, track) -> cut.put(metric, new Column(Arrays.copyOfRange(track.values, from, length))));
        return new Series(
                Instant.ofEpochMilli(first + from * step), Duration.ofMillis(step), Instant.ofEpochMilli(end), cut);
    }

    Series all() {
        return since(0);
    }
}
