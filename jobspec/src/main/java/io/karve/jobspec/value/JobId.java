package io.karve.jobspec.value;

import java.util.regex.Pattern;

/** A job's number, never reused within a cluster. */
public record JobId(long value) implements Comparable<JobId> {
    /** From here on the ids are those of records from another scheduler. */
    public static final long FIRST_IMPORTED = 100_000_000_000L;

    private static final Pattern FORM = Pattern.compile("0*[1-9]\\d{0,17}");

    public static JobId parse(String text) {
        if (!FORM.matcher(text).matches()) {
            throw new InvalidInputException("Invalid job id: " + text);
        }
        return new JobId(Long.parseLong(text));
    }

    @Override
    public int compareTo(JobId other) {
        return Long.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
