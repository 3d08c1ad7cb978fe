package io.karve.operator.jobs;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.Pages;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records wherever they are. Each question looks first among those on their way and then in the database, to miss none. */
public record Archive(Ledger ledger) {
    private <T> T read(Function<Pages, T> query) {
        return ledger.read(database -> query.apply(new Pages(database, Pages.JOBS_PER_PAGE)));
    }

    /** The stored records that the call asks for, and then all of the page's jobs that are still on their way. */
    public Pages.Page find(GatewayCall.History call, @Nullable JobId until) {
        long first = call.bookmark() == null ? 0 : call.bookmark().after().value() + 1;
        List<JobRecord> recent = ledger.unstored()
                .between(first, until == null ? Long.MAX_VALUE : until.value())
                .toList();
        Pages.Page stored = read(pages -> pages.find(call, until));
        return new Pages.Page(
                Stream.concat(stored.records().stream(), recent.stream()).toList(), stored.next());
    }

    public Optional<JobRecord> last(JobId id) {
        return ledger.unstored().last(id).or(() -> read(pages -> pages.last(id)));
    }

    /** Of the newest applied job with this namespace/name, other than that one. */
    public Optional<JobView> lastOf(String resource, JobId except) {
        List<JobView> recent = ledger.unstored()
                .all()
                .map(JobRecord::job)
                .filter(job ->
                        job.resource().equals(resource) && job.submitHost().isEmpty())
                .filter(job ->
                        !job.id().equals(except) && ArrayViews.arrayOf(job).equals(job.id()))
                .toList();
        return Stream.concat(
                        recent.reversed().stream(),
                        read(pages -> pages.lastOf(resource, except)).map(JobRecord::job).stream())
                .reduce((newest, other) -> other.id().compareTo(newest.id()) > 0 ? other : newest);
    }

    public Set<JobId> recordedAmong(List<JobId> ids) {
        Map<Boolean, List<JobId>> byRecency = ids.stream()
                .collect(Collectors.partitioningBy(
                        id -> ledger.unstored().last(id).isPresent()));
        var found = new HashSet<>(byRecency.getOrDefault(true, List.of()));
        List<JobId> rest = byRecency.getOrDefault(false, List.of());
        if (!rest.isEmpty()) {
            found.addAll(read(pages -> pages.recordedAmong(rest)));
        }
        return found;
    }

    /** The indices of the array's tasks that ended in one of the phases. */
    public IndexSet tasksOf(JobId array, List<Phase> phases) {
        IndexSet recent = IndexSet.of(ledger.unstored()
                .between(array.value() + 1, Long.MAX_VALUE)
                .map(JobRecord::job)
                .filter(job -> phases.contains(job.phase()) && !ArrayViews.isWhole(job))
                .flatMap(job -> ArrayViews.taskOf(job).stream())
                .filter(task -> task.array().equals(array))
                .mapToInt(ArrayTask::index));
        return recent.or(read(pages -> pages.tasksOf(array, phases)));
    }
}
