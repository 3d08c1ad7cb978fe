package io.karve.cli.lsf;

import io.karve.core.job.Phase;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Numbers;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.launch.LsfEnds;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** What bjobs -o can show. */
final class JobFields {
    private static final String SECONDS = " second(s)";

    static final List<Cell<JobLine>> ALL = List.of(
            field("jobid id", 7, JobLine::id),
            field("jobindex", 8, line -> ArrayViews.indicesOf(line.job()).orElse("0")),
            field("stat", 5, JobLine::state),
            field("user", 7, line -> line.job().owner().name()),
            field("user_group ugroup", 15, line -> line.job().owner().group()),
            field("queue", 10, line -> line.job().partition()),
            field("job_name name", 10, JobLine::name),
            field(
                    "job_description description",
                    17,
                    line -> line.option(Field.COMMENT).orElse("")),
            field("proj_name proj project", 11, JobLine::project),
            field("job_priority priority", 12, line -> line.job().priority()),
            field("dependency", 15, line -> line.option(Field.DEPENDENCY).orElse("")),
            field(
                    "pend_reason",
                    11,
                    line -> line.obstacle()
                            .filter(_ -> line.job().phase() == Phase.PENDING)
                            .orElse("")),
            field("exit_code", 10, line -> line.exitCode().map(String::valueOf).orElse("")),
            field("exit_reason", 50, line -> LsfEnds.reason(line.job().phase()).orElse("")),
            field("from_host", 11, line -> line.job().submitHost()),
            field(
                    "first_host",
                    11,
                    line -> line.job().nodes().stream().findFirst().orElse("")),
            field("exec_host", 11, line -> String.join(":", line.hosts())),
            field("nexec_host", 10, line -> once(line, line.job().nodes().size())),
            field("slots", 5, line -> once(line, line.job().size().cpus())),
            field("nalloc_slot", 11, line -> once(line, line.job().size().cpus())),
            field("nreq_slot", 10, line -> line.job().size().tasks()),
            field("gpu_num gnum", 10, line -> line.job().size().gpus()),
            field("submit_time", 15, line -> line.shortTime(line.job().times().submitted())),
            field("start_time", 15, line -> line.shortTime(line.job().times().started())),
            field("finish_time", 16, line -> line.shortTime(line.job().times().ended())),
            field("pend_time", 11, JobLine::secondsWaited),
            field("run_time", 15, line -> line.secondsRun() + SECONDS),
            field("time_left", 11, JobFields::timeLeft),
            field("runtimelimit rtlimit", 12, line -> minutes(line.job().timeLimit())),
            field(
                    "memlimit",
                    10,
                    line -> line.job().size().memory().megabytes()
                                    / Math.max(1, line.job().size().nodes()) + " M"),
            field(
                    "cpu_used",
                    10,
                    line -> line.cpuSeconds()
                            .map(seconds -> tenths(seconds) + SECONDS)
                            .orElse("")),
            field(
                    "max_mem",
                    15,
                    line -> line.peakMegabytes().map(size -> size + " Mbytes").orElse("")),
            field("input_file", 10, line -> line.job().files().input()),
            field("output_file", 11, line -> line.job().files().output()),
            field("error_file", 10, line -> line.job().files().error()),
            field("exec_cwd", 10, line -> line.job().files().workingDir()));

    /** Those that only accounting and the nodes know. */
    static final Set<String> MEASURED = Set.of("cpu_used", "max_mem");

    private JobFields() {}

    private static Cell<JobLine> field(String names, int width, Function<JobLine, Object> value) {
        return new Cell<>(names, width, value);
    }

    private static Object once(JobLine line, int started) {
        return line.job().nodes().isEmpty() ? "" : started;
    }

    private static String timeLeft(JobLine line) {
        TimeLimit limit = line.job().timeLimit();
        if (limit.isUnlimited() || line.job().phase() != Phase.RUNNING) {
            return "";
        }
        long minutes = Math.max(0, limit.seconds() - line.secondsRun()) / 60;
        return minutes / 60 + ":" + Numbers.padded(minutes % 60, 2) + " L";
    }

    static String minutes(TimeLimit limit) {
        return limit.isUnlimited() ? "" : tenths(limit.seconds() / 60.0);
    }

    static String tenths(double number) {
        return String.format(Locale.ROOT, "%.1f", number);
    }
}
