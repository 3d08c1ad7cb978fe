package io.karve.operator.samples;

import io.karve.protocol.samples.Column;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.Series;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Series as the database has them: two bytes a figure, as a part of the largest in its column. */
final class Packing {
    private static final int MISSING = 0xFFFF;
    /** Has many divisors, so that whole numbers mostly come back whole. */
    private static final int LARGEST = 60_480;

    private Packing() {}

    static byte[] pack(List<Series> all) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            for (Series series : all) {
                out.writeLong(series.start().toEpochMilli());
                out.writeLong(series.step().toMillis());
                out.writeLong(series.end().toEpochMilli());
                out.writeShort(series.points());
                out.writeByte(series.columns().size());
                for (Map.Entry<Metric, Column> column : series.columns().entrySet()) {
                    out.writeUTF(column.getKey().name());
                    write(column.getValue(), out);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(Column column, DataOutputStream out) throws IOException {
        float largest = (float) column.known().max().orElse(0);
        out.writeFloat(largest);
        for (int i = 0; i < column.size(); i++) {
            double value = column.at(i).orElse(Double.NaN);
            out.writeChar(
                    Double.isNaN(value) ? MISSING : largest == 0 ? 0 : (int) Math.round(value / largest * LARGEST));
        }
    }

    /** None, if the bytes cannot be read: one lost past must not keep all others from being saved. */
    static List<Series> unpack(byte[] packed) {
        var all = new ArrayList<Series>();
        try (var in = new DataInputStream(new ByteArrayInputStream(packed))) {
            while (in.available() > 0) {
                Instant start = Instant.ofEpochMilli(in.readLong());
                Duration step = Duration.ofMillis(in.readLong());
                Instant end = Instant.ofEpochMilli(in.readLong());
                int points = in.readUnsignedShort();
                var columns = new EnumMap<Metric, Column>(Metric.class);
                for (int left = in.readUnsignedByte(); left > 0; left--) {
                    columns.put(Metric.valueOf(in.readUTF()), read(points, in));
                }
                all.add(new Series(start, step, end, columns));
            }
            return all;
        } catch (IOException | IllegalArgumentException e) {
            System.getLogger(Packing.class.getName())
                    .log(System.Logger.Level.WARNING, "passing over a stored series: " + e);
            return List.of();
        }
    }

    private static Column read(int points, DataInputStream in) throws IOException {
        double largest = in.readFloat();
        var values = new float[points];
        for (int i = 0; i < points; i++) {
            int part = in.readChar();
            values[i] = part == MISSING ? Float.NaN : (float) (largest * part / LARGEST);
        }
        return new Column(values);
    }
}
