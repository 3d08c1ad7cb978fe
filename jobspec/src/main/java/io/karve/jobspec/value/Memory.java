package io.karve.jobspec.value;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An amount of memory in Slurm's megabytes, which are 2^20 bytes. */
public record Memory(long megabytes) implements Comparable<Memory> {
    public static final Memory NONE = new Memory(0);

    private static final long MOST_MEGABYTES = 1L << 30;
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,18}(?:\\.\\d{0,18})?|\\.\\d{1,18}) ?(?:([KMGTP])I?B?)?");

    /** Reads 4096, 4G, 4gb, 4Gi or 1.5G. Units are powers of 1024, and a part of a megabyte counts as a whole one. */
    public static Memory parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new InvalidInputException("expected a size such as 500M, 4G or 1.5T");
        }
        int unit = size.group(2) == null ? 1 : "KMGTP".indexOf(size.group(2));
        double megabytes = Math.ceil(Math.scalb(Double.parseDouble(size.group(1)), 10 * (unit - 1)));
        if (megabytes > MOST_MEGABYTES) {
            throw new InvalidInputException("expected at most 1024T; a number without a unit is megabytes");
        }
        return new Memory((long) megabytes);
    }

    public long bytes() {
        return megabytes << 20;
    }

    @Override
    public int compareTo(Memory other) {
        return Long.compare(megabytes, other.megabytes);
    }

    /** In the largest unit that loses nothing: 4G, 1536M, 0. */
    @Override
    public String toString() {
        if (megabytes == 0) {
            return "0";
        }
        int unit = Math.min(2, Long.numberOfTrailingZeros(megabytes) / 10);
        return Long.toString(megabytes >> (10 * unit)) + "MGT".charAt(unit);
    }
}
