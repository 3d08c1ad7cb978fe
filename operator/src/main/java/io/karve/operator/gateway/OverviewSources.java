package io.karve.operator.gateway;

import io.karve.operator.loop.Loop;
import io.karve.operator.overview.Sources;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.util.Optional;

/** Lends the summaries the answers that squeue and sinfo get, so that they all agree. */
public final class OverviewSources {
    private OverviewSources() {}

    public static Sources of(ClusterCalls cluster, JobQueries queries) {
        Loop loop = queries.loop();
        return new Sources(
                cluster::describe,
                () -> cluster.network().switches(),
                ids -> queries.list(new GatewayCall.ListJobs(JobFilter.of(ids), false))
                        .jobs(),
                () -> Outlooks.plan(loop, () -> Optional.of(loop.machine().outlook(Loop.now()))));
    }
}
