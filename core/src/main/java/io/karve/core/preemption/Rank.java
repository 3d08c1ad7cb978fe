package io.karve.core.preemption;

import io.karve.core.job.Association;
import io.karve.core.site.QosConfig;

/** All that decides which jobs a job may preempt, and be preempted by. */
public record Rank(String partition, String qos) {
    public static Rank of(String partition, Association association) {
        return new Rank(partition, QosConfig.orNormal(association.qos()));
    }
}
