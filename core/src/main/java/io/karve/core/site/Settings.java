package io.karve.core.site;

import io.karve.jobspec.value.Licenses;
import java.time.Duration;

/**
 * The site's timeouts, its licences, and how its queue is ordered.
 *
 * @param killGrace the time between TERM and KILL, which every plan adds to a job's limit
 * @param reconnect how long a silent node is still planned with, and how long a cancelled job waits for it
 * @param silence how long any other job that must end, or asked for requeue, waits for a silent node
 * @param reservations how many waiting jobs of each partition hold a reserved start
 */
public record Settings(
        Duration killGrace,
        Duration reconnect,
        Duration silence,
        int reservations,
        PriorityConfig priority,
        Licenses licenses) {
    public static final Settings DEFAULT = new Settings(
            Duration.ofSeconds(30),
            Duration.ofSeconds(30),
            Duration.ofMinutes(5),
            2,
            PriorityConfig.DEFAULT,
            Licenses.NONE);

    public Settings(Duration killGrace, Duration reconnect, Duration silence, int reservations) {
        this(killGrace, reconnect, silence, reservations, PriorityConfig.DEFAULT, Licenses.NONE);
    }

    public Settings withPriority(PriorityConfig changed) {
        return new Settings(killGrace, reconnect, silence, reservations, changed, licenses);
    }

    public Settings withPlan(Duration grace, int reserved) {
        return new Settings(grace, reconnect, silence, reserved, priority, licenses);
    }

    public Settings withLicenses(Licenses totals) {
        return new Settings(killGrace, reconnect, silence, reservations, priority, totals);
    }
}
