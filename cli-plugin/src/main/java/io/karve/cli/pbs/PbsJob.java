package io.karve.cli.pbs;

import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Usage;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.ArrayTask;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A job, an array or a subjob, as a line of qstat.
 *
 * @param view for an array, that of its first line
 * @param parts an array's own lines; empty for the others
 */
record PbsJob(String id, char state, JobView view, Usage usage, List<JobView> parts) {
    private static final Set<String> HELD = Stream.of(
                    Reason.JOB_HELD_USER,
                    Reason.JOB_HELD_ADMIN,
                    Reason.JOB_SUSPENDED,
                    Reason.DEPENDENCY,
                    Reason.DEPENDENCY_NEVER_SATISFIED)
            .map(Reason::word)
            .collect(Collectors.toUnmodifiableSet());

    static PbsJob of(JobView job, Usage usage) {
        Optional<ArrayTask> task = ArrayViews.taskOf(job);
        char state = stateOf(job);
        return task.isEmpty()
                ? new PbsJob(PbsId.ofJob(job.id()), state, job, usage, List.of())
                : new PbsJob(PbsId.ofTask(task.get()), state == 'F' ? 'X' : state, job, usage, List.of());
    }

    static PbsJob ofArray(List<JobView> parts) {
        JobView first = parts.getFirst();
        int waiting = parts.stream()
                .filter(part -> part.phase() == Phase.PENDING)
                .mapToInt(ArrayViews::countOf)
                .sum();
        boolean hasBegun =
                waiting < ArrayViews.taskOf(first).map(ArrayTask::count).orElse(1);
        char state = parts.stream().allMatch(part -> part.phase().isFinal()) ? 'F' : hasBegun ? 'B' : stateOf(first);
        return new PbsJob(PbsId.ofArray(ArrayViews.arrayOf(first)), state, first, Usage.UNKNOWN, parts);
    }

    static char stateOf(JobView job) {
        return switch (job.phase()) {
            case PENDING ->
                HELD.contains(job.reason()) ? 'H' : job.reason().equals(Reason.BEGIN_TIME.word()) ? 'W' : 'Q';
            case RUNNING -> 'R';
            case SUSPENDED -> 'S';
            case COMPLETING -> 'E';
            default -> 'F';
        };
    }

    boolean isArray() {
        return !parts.isEmpty();
    }

    boolean hasRun() {
        return !isArray() && view.times().started() != null && view.phase() != Phase.PENDING;
    }

    long seconds(Instant now) {
        return Charge.secondsRun(view.times(), now);
    }

    /** A view does not say how the CPUs are shared out, so they are shown only where every node has as many. */
    String hosts() {
        int nodes = view.nodes().size();
        boolean even = nodes == 1
                || (nodes > 1
                        && view.options().containsKey(Field.TASKS_PER_NODE.name())
                        && view.size().cpus() % nodes == 0);
        String cpus = even && view.size().cpus() > nodes ? "*" + view.size().cpus() / nodes : "";
        return hasRun() ? view.nodes().stream().map(node -> node + "/0" + cpus).collect(Collectors.joining("+")) : "";
    }
}
