package io.karve.operator.overview;

import io.karve.core.backfill.Estimate;
import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Gatherers;

/** Answers the calls about the whole cluster. Anyone may ask, since they tell no more than squeue, sinfo and sreport do. */
public final class Overviews {
    /** So many jobs are copied in one turn of the loop, which takes a few milliseconds. */
    private static final int SLICE = 500;

    private final Supplier<NodeSurvey> nodes;
    private final Supplier<List<JobView>> queue;
    private final Supplier<Map<JobId, Estimate>> estimates;
    private final Plans plans;
    private final UseReports past;

    public Overviews(Loop loop, JobTable table, Ledger ledger, Sources sources) {
        nodes = Shared.one(
                () -> new NodeSurvey(sources.cluster().get(), sources.switches().get()));
        queue = Shared.one(() -> inSlices(loop.ask(() -> table.idsFrom(null).toList()), sources));
        estimates = Shared.one(sources.estimates());
        plans = new Plans(loop, table);
        past = new UseReports(loop, ledger, Shared.one(() -> inSlices(loop.ask(() -> mayHoldNodes(table)), sources)));
    }

    private static List<JobId> mayHoldNodes(JobTable table) {
        return table.live()
                .filter(live -> live.status().start() != null
                        || live.job().request().array().isPresent())
                .map(live -> live.job().id())
                .toList();
    }

    private static List<JobView> inSlices(List<JobId> ids, Sources sources) {
        return ids.stream()
                .gather(Gatherers.windowFixed(SLICE))
                .flatMap(slice -> sources.jobs().apply(slice).stream())
                .toList();
    }

    public Object answer(GatewayCall.AboutOverview<?> call) {
        return switch (call) {
            case GatewayCall.SummariseCluster _ -> nodes.get().summary();
            case GatewayCall.MapNodes map -> nodes.get().map(map.partition());
            case GatewayCall.DescribeNode describe -> nodes.get().detail(describe.name());
            case GatewayCall.PageQueue page -> QueuePages.of(queue.get(), page, Loop.now());
            case GatewayCall.EstimateStarts estimate -> starts(estimate.jobs());
            case GatewayCall.ReadPlan read -> plans.read(read);
            case GatewayCall.ReadUtilisation read -> past.utilisation(read.byMonth());
            case GatewayCall.SummariseUse summarise -> past.summary(summarise.period());
            case GatewayCall.ProfileApplications profile -> past.applications(profile);
            case GatewayCall.CountEnds _ -> past.ends();
        };
    }

    private GatewayCall.ExpectedStarts starts(List<JobId> jobs) {
        Map<JobId, Estimate> all = estimates.get();
        var starts = new ArrayList<GatewayCall.ExpectedStart>();
        for (JobId job : jobs) {
            Estimate estimate = all.get(job);
            if (estimate != null && estimate.start() != null) {
                starts.add(new GatewayCall.ExpectedStart(job, estimate.start(), estimate.reserved()));
            }
        }
        return new GatewayCall.ExpectedStarts(starts);
    }
}
