package io.karve.cli.sge;

import io.karve.cli.table.Slot;
import io.karve.cli.table.Timestamps;
import io.karve.core.job.Phase;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.sge.TaskRange;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Dependency;
import io.karve.protocol.gateway.JobView;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** What qstat -j says of one job. */
final class JobSheet {

    private static final int LABEL_WIDTH = 28;

    private final StringBuilder text = new StringBuilder("=".repeat(62)).append('\n');

    private JobSheet() {}

    static String of(Chosen.Job chosen, ZoneId zone) {
        JobView job = chosen.views().getLast();
        var options = new HashMap<>(job.options());
        // A view has each term with its state, as in afterany:12(unfulfilled).
        options.computeIfPresent(Field.DEPENDENCY.name(), (_, terms) -> terms.replaceAll("\\(\\w+\\)", ""));
        JobRequest request = JobRequest.fromMap(options);
        boolean isJoined = job.files().error().equals(job.files().output());
        var sheet = new JobSheet();
        sheet.line("job_number", chosen.id());
        sheet.line("submission_time", Timestamps.ctime(job.times().submitted(), zone));
        sheet.line("owner", job.owner().name());
        sheet.line("uid", job.owner().uid());
        sheet.line("group", job.owner().group());
        sheet.line("gid", job.owner().gid());
        sheet.line("sge_o_host", job.submitHost());
        sheet.line("account", request.get(Field.ACCOUNT).orElse("sge"));
        sheet.line("cwd", job.files().workingDir());
        sheet.line("merge", isJoined ? "y" : "");
        sheet.line(
                "stderr_path_list", isJoined ? "" : "NONE:NONE:" + job.files().error());
        sheet.line("hard resource_list", resources(job, request));
        sheet.line("mail_list", request.get(Field.MAIL_USER).orElse(""));
        sheet.line("job_name", job.name());
        sheet.line("stdout_path_list", "NONE:NONE:" + job.files().output());
        sheet.line("hard_queue_list", job.partition());
        sheet.line(
                "shell_list",
                request.get(Field.SHELL).map(shell -> "NONE:" + shell).orElse(""));
        sheet.line("script_file", Objects.requireNonNullElse(job.files().script(), ""));
        if (request.tasks().isPresent()) {
            boolean onOneNode =
                    request.nodes().filter(nodes -> nodes.max() == 1).isPresent();
            sheet.text.append("parallel environment:  " + (onOneNode ? "smp" : "mpi") + " range: "
                    + request.tasks().get() + "\n");
        }
        sheet.line(
                "jid_predecessor_list",
                request.dependency().terms().stream().map(Dependency.Term::job).collect(Collectors.joining(",")));
        sheet.line(
                "job-array tasks",
                request.arrayTask()
                        .map(task -> new TaskRange(task.min(), task.max(), task.step()).toString())
                        .orElse(""));
        sheet.line("scheduling info", job.phase() == Phase.PENDING ? job.message() : "");
        return sheet.text.toString();
    }

    private static String resources(JobView job, JobRequest request) {
        var list = new StringJoiner(",");
        if (!job.timeLimit().isUnlimited()) {
            list.add("h_rt=" + job.timeLimit().seconds());
        }
        request.memoryPerCpu().ifPresent(memory -> list.add("h_vmem=" + memory));
        request.get(Field.GPUS_PER_NODE).ifPresent(gpus -> list.add("gpu=" + gpus));
        request.get(Field.NODE_LIST).ifPresent(hosts -> list.add("hostname=" + hosts));
        request.get(Field.EXCLUSIVE).ifPresent(whole -> list.add("exclusive=" + whole));
        request.gres().items().forEach(item -> list.add(item.replace(':', '=')));
        request.get(Field.CONSTRAINT)
                .ifPresent(features -> list.add(features.toString().replace('&', ',')));
        return list.toString();
    }

    /** Nothing for an empty value. */
    private void line(String label, Object value) {
        if (!value.toString().isEmpty()) {
            new Slot<>("", LABEL_WIDTH, false, "").append(text, label + ":");
            text.append(Controls.masked(value.toString())).append('\n');
        }
    }
}
