package io.karve.jobspec.value;

import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Which task of which array a job is, with the array's size, its lowest and highest index, and its step. */
public record ArrayTask(JobId array, int index, int count, int min, int max, int step) {

    private static final Pattern SEPARATOR = Pattern.compile("[_/:-]");

    public static ArrayTask parse(String text) {
        String[] parts = SEPARATOR.split(text, -1);
        if (parts.length != 6) {
            throw new InvalidInputException("expected ARRAY_INDEX/COUNT/MIN-MAX:STEP");
        }
        IntFunction<Integer> number = part -> Numbers.parse(parts[part], 0, ArraySpec.MOST_TASKS);
        return new ArrayTask(
                JobId.parse(parts[0]),
                number.apply(1),
                number.apply(2),
                number.apply(3),
                number.apply(4),
                number.apply(5));
    }

    /** The task's own. */
    public JobId id() {
        return new JobId(array.value() + 1 + index - min);
    }

    public ArrayTask sibling(int other) {
        return new ArrayTask(array, other, count, min, max, step);
    }

    /** The index that an id stands for, if the id is in this array's block. */
    public OptionalInt indexOf(JobId id) {
        long found = id.value() - array.value() - 1 + min;
        return found < min || found > max ? OptionalInt.empty() : OptionalInt.of((int) found);
    }

    /** As users write it. */
    public String name() {
        return array + "_" + index;
    }

    @Override
    public String toString() {
        return name() + "/" + count + "/" + min + "-" + max + ":" + step;
    }
}
