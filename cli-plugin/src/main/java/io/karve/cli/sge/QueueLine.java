package io.karve.cli.sge;

import io.karve.cli.table.Slot;
import io.karve.cli.table.Timestamps;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Numbers;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A job, or tasks that stand alike, as qstat lists them.
 *
 * @param priority from 0 to 1, which is the highest in the listing
 */
record QueueLine(JobView job, String state, double priority) {
    static final String HEADER =
            "job-ID  prior   name       user         state submit/start at     queue                          slots ja-task-ID \n"
                    + "-".repeat(113) + "\n";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);

    static String stateOf(JobView job) {
        String again = job.restarts() > 0 ? "R" : "";
        return switch (job.phase()) {
            case PENDING ->
                job.reason().startsWith("JobHeld") || job.reason().startsWith("Dependency")
                        ? "h" + again + (again.isEmpty() ? "qw" : "q")
                        : again.isEmpty() ? "qw" : "Rq";
            case SUSPENDED -> again + "s";
            default -> (job.cancelledBy() == null ? "" : "d") + again + "r";
        };
    }

    Stream<QueueLine> unfolded() {
        return ArrayViews.unfolded(job).map(task -> new QueueLine(task, state, priority));
    }

    boolean waits() {
        return job.phase() == Phase.PENDING;
    }

    /** As in 3, 3-9:2 or 1-4:1,7. Empty outside arrays. */
    static String tasksOf(JobView job) {
        return Stream.of(ArrayViews.indicesOf(job)
                        .orElse("")
                        .replaceFirst("%.*", "")
                        .split(",", -1))
                .map(run -> run.contains("-") && !run.contains(":") ? run + ":1" : run)
                .collect(Collectors.joining(","));
    }

    /** Tools split a line at its blanks, so the name has none. */
    void appendTo(StringBuilder text, ZoneId zone) {
        number(text, ArrayViews.arrayOf(job).value(), 7).append(prior()).append(' ');
        word(text, job.name().replace(' ', '_'), 10);
        word(text, job.owner().name(), 12);
        word(text, state, 5);
        text.append(TIME.format(since().atZone(zone))).append(' ');
        word(text, queue(), 30);
        String tasks = ArrayViews.indicesOf(job).isPresent() ? tasksOf(job) : " ".repeat(7);
        number(text, job.size().cpus(), 5).append(tasks).append('\n');
    }

    private static StringBuilder number(StringBuilder text, long value, int width) {
        new Slot<>("", width, true, " ").append(text, Long.toString(value));
        return text;
    }

    private static void word(StringBuilder text, String value, int width) {
        var slot = new Slot<>("", width, false, " ");
        slot.append(text, slot.cut(value, ""));
    }

    void appendXmlTo(StringBuilder text, ZoneId zone) {
        text.append("    <job_list state=\"")
                .append(waits() ? "pending" : "running")
                .append("\">\n");
        element(text, "JB_job_number", ArrayViews.arrayOf(job));
        element(text, "JAT_prio", prior());
        element(text, "JB_name", job.name());
        element(text, "JB_owner", job.owner().name());
        element(text, "state", state);
        element(text, waits() ? "JB_submission_time" : "JAT_start_time", Timestamps.plain(since(), zone));
        element(text, "queue_name", queue());
        element(text, "slots", job.size().cpus());
        if (ArrayViews.indicesOf(job).isPresent()) {
            element(text, "tasks", tasksOf(job));
        }
        text.append("    </job_list>\n");
    }

    private static void element(StringBuilder text, String name, Object value) {
        String escaped = Controls.masked(value.toString())
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        text.append("      <")
                .append(name)
                .append('>')
                .append(escaped)
                .append("</")
                .append(name)
                .append(">\n");
    }

    private String prior() {
        long parts = Math.round(priority * 100_000);
        return parts / 100_000 + "." + Numbers.padded(parts % 100_000, 5);
    }

    private Instant since() {
        Instant started = job.times().started();
        return waits() || started == null ? job.times().submitted() : started;
    }

    private String queue() {
        return job.nodes().isEmpty() || waits()
                ? ""
                : job.partition() + "@" + job.nodes().getFirst();
    }
}
