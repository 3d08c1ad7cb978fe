package io.karve.operator.jobs;

import io.karve.core.array.ArrayStatus;
import io.karve.core.backfill.Estimate;
import io.karve.core.job.Association;
import io.karve.core.job.HetPart;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Size;
import io.karve.core.job.Step;
import io.karve.core.job.Usage;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.IndexSet;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.BriefJobs;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Jobs as the commands and accounting see them. */
public final class Views {
    public static final String ABANDONED =
            "its Job was deleted while the operator was down, or etcd was restored from an earlier time";

    private Views() {}

    public static JobView of(Definition definition, JobReport report, @Nullable Estimate estimate) {
        JobStatus status = report.status();
        Size size = report.size();
        List<String> nodes = report.nodes();
        return new JobView(
                report.job().id(),
                definition.ref().key(),
                definition.name(),
                report.job().owner(),
                report.partition(),
                status.phase(),
                status.why().reason().word(),
                status.why().message(),
                report.priority(),
                HetPart.addTo(options(report), report.parts()),
                new JobView.Size(size.nodes(), size.tasks(), size.cpus(), size.memory(), size.gpus(), report.price()),
                report.timeLimit(),
                new JobView.Times(
                        report.job().submitted(),
                        status.start() == null ? null : status.start().at(),
                        status.ended(),
                        status.start() == null
                                ? List.of()
                                : status.start().pauses().asOf(Loop.now())),
                nodes,
                estimate == null || estimate.start() == null
                        ? null
                        : new JobView.Estimate(estimate.start(), estimate.nodes(), estimate.reserved()),
                status.exit(),
                status.cancelledBy(),
                status.restarts(),
                definition.files(nodes.isEmpty() ? null : nodes.getFirst(), status.restarts()),
                definition.submitHost());
    }

    /** Absent unless the job waits, and is neither an array nor heterogeneous. */
    static BriefJobs.@Nullable Row brief(JobEntry entry, JobReport report) {
        Job job = report.job();
        if (report.status().phase() != Phase.PENDING
                || entry.tasks != null
                || !report.parts().isEmpty()) {
            return null;
        }
        return new BriefJobs.Row(
                job.id(),
                report.status().changes().isEmpty()
                        ? entry.name
                        : entry.admitted().of(job).name(),
                job.owner(),
                report.partition(),
                report.status().why().reason().word(),
                report.priority(),
                report.size().nodes(),
                report.size().cpus(),
                report.timeLimit(),
                job.submitted());
    }

    private static Map<String, String> options(JobReport report) {
        JobRequest request = report.job().request();
        if (request.get(Field.BEGIN).isPresent() || request.get(Field.DEADLINE).isPresent()) {
            request = request.withTimesAsOf(report.job().submitted().atZone(ZoneOffset.UTC));
        }
        if (request.get(Field.DEPENDENCY).isEmpty()
                && report.dependency().isEmpty()
                && report.association().equals(Association.NONE)) {
            return request.toMap();
        }
        var options = new TreeMap<>(request.toMap());
        options.compute(Field.DEPENDENCY.name(), (_, _) -> report.dependency().isEmpty() ? null : report.dependency());
        return withAssociation(options, report.association());
    }

    static Map<String, String> withAssociation(Map<String, String> asked, Association association) {
        var options = new TreeMap<>(asked);
        options.put(Field.ACCOUNT.name(), association.account());
        options.put(Field.QOS.name(), association.qos());
        options.remove(Field.ACCOUNT.name(), "");
        options.remove(Field.QOS.name(), "");
        return options;
    }

    static JobRecord record(Definition definition, JobReport report, Usage usage, List<Step> steps) {
        return new JobRecord(
                of(definition, report, null),
                usage,
                steps.stream()
                        .map(step -> new JobRecord.Step(
                                step.id(),
                                step.name(),
                                step.phase(),
                                step.nodes(),
                                step.tasks(),
                                step.cpus(),
                                step.started(),
                                step.ended(),
                                step.exit(),
                                step.usage()))
                        .toList());
    }

    /** An array's own record also stands for the tasks that have none. */
    static JobRecord record(Definition array, JobRecord own, ArrayStatus tasks) {
        IndexSet rest = tasks.unrecorded();
        return rest.isEmpty()
                ? own
                : new JobRecord(
                        ArrayViews.standingFor(
                                own.job(),
                                Objects.requireNonNull(array.firstTask()),
                                new ArraySpec(rest, tasks.throttle())),
                        List.of());
    }

    /** The record of a job whose resource was deleted while no operator ran. */
    static JobRecord abandoned(JobView job, Instant now) {
        return new JobRecord(
                new JobView(
                        job.id(),
                        job.resource(),
                        job.name(),
                        job.owner(),
                        job.partition(),
                        Phase.CANCELLED,
                        "None",
                        ABANDONED,
                        job.priority(),
                        job.options(),
                        job.size(),
                        job.timeLimit(),
                        new JobView.Times(
                                job.times().submitted(),
                                job.times().started(),
                                now,
                                job.times().pauses()),
                        job.nodes(),
                        null,
                        null,
                        null,
                        job.restarts(),
                        job.files(),
                        job.submitHost()),
                List.of());
    }
}
