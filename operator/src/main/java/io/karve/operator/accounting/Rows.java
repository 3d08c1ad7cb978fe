package io.karve.operator.accounting;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Price;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Records as rows, and back. */
final class Rows {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ObjectReader NODES = JSON.readerForListOf(String.class);
    private static final ObjectReader OPTIONS = JSON.readerForMapOf(String.class);

    private Rows() {}

    static Map<String, @Nullable Object> of(JobView job, Usage usage) {
        var row = keyOf(job);
        Optional<ArrayTask> task = ArrayViews.taskOf(job);
        row.put("array_id", task.map(of -> of.array().value()).orElse(null));
        row.put("array_index", task.map(ArrayTask::index).orElse(null));
        row.put("resource", job.resource());
        row.put("name", job.name());
        row.put("user_name", job.owner().name());
        row.put("uid", job.owner().uid());
        row.put("gid", job.owner().gid());
        row.put("group_name", job.owner().group());
        row.put("account", job.options().getOrDefault("account", ""));
        row.put("partition_name", job.partition());
        row.put("phase", job.phase().name());
        row.put("reason", job.reason());
        row.put("message", job.message());
        row.put("priority", job.priority());
        row.put("options", JSON.valueToTree(job.options()).toString());
        row.put("node_count", job.size().nodes());
        row.put("tasks", job.size().tasks());
        row.put("cpus", job.size().cpus());
        row.put("memory_megabytes", job.size().memory().megabytes());
        row.put("gpus", job.size().gpus());
        row.put("time_limit_seconds", job.timeLimit().seconds());
        row.put("submitted_at", nanos(job.times().submitted()));
        row.put("pauses", PauseText.of(job.times().pauses()));
        row.put("price_millionths", job.size().price().millionths());
        row.put("cancelled_by", job.cancelledBy());
        row.put("working_dir", job.files().workingDir());
        row.put("input_file", job.files().input());
        row.put("output_file", job.files().output());
        row.put("error_file", job.files().error());
        row.put("appends", job.files().append());
        row.put("submit_host", job.submitHost());
        row.put("used", UsageText.of(usage));
        putRun(row, job.nodes(), job.times().started(), job.times().ended(), job.exit());
        return row;
    }

    static Map<String, @Nullable Object> of(JobView job, int ordinal, JobRecord.Step step) {
        var row = keyOf(job);
        row.put("ordinal", ordinal);
        row.put("step_id", step.id());
        row.put("name", step.name());
        row.put("phase", step.phase().name());
        row.put("tasks", step.tasks());
        row.put("cpus", step.cpus());
        row.put("used", UsageText.of(step.usage()));
        putRun(row, step.nodes(), step.started(), step.ended(), step.exit());
        return row;
    }

    private static Map<String, @Nullable Object> keyOf(JobView job) {
        var row = new LinkedHashMap<String, @Nullable Object>();
        row.put("job_id", job.id().value());
        row.put("restarts", job.restarts());
        return row;
    }

    private static void putRun(
            Map<String, @Nullable Object> row,
            List<String> nodes,
            @Nullable Instant started,
            @Nullable Instant ended,
            @Nullable Exit exit) {
        row.put("nodes", JSON.valueToTree(nodes).toString());
        row.put("started_at", started == null ? null : nanos(started));
        row.put("ended_at", ended == null ? null : nanos(ended));
        row.put("exit_code", exit == null ? null : exit.code());
        row.put("exit_signal", exit == null ? null : exit.signal());
    }

    /** Saturates, so that a query for a far-off time still compares rightly. */
    static long nanos(Instant time) {
        return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
    }

    static JobView job(ResultSet row) throws SQLException, IOException {
        return new JobView(
                new JobId(row.getLong("job_id")),
                row.getString("resource"),
                row.getString("name"),
                new Owner(
                        row.getString("user_name"),
                        row.getLong("uid"),
                        row.getLong("gid"),
                        row.getString("group_name")),
                row.getString("partition_name"),
                Phase.valueOf(row.getString("phase")),
                row.getString("reason"),
                row.getString("message"),
                row.getLong("priority"),
                OPTIONS.readValue(row.getString("options")),
                new JobView.Size(
                        row.getInt("node_count"),
                        row.getInt("tasks"),
                        row.getInt("cpus"),
                        new Memory(row.getLong("memory_megabytes")),
                        row.getInt("gpus"),
                        new Price(row.getLong("price_millionths"))),
                new TimeLimit(row.getLong("time_limit_seconds")),
                new JobView.Times(
                        time(row, "submitted_at"),
                        timeOrNull(row, "started_at"),
                        timeOrNull(row, "ended_at"),
                        PauseText.parse(row.getString("pauses"))),
                NODES.readValue(row.getString("nodes")),
                null,
                exit(row, "exit_code", "exit_signal"),
                row.getObject("cancelled_by") == null ? null : row.getLong("cancelled_by"),
                row.getInt("restarts"),
                new JobFiles(
                        row.getString("working_dir"),
                        row.getString("input_file"),
                        row.getString("output_file"),
                        row.getString("error_file"),
                        row.getBoolean("appends")),
                row.getString("submit_host"));
    }

    static Usage usage(ResultSet row) throws SQLException {
        return UsageText.parse(row.getString("used"));
    }

    static boolean isOf(JobView job, ResultSet row) throws SQLException {
        return row.getLong("job_id") == job.id().value() && row.getInt("restarts") == job.restarts();
    }

    static Optional<JobRecord.Step> step(ResultSet row) throws SQLException, IOException {
        if (row.getObject("step_id") == null) {
            return Optional.empty();
        }
        return Optional.of(new JobRecord.Step(
                row.getString("step_id"),
                row.getString("step_name"),
                Phase.valueOf(row.getString("step_phase")),
                NODES.readValue(row.getString("step_nodes")),
                row.getInt("step_tasks"),
                row.getInt("step_cpus"),
                time(row, "step_started_at"),
                timeOrNull(row, "step_ended_at"),
                exit(row, "step_exit_code", "step_exit_signal"),
                UsageText.parse(row.getString("step_used"))));
    }

    private static Instant time(ResultSet row, String column) throws SQLException {
        return Instant.EPOCH.plusNanos(row.getLong(column));
    }

    private static @Nullable Instant timeOrNull(ResultSet row, String column) throws SQLException {
        return row.getObject(column) == null ? null : time(row, column);
    }

    private static @Nullable Exit exit(ResultSet row, String code, String signal) throws SQLException {
        return row.getObject(code) == null ? null : new Exit(row.getInt(code), row.getInt(signal));
    }
}
