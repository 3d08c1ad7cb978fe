package io.karve.cli.pbs;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.pbs.PbsTranslation;
import io.karve.jobspec.pbs.Units;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.ArrayTask;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What qstat -f says of a job. */
final class JobAttributes {
    private static final int KILLED_FOR_MEMORY = -27;
    private static final int KILLED_FOR_TIME = -29;
    private static final int NOT_STARTED = -1;
    private static final int BY_SIGNAL = 256;

    private JobAttributes() {}

    static Stanza of(PbsJob job, Instant now, ZoneId zone) {
        JobView view = job.view();
        Map<String, String> options = view.options();
        var stanza = new Stanza(job.id())
                .set("Job_Name", view.name())
                .set(
                        "Job_Owner",
                        view.owner().name() + "@" + (view.submitHost().isEmpty() ? PbsId.SERVER : view.submitHost()))
                .set(
                        "resources_used.cput",
                        job.usage()
                                .cpuMicros()
                                .map(micros -> Units.length(micros / 1_000_000))
                                .orElse(null))
                .set(
                        "resources_used.mem",
                        job.usage()
                                .total(Meter.PEAK_MEMORY)
                                .map(bytes -> (bytes >> 10) + "kb")
                                .orElse(null))
                .set("resources_used.ncpus", job.hasRun() ? view.size().cpus() : null)
                .set("resources_used.walltime", job.hasRun() ? Units.length(job.seconds(now)) : null)
                .set("job_state", job.state())
                .set("queue", view.partition())
                .set("server", PbsId.SERVER)
                .set("Account_Name", options.get(Field.ACCOUNT.name()))
                .set("ctime", view.times().submitted(), zone)
                .set("depend", options.get(Field.DEPENDENCY.name()))
                .set("Error_Path", path(view, view.files().error()))
                .set("exec_host", job.hosts())
                .set(
                        "Execution_Time",
                        Optional.ofNullable(options.get(Field.BEGIN.name()))
                                .map(Instant::parse)
                                .orElse(null),
                        zone)
                .set(
                        "Hold_Types",
                        job.state() != 'H' ? "n" : view.reason().equals(Reason.JOB_HELD_USER.word()) ? "u" : "s")
                .set("Join_Path", view.files().error().equals(view.files().output()) ? "oe" : "n")
                .set("Mail_Users", options.get(Field.MAIL_USER.name()))
                .set("Output_Path", path(view, view.files().output()))
                .set("Priority", -Long.parseLong(options.getOrDefault(Field.NICE.name(), "0")))
                .set("qtime", view.times().submitted(), zone)
                .set("Rerunable", Stanza.truth(Boolean.parseBoolean(options.get(Field.REQUEUE.name()))))
                .set("Resource_List.mem", Units.size(view.size().memory()))
                .set("Resource_List.ncpus", view.size().cpus())
                .set(
                        "Resource_List.ngpus",
                        view.size().gpus() == 0 ? null : view.size().gpus())
                .set("Resource_List.nodect", view.size().nodes())
                .set(
                        "Resource_List.walltime",
                        view.timeLimit().isUnlimited()
                                ? null
                                : Units.length(view.timeLimit().seconds()))
                .set("euser", view.owner().name())
                .set("egroup", view.owner().group());
        return job.isArray() ? ofArray(stanza, job.parts()) : ofOne(stanza, job, zone);
    }

    private static Stanza ofOne(Stanza stanza, PbsJob job, ZoneId zone) {
        JobView view = job.view();
        ArrayViews.taskOf(view)
                .ifPresent(task ->
                        stanza.set("array_id", PbsId.ofArray(task.array())).set("array_index", task.index()));
        return stanza.set("comment", view.message())
                .set("stime", job.hasRun() ? view.times().started() : null, zone)
                .set("obittime", view.times().ended(), zone)
                .set("run_count", view.restarts() + (job.hasRun() ? 1 : 0))
                .set("Exit_status", exitStatus(view));
    }

    private static Stanza ofArray(Stanza stanza, List<JobView> parts) {
        Function<String, Integer> count = states -> parts.stream()
                .filter(part -> states.indexOf(PbsJob.stateOf(part)) >= 0)
                .mapToInt(ArrayViews::countOf)
                .sum();
        int all = ArrayViews.taskOf(parts.getFirst()).map(ArrayTask::count).orElseGet(() -> count.apply("QHWRSEF"));
        boolean over = count.apply("QHWRSE") == 0;
        return stanza.set("array", Stanza.truth(true))
                .set(
                        "array_state_count",
                        "Queued:%d Running:%d Exiting:%d Expired:%d"
                                .formatted(
                                        count.apply("QHW"),
                                        count.apply("RS"),
                                        count.apply("E"),
                                        all - count.apply("QHWRSE")))
                .set(
                        "Exit_status",
                        !over ? null : parts.stream().allMatch(part -> part.phase() == Phase.COMPLETED) ? 0 : 1);
    }

    private static @Nullable Integer exitStatus(JobView job) {
        Exit exit = job.exit();
        if (!job.phase().isFinal()
                || (job.phase() == Phase.CANCELLED && job.times().started() == null)) {
            return null;
        }
        return switch (job.phase()) {
            case TIMEOUT -> KILLED_FOR_TIME;
            case OUT_OF_MEMORY -> KILLED_FOR_MEMORY;
            default -> exit == null ? NOT_STARTED : exit.signal() == 0 ? exit.code() : BY_SIGNAL + exit.signal();
        };
    }

    private static String path(JobView job, String file) {
        return job.isInteractive()
                ? ""
                : (job.submitHost().isEmpty() ? PbsId.SERVER : job.submitHost()) + ":"
                        + PbsTranslation.under(job.files().workingDir() + "/", file);
    }
}
