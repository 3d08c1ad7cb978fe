package io.karve.operator.overview;

import io.karve.core.backfill.Estimate;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.SwitchView;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The gateway's ordinary answers, from which the summaries are made. Each may block. */
public record Sources(
        Supplier<ClusterView> cluster,
        Supplier<List<SwitchView>> switches,
        Function<List<JobId>, List<JobView>> jobs,
        Supplier<Map<JobId, Estimate>> estimates) {}
