package io.karve.core.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A quality of service.
 *
 * @param preempts those whose jobs its own may displace
 * @param preemption what becomes of its own when they are displaced
 */
public record QosConfig(
        String name,
        int priority,
        List<String> preempts,
        Limits limits,
        @Nullable Budget budget,
        @Nullable Preemptible preemption) {
    /** Its jobs make way as their partition says. */
    public QosConfig(String name, int priority, List<String> preempts, Limits limits, @Nullable Budget budget) {
        this(name, priority, preempts, limits, budget, null);
    }

    /** Exists even if nobody defines it, and is the default where no account names another. */
    public static final String NORMAL = "normal";

    /** A job has no QOS at a site that defines none, and then counts for the built-in one. */
    public static String orNormal(String qos) {
        return qos.isEmpty() ? NORMAL : qos;
    }
}
