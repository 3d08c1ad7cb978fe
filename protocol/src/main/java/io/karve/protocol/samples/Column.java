package io.karve.protocol.samples;

import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One metric's figures, by time or by node. It travels as a list of numbers, with null for each that is missing. */
public final class Column {
    private final float[] values;

    /** Takes the array over. NaN stands for a missing figure. */
    public Column(float[] values) {
        this.values = values;
    }

    public int size() {
        return values.length;
    }

    public OptionalDouble at(int index) {
        return Float.isNaN(values[index]) ? OptionalDouble.empty() : OptionalDouble.of(values[index]);
    }

    /** Those that are not missing. */
    public DoubleStream known() {
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).filter(value -> !Double.isNaN(value));
    }

    public static Column of(@Nullable Float[] figures) {
        var values = new float[figures.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Objects.requireNonNullElse(figures[i], Float.NaN);
        }
        return new Column(values);
    }

    public @Nullable Float[] toArray() {
        @Nullable Float[] figures = new Float[values.length];
        for (int i = 0; i < values.length; i++) {
            figures[i] = Float.isNaN(values[i]) ? null : values[i];
        }
        return figures;
    }

    @Override
    public String toString() {
        return Arrays.toString(toArray());
    }
}
