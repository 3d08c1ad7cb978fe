package io.karve.operator.gateway;

import io.karve.core.backfill.Estimate;
import io.karve.core.explain.EndExplanation;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.Dependency;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.JobTable;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.BriefJobs;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What anyone may ask about jobs, from the loop for those that exist and from accounting for the rest. */
public record JobQueries(Loop loop, JobTable table, Ledger ledger) {
    private static final String ACCOUNTING_DOWN =
            "It stays in this state until the accounting database is back, and its exit status is kept. Admins find the cause in the operator's log.";

    GatewayCall.Jobs list(GatewayCall.ListJobs call) {
        JobFilter filter = call.filter();
        if (call.brief() && !call.estimates() && filter.ids().isEmpty() && !filter.readsOptions()) {
            return listBriefly(filter);
        }
        Map<JobId, Estimate> estimates = call.estimates()
                ? Outlooks.plan(loop, () -> Optional.of(loop.machine().outlook(Loop.now())))
                : Map.of();
        var listing = loop.ask(() -> Listing.of(table, filter, estimates));
        return new GatewayCall.Jobs(Loop.now(), linesOf(listing, filter));
    }

    private GatewayCall.Jobs listBriefly(JobFilter filter) {
        record Found(List<BriefJobs.Row> rows, Listing others) {}
        Found found = loop.ask(() -> {
            JobTable.Briefly all = table.briefly(filter.phases());
            return new Found(
                    all.rows(),
                    all.others().isEmpty() ? Listing.EMPTY : Listing.of(table, JobFilter.of(all.others()), Map.of()));
        });
        Predicate<JobView> wanted = filter.matcher();
        found.rows().removeIf(row -> !wanted.test(row.view()));
        return new GatewayCall.Jobs(Loop.now(), linesOf(found.others(), filter), BriefJobs.of(found.rows()));
    }

    private List<JobView> linesOf(Listing listing, JobFilter filter) {
        return Stream.of(
                        listing.lines(),
                        listing.endedArrays(),
                        listing.endedTasks().stream()
                                .flatMap(id -> recorded(id).stream())
                                .toList())
                .flatMap(List::stream)
                .sorted(Comparator.comparing(JobView::id))
                .filter(filter.matcher())
                .toList();
    }

    /** A job whose resource is gone is settled, and will not change. */
    JobTable.Watched watch(JobId id) {
        return loop.ask(() -> table.watch(id))
                .or(() -> recorded(id).map(job -> new JobTable.Watched(job, true, new CompletableFuture<>())))
                .orElseThrow(JobQueries::noSuchJob);
    }

    public JobView view(JobId id) {
        return watch(id).view();
    }

    private Optional<JobView> recorded(JobId id) {
        return ledger.archive().last(id).map(JobRecord::job);
    }

    Set<JobId> recordedAmong(List<JobId> ids) {
        return ledger.archive().recordedAmong(ids);
    }

    void requireIssued(Dependency dependency) {
        List<JobId> ids =
                dependency.terms().stream().flatMap(term -> term.id().stream()).toList();
        List<JobId> gone = ids.isEmpty()
                ? ids
                : loop.ask(() -> ids.stream()
                        .filter(id -> table.definition(id).isEmpty())
                        .toList());
        Set<JobId> recorded = recordedAmong(gone);
        gone.stream().filter(id -> !recorded.contains(id)).findFirst().ifPresent(id -> {
            throw new InvalidInputException("Job dependency problem: there is no job " + id + ", and has been none");
        });
    }

    static CallException noSuchJob() {
        return new CallException(CallException.Kind.NOT_FOUND, "Invalid job id specified");
    }

    JobView await(JobId id) {
        Instant deadline = Instant.now().plus(Call.LONGEST_WAIT);
        while (true) {
            var job = watch(id);
            Duration left = Duration.between(Instant.now(), deadline);
            if (job.settled() || !left.isPositive()) {
                return job.view();
            }
            job.awaitChange(left);
        }
    }

    GatewayCall.Explanation explain(JobId id) {
        Map<JobId, Estimate> estimates =
                Outlooks.plan(loop, () -> loop.machine().outlookOf(id, Loop.now()));
        List<String> lines = loop.ask(() -> loop.machine().explain(id, estimates, Loop.now()))
                .orElseGet(() -> {
                    JobView job = recorded(id).orElseThrow(JobQueries::noSuchJob);
                    return EndExplanation.of(id, job.phase(), job.message(), job.exit(), job.nodes());
                });
        if (ledger.isFailing() && watch(id).view().phase() == Phase.COMPLETING) {
            lines = Stream.concat(lines.stream(), Stream.of(ACCOUNTING_DOWN)).toList();
        }
        return new GatewayCall.Explanation(lines);
    }

    GatewayCall.Records history(GatewayCall.History call) {
        return new Histories(loop, table, ledger.archive()).page(call);
    }
}
