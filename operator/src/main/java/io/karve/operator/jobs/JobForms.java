package io.karve.operator.jobs;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Association;
import io.karve.core.job.CheckpointCall;
import io.karve.core.job.Exit;
import io.karve.core.job.HetPart;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Pause;
import io.karve.core.job.Pauses;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.job.Price;
import io.karve.core.job.Reason;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.crds.StatusCondition;
import io.karve.crds.account.PreemptionSpec;
import io.karve.crds.job.JobOwner;
import io.karve.crds.job.JobStart;
import io.karve.crds.job.JobTasks;
import io.karve.crds.job.KarveJobStatus;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.TimeLimit;
import io.karve.operator.store.Conditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The core's job types as a Job's status has them, and back. */
final class JobForms {
    private static final String HELD_BY_USER = "User";
    private static final String HELD_BY_ADMIN = "Admin";

    private static final int LONGEST_MESSAGE = 2000;

    private JobForms() {}

    /** The spec that a status is about, what the rules made of it, and the conditions that it follows. */
    record Observed(long generation, Map<String, String> ruled, long sweep, boolean suspended, Conditions conditions) {}

    /** With nothing observed it has no conditions, as a task within its array has none. */
    static KarveJobStatus stored(
            Job job, JobStatus status, String partition, @Nullable JobTasks tasks, @Nullable Observed observed) {
        Why why = status.why();
        Exit exit = status.exit();
        boolean refused = status.phase() == Phase.PENDING && why.reason().isRefusal();
        return new KarveJobStatus(
                observed == null ? 0 : observed.generation(),
                job.id().value(),
                stored(job.owner()),
                absentIfEmpty(Controls.masked(partition)),
                status.phase().resourceName(),
                why.reason().word(),
                absentIfEmpty(brief(why.message())),
                switch (status.hold()) {
                    case NONE -> null;
                    case USER -> HELD_BY_USER;
                    case ADMIN -> HELD_BY_ADMIN;
                },
                status.attempt(),
                status.restarts(),
                job.submitted(),
                status.start() == null ? null : stored(status.start()),
                status.outcome() == null ? null : status.outcome().resourceName(),
                status.ended(),
                exit == null ? null : exit.shellStatus(),
                exit == null || exit.signal() == 0 ? null : exit.signal(),
                status.cancelledBy(),
                absentIfEmpty(status.requeueKey()),
                status.changes().isEmpty() ? null : status.changes(),
                observed == null || observed.ruled().isEmpty() ? null : observed.ruled(),
                observed == null || observed.sweep() == 0 ? null : observed.sweep(),
                tasks,
                observed == null
                        ? null
                        : conditionsOf(
                                observed, status.phase(), !refused, why.reason().word(), brief(why.message())));
    }

    /** For a Job that has no id. It has failed if no change to the cluster could help it. */
    static KarveJobStatus refused(Refusal refusal, Observed observed) {
        Phase phase = refusal.isFinal() ? Phase.FAILED : Phase.PENDING;
        return new KarveJobStatus(
                observed.generation(),
                null,
                null,
                null,
                phase.resourceName(),
                refusal.reason(),
                brief(refusal.message()),
                null,
                0,
                0,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                conditionsOf(observed, phase, false, refusal.reason(), brief(refusal.message())));
    }

    /** kstatus takes Reconciling for "in progress", Stalled for "failed", and the lack of both for "done". */
    private static List<StatusCondition> conditionsOf(
            Observed observed, Phase phase, boolean admitted, String reason, String message) {
        Conditions conditions = observed.conditions();
        boolean failed = phase.isFinal() && phase != Phase.COMPLETED;
        var all = new ArrayList<>(List.of(
                conditions.of("Admitted", admitted, admitted ? "Admitted" : reason, admitted ? "" : message),
                conditions.of("Complete", phase == Phase.COMPLETED, phase.resourceName(), ""),
                conditions.of("Failed", failed, phase.resourceName(), failed ? message : "")));
        if (failed || reason.equals(Reason.DEPENDENCY_NEVER_SATISFIED.word())) {
            all.add(conditions.of("Stalled", true, failed ? phase.resourceName() : reason, message));
        } else if (phase == Phase.PENDING && observed.suspended()) {
            all.add(conditions.of("Suspended", true, "Suspended", ""));
        } else if (!phase.isFinal()) {
            all.add(conditions.of("Reconciling", true, phase.resourceName(), message));
        }
        return all;
    }

    /** A message may quote a user's text, which kubectl prints, and a status that etcd will not take would be retried for ever. */
    private static String brief(String whole) {
        String message = Controls.masked(whole);
        return message.codePointCount(0, message.length()) <= LONGEST_MESSAGE
                ? message
                : message.substring(0, message.offsetByCodePoints(0, LONGEST_MESSAGE)) + "...";
    }

    static JobStatus restored(KarveJobStatus status) {
        Exit exit = status.signal() != null
                ? new Exit(0, status.signal())
                : status.exitCode() != null ? new Exit(status.exitCode(), 0) : null;
        return new JobStatus(
                phase(status.phase()),
                new Why(Reason.of(orEmpty(status.reason())), orEmpty(status.message())),
                switch (orEmpty(status.hold())) {
                    case HELD_BY_USER -> Hold.USER;
                    case HELD_BY_ADMIN -> Hold.ADMIN;
                    default -> Hold.NONE;
                },
                status.attempt(),
                status.restarts(),
                status.start() == null ? null : restored(status.start()),
                status.outcome() == null ? null : phase(status.outcome()),
                status.endTime(),
                exit,
                status.cancelledBy(),
                orEmpty(status.requeueKey()),
                Objects.requireNonNullElse(status.changes(), Map.of()));
    }

    static JobOwner stored(Owner owner) {
        return new JobOwner(owner.name(), owner.uid(), owner.gid(), owner.group());
    }

    static Owner restored(JobOwner owner) {
        return new Owner(owner.name(), owner.uid(), owner.gid(), owner.group());
    }

    private static JobStart stored(Start start) {
        var shares = start.allocation().shares().stream()
                .map(share -> new JobStart.NodeShare(
                        share.node(),
                        share.bootId(),
                        share.cores().toString(),
                        share.cpus(),
                        share.memory().megabytes(),
                        share.gpus().toString(),
                        share.tasks(),
                        share.resources().isEmpty() ? null : share.resources().toString(),
                        share.devices().isEmpty() ? null : share.devices()))
                .toList();
        Preemption preemption = start.preemption();
        CheckpointCall call = start.checkpoint();
        return new JobStart(
                start.at(),
                start.partition(),
                absentIfEmpty(start.association().account()),
                absentIfEmpty(start.association().qos()),
                start.timeLimit().seconds(),
                start.pauses().over().isEmpty()
                        ? null
                        : start.pauses().over().stream()
                                .map(pause -> new JobStart.Suspension(pause.from(), pause.until()))
                                .toList(),
                start.pauses().since(),
                new HostList(start.allocation().nodes()).toString(),
                shares,
                start.price().perHour().doubleValue(),
                absentIfEmpty(start.licenses().toString()),
                preemption == null
                        ? null
                        : new JobStart.Preempted(
                                preemption.by().value(),
                                PreemptionSpec.Mode.valueOf(preemption.mode().name()),
                                preemption.at(),
                                preemption.due()),
                start.parts().isEmpty()
                        ? null
                        : start.parts().stream()
                                .map(part -> new JobStart.Part(
                                        part.partition(),
                                        part.size().nodes(),
                                        part.price().perHour().doubleValue()))
                                .toList(),
                call == null
                        ? null
                        : new JobStart.CheckpointCalled(
                                call.number(),
                                call.purpose().name(),
                                absentIfEmpty(call.avoid().toString())));
    }

    private static List<HetPart> restored(List<JobStart.Part> stored, List<Share> shares) {
        var parts = new ArrayList<HetPart>();
        int from = 0;
        for (JobStart.Part part : stored) {
            parts.add(new HetPart(
                    part.partition(),
                    Size.of(new Allocation(shares.subList(from, from + part.nodes()))),
                    Price.of(part.pricePerHour())));
            from += part.nodes();
        }
        return parts;
    }

    private static Start restored(JobStart start) {
        var shares = start.shares().stream()
                .map(share -> new Share(
                        share.node(),
                        share.bootId(),
                        IndexSet.parse(share.cores()),
                        share.cpus(),
                        new Memory(share.memoryMegabytes()),
                        IndexSet.parse(orEmpty(share.gpus())),
                        share.tasks(),
                        share.gres() == null ? Resources.NONE : Resources.parse(share.gres()),
                        Objects.requireNonNullElse(share.devices(), List.of())))
                .toList();
        JobStart.Preempted stored = start.preempted();
        JobStart.CheckpointCalled call = start.checkpoint();
        return new Start(
                start.time(),
                start.partition(),
                new TimeLimit(start.timeLimitSeconds()),
                new Allocation(shares),
                new Pauses(
                        Objects.requireNonNullElse(start.suspensions(), List.<JobStart.Suspension>of()).stream()
                                .map(pause -> new Pause(pause.from(), pause.until()))
                                .toList(),
                        start.suspendedSince()),
                new Association(orEmpty(start.account()), orEmpty(start.qos())),
                Price.of(start.pricePerHour()),
                start.licenses() == null ? Licenses.NONE : Licenses.parse(start.licenses()),
                stored == null
                        ? null
                        : new Preemption(
                                new JobId(stored.by()),
                                Preemption.Mode.valueOf(stored.mode().name()),
                                stored.time(),
                                stored.due()),
                start.parts() == null ? List.of() : restored(start.parts(), shares),
                call == null
                        ? null
                        : new CheckpointCall(
                                call.number(),
                                CheckpointCall.Purpose.valueOf(call.purpose()),
                                call.avoid() == null ? HostList.EMPTY : HostList.parse(call.avoid())));
    }

    private static Phase phase(@Nullable String name) {
        return Stream.of(Phase.values())
                .filter(phase -> phase.resourceName().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no phase " + name));
    }

    private static @Nullable String absentIfEmpty(String text) {
        return text.isEmpty() ? null : text;
    }

    private static String orEmpty(@Nullable String text) {
        return Objects.requireNonNullElse(text, "");
    }
}
