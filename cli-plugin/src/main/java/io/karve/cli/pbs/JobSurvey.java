package io.karve.cli.pbs;

import io.karve.cli.command.Gateway;
import io.karve.cli.selection.HistoryPages;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The jobs that qstat shows, with those of an array together. */
final class JobSurvey {
    /** How long PBS keeps ended jobs by default. */
    private static final Duration HISTORY = Duration.ofDays(14);

    private final Gateway gateway;
    private final Map<JobId, List<JobView>> byId = new TreeMap<>();
    private final Map<JobId, JobView> tasks = new HashMap<>();
    private final Map<JobId, Usage> usage = new HashMap<>();
    private Instant now = Instant.EPOCH;

    JobSurvey(Gateway gateway) {
        this.gateway = gateway;
    }

    void addListed(JobFilter filter, boolean brief) {
        GatewayCall.Jobs reply = gateway.call(new GatewayCall.ListJobs(filter, false, brief));
        now = reply.now();
        reply.all().forEach(this::add);
    }

    /** Unless ids are named, it follows {@link #addListed}, which tells the cluster's time. */
    void addRecorded(JobFilter filter) {
        Instant from = filter.ids().isEmpty() ? now.minus(HISTORY) : null;
        var listed =
                byId.values().stream().flatMap(List::stream).map(JobView::id).collect(Collectors.toSet());
        for (GatewayCall.Records page : new HistoryPages(gateway, new GatewayCall.History(filter, from, null, false))) {
            now = page.now();
            for (JobRecord record : page.records()) {
                if (record.job().phase().isFinal()
                        && !listed.contains(record.job().id())) {
                    add(record.job());
                    usage.put(record.job().id(), record.usage());
                }
            }
        }
    }

    private void add(JobView job) {
        JobId whole = ArrayViews.arrayOf(job);
        byId.computeIfAbsent(whole, _ -> new ArrayList<>()).add(job);
        if (!whole.equals(job.id())) {
            tasks.put(job.id(), job);
        }
    }

    Instant now() {
        return now;
    }

    Stream<PbsJob> all(boolean subjobs) {
        return byId.values().stream().flatMap(lines -> rows(lines, subjobs));
    }

    List<PbsJob> named(JobName name, boolean subjobs) {
        List<JobView> lines = byId.get(name.id());
        IndexSet wanted = name.tasks();
        if (lines == null) {
            // A task has an id of its own too, which Slurm's commands show.
            return Optional.ofNullable(tasks.get(name.id())).stream()
                    .flatMap(ArrayViews::unfolded)
                    .limit(1)
                    .map(this::row)
                    .toList();
        }
        return wanted == null
                ? rows(lines, subjobs).toList()
                : subjobs(lines)
                        .filter(job -> ArrayViews.taskOf(job)
                                .filter(task -> wanted.contains(task.index()))
                                .isPresent())
                        .map(this::row)
                        .toList();
    }

    private Stream<PbsJob> rows(List<JobView> lines, boolean subjobs) {
        if (ArrayViews.indicesOf(lines.getFirst()).isEmpty()) {
            return Stream.of(row(lines.getFirst()));
        }
        return Stream.concat(
                Stream.of(PbsJob.ofArray(lines)), subjobs ? subjobs(lines).map(this::row) : Stream.empty());
    }

    private static Stream<JobView> subjobs(List<JobView> lines) {
        return lines.stream()
                .filter(line -> ArrayViews.taskOf(line).isPresent())
                .flatMap(ArrayViews::unfolded)
                .sorted(Comparator.comparing(JobView::id));
    }

    private PbsJob row(JobView job) {
        return PbsJob.of(job, usage.getOrDefault(job.id(), Usage.UNKNOWN));
    }

    /** With what it has used so far, if it runs and its nodes answer. */
    PbsJob measured(PbsJob job) {
        if (job.state() != 'R') {
            return job;
        }
        try {
            return PbsJob.of(job.view(), gateway.usageSoFar(job.view().id()));
        } catch (CallException e) {
            return job;
        }
    }
}
