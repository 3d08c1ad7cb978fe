package io.karve.core.priority;

import io.karve.core.charges.Spell;
import java.time.Instant;

/** A member's use, in price times seconds, which fades with time and grows while jobs run. */
final class Decaying {
    /** Below this part of what was taken back, a rest is only rounding. */
    private static final double ROUNDING = 1e-9;

    private double amount;
    private double rate;
    private long asOf;

    /** The lifetime is the seconds in which use fades to 1/e. */
    double at(long now, double lifetime) {
        double age = Math.max(0, now - asOf) / 1000.0;
        return amount * Math.exp(-age / lifetime) + (rate == 0 ? 0 : rate * accrued(age, lifetime));
    }

    private static double accrued(double seconds, double lifetime) {
        return -lifetime * Math.expm1(-seconds / lifetime);
    }

    void moveTo(long now, double lifetime) {
        amount = at(now, lifetime);
        asOf = Math.max(asOf, now);
    }

    /** With a sign of -1 it is taken back. */
    void add(Spell spell, int sign, double lifetime) {
        long from = spell.from().toEpochMilli();
        Instant until = spell.until();
        moveTo(until == null ? from : until.toEpochMilli(), lifetime);
        long to = until == null ? asOf : until.toEpochMilli();
        double price = sign * spell.rate().price();
        amount = sum(
                amount, price * accrued((to - from) / 1000.0, lifetime) * Math.exp((to - asOf) / 1000.0 / lifetime));
        if (until == null) {
            rate = sum(rate, price);
        }
    }

    private static double sum(double total, double change) {
        return total + change < -change * ROUNDING ? 0 : total + change;
    }
}
