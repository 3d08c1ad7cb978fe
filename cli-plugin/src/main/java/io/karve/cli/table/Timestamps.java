package io.karve.cli.table;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Moments as Slurm prints them, in the reader's zone. */
public final class Timestamps {
    private Timestamps() {}

    /** As in 2027-01-02T09:05:00. */
    public static String plain(Instant time, ZoneId zone) {
        LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochSecond(time.getEpochSecond()), zone);
        return local.getSecond() == 0 ? local + ":00" : local.toString();
    }

    /** The line above a long listing. */
    public static String heading(Instant time, ZoneId zone) {
        return DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss yyyy", Locale.US)
                .format(time.atZone(zone));
    }

    /** As C's ctime has it. */
    public static String ctime(Instant time, ZoneId zone) {
        return Ctime.FORM.format(time.atZone(zone));
    }

    /** Apart, so that only those who print it pay for making it. */
    private static final class Ctime {
        static final DateTimeFormatter FORM = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);
    }
}
