package io.karve.protocol.overview;

import java.time.Duration;
import java.time.Instant;

/** A time that ends now. */
public enum Lookback {
    DAY(1),
    WEEK(7),
    MONTH(30),
    YEAR(365);

    private final int days;

    Lookback(int days) {
        this.days = days;
    }

    public Instant before(Instant now) {
        return now.minus(Duration.ofDays(days));
    }
}
