package io.karve.cli.jobs;

import io.karve.cli.table.Detail;
import io.karve.core.job.Pause;
import io.karve.jobspec.request.Field;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.PartViews;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A job as {@code scontrol show job} prints it, with Slurm's keys on Slurm's lines. */
public final class JobDetail {
    private static final String NONE = "N/A";
    private static final String ABSENT = "(null)";

    private final JobView job;
    private final JobCells cells;
    private final Detail detail = new Detail();

    private JobDetail(JobView job, JobCells cells) {
        this.job = job;
        this.cells = cells;
    }

    /** A place on a node, with its GPUs as text. */
    public record Held(GatewayCall.Place place, String gpus) {}

    /** The places are those that it has on its nodes, if they are to be shown. */
    public static Detail of(JobView job, JobCells cells, List<Held> places) {
        var lines = new JobDetail(job, cells);
        lines.addStanding();
        lines.addTimes();
        lines.addSize();
        lines.addPlaces(places);
        lines.addWishes();
        lines.addFiles();
        return lines.detail;
    }

    /** Each key is followed by its column, or by its text. */
    private void line(Object... pairs) {
        detail.line(Stream.of(pairs)
                .map(item -> item instanceof JobColumn column ? text(column) : item.toString())
                .toArray(String[]::new));
    }

    private String text(JobColumn column) {
        return cells.text(column, job);
    }

    private boolean asked(Field<?> field) {
        return job.options().containsKey(field.name());
    }

    private void addStanding() {
        var first = new ArrayList<Object>(List.of("JobId", JobColumn.RAW_ID));
        ArrayViews.indicesOf(job)
                .ifPresent(indices -> first.addAll(List.of("ArrayJobId", JobColumn.ARRAY_JOB, "ArrayTaskId", indices)));
        ArrayViews.foldOf(job)
                .filter(fold -> fold.throttle() > 0)
                .ifPresent(fold -> first.addAll(List.of("ArrayTaskThrottle", fold.throttle())));
        PartViews.offsetOf(job)
                .ifPresent(offset -> first.addAll(List.of("HetJobId", JobColumn.HET_JOB, "HetJobOffset", offset)));
        first.addAll(List.of("JobName", JobColumn.NAME));
        line(first.toArray());
        line(
                "UserId",
                job.owner().name() + "(" + job.owner().uid() + ")",
                "GroupId",
                job.owner().group() + "(" + job.owner().gid() + ")",
                "MCS_label",
                NONE);
        var second = new ArrayList<Object>(List.of(
                "Priority",
                JobColumn.PRIORITY,
                "Nice",
                JobColumn.NICE,
                "Account",
                JobColumn.ACCOUNT,
                "QOS",
                JobColumn.QOS));
        if (asked(Field.WCKEY)) {
            second.addAll(List.of("WCKey", JobColumn.WCKEY));
        }
        line(second.toArray());
        line("JobState", JobColumn.STATE, "Reason", job.reason().replace(' ', '_'), "Dependency", JobColumn.DEPENDENCY);
        line(
                "Requeue",
                JobColumn.REQUEUE,
                "Restarts",
                JobColumn.RESTARTS,
                "BatchFlag",
                JobColumn.IS_BATCH,
                "Reboot",
                0,
                "ExitCode",
                JobColumn.EXIT_CODE);
    }

    private void addTimes() {
        line(
                "RunTime",
                JobColumn.ELAPSED,
                "TimeLimit",
                JobColumn.TIME_LIMIT,
                "TimeMin",
                asked(Field.TIME_MIN) ? JobColumn.LEAST_TIME : NONE);
        line("SubmitTime", JobColumn.SUBMITTED, "EligibleTime", JobColumn.ELIGIBLE);
        line("AccrueTime", JobColumn.ACCRUING);
        line(
                "StartTime",
                JobColumn.START,
                "EndTime",
                JobColumn.END,
                "Deadline",
                asked(Field.DEADLINE) ? JobColumn.DEADLINE : NONE);
        List<Pause> pauses = job.times().pauses();
        if (pauses.isEmpty()) {
            line("SuspendTime", "None", "SecsPreSuspend", 0);
        } else {
            Instant last = pauses.getLast().from();
            var before = new JobView.Times(
                    job.times().submitted(), job.times().started(), last, pauses.subList(0, pauses.size() - 1));
            line("SuspendTime", cells.times().text(last), "SecsPreSuspend", Charge.secondsRun(before, last));
        }
    }

    private void addSize() {
        line("Partition", JobColumn.PARTITION, "AllocNode:Sid", job.submitHost() + ":0");
        line("ReqNodeList", JobColumn.INCLUDED_NODES, "ExcNodeList", JobColumn.EXCLUDED_NODES);
        if (job.estimate() == null) {
            line("NodeList", JobColumn.NODE_LIST);
        } else {
            line("NodeList", "", "SchedNodeList", JobColumn.PLANNED_NODES);
        }
        if (!job.nodes().isEmpty()) {
            line("BatchHost", JobColumn.BATCH_HOST);
        }
        boolean isRange = job.nodes().isEmpty() && asked(Field.NODES);
        line(
                "NumNodes",
                isRange ? text(JobColumn.NODES) + "-" + text(JobColumn.MOST_NODES) : JobColumn.NODES,
                "NumCPUs",
                JobColumn.CPUS,
                "NumTasks",
                JobColumn.TASKS,
                "CPUs/Task",
                JobColumn.CPUS_PER_TASK,
                "ReqB:S:C:T",
                "0:0:" + text(JobColumn.CORES) + ":" + text(JobColumn.THREADS));
        line("ReqTRES", JobColumn.REQUESTED_TRES);
        line("AllocTRES", job.nodes().isEmpty() ? ABSENT : JobColumn.TRES);
        line(
                "Socks/Node",
                JobColumn.SOCKETS,
                "NtasksPerN:B:S:C",
                String.join(
                        ":",
                        text(JobColumn.TASKS_PER_NODE),
                        "0",
                        JobFacts.option(job, Field.TASKS_PER_SOCKET, "*"),
                        JobFacts.option(job, Field.TASKS_PER_CORE, "*")),
                "CoreSpec",
                "*");
    }

    private void addPlaces(List<Held> places) {
        if (!places.isEmpty()) {
            line(
                    "JOB_GRES",
                    job.size().gpus() == 0 ? ABSENT : "gpu:" + job.size().gpus());
        }
        for (Held held : places) {
            GatewayCall.Place place = held.place();
            line(
                    "  Nodes",
                    place.node(),
                    "CPU_IDs",
                    place.cores(),
                    "Mem",
                    place.memory().megabytes(),
                    "GRES",
                    held.gpus());
        }
    }

    private void addWishes() {
        line(
                "MinCPUsNode",
                JobColumn.MIN_CPUS,
                JobFacts.asksPerCpu(job) ? "MinMemoryCPU" : "MinMemoryNode",
                JobColumn.MIN_MEMORY,
                "MinTmpDiskNode",
                JobColumn.MIN_DISK);
        line("Features", JobColumn.FEATURES, "DelayBoot", "00:00:00");
        if (asked(Field.PREFER)) {
            line("Prefer", JobColumn.PREFERRED_FEATURES);
        }
        if (asked(Field.RESERVATION)) {
            line("Reservation", JobColumn.RESERVATION);
        }
        line(
                "OverSubscribe",
                JobColumn.SHARES_NODES,
                "Contiguous",
                JobColumn.CONTIGUOUS,
                "Licenses",
                JobColumn.LICENSES,
                "Network",
                ABSENT);
    }

    private void addFiles() {
        line("Command", JobColumn.COMMAND);
        line("WorkDir", JobColumn.WORKING_DIR);
        if (asked(Field.COMMENT)) {
            line("Comment", JobColumn.COMMENT);
        }
        if (!job.isInteractive()) {
            line("StdErr", JobColumn.ERROR);
            line("StdIn", JobColumn.INPUT);
            line("StdOut", JobColumn.OUTPUT);
        }
        if (asked(Field.SWITCHES)) {
            line("Switches", JobFacts.option(job, Field.SWITCHES, ""));
        }
        for (var column : GresCells.DETAILS) {
            if (!text(column.getValue()).equals(GresCells.UNSET)) {
                line(column.getKey(), column.getValue());
            }
        }
        if (asked(Field.MAIL_TYPE)) {
            line(
                    "MailUser",
                    JobFacts.option(job, Field.MAIL_USER, job.owner().name()),
                    "MailType",
                    JobFacts.option(job, Field.MAIL_TYPE, ""));
        }
        line("Resource", JobColumn.RESOURCE);
        if (!job.message().isEmpty()) {
            line("Message", JobColumn.MESSAGE);
        }
    }
}
