package io.karve.cli.history;

import io.karve.core.job.Meter;
import io.karve.core.job.Owner;
import io.karve.core.job.Pause;
import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rows as records.
 *
 * @param offset what is added to Slurm's ids
 * @param zone that of times which are not seconds since 1970
 */
public record Records(long offset, Optional<ZoneId> zone, Instant now) {
    private static final Pattern TASK = Pattern.compile("(\\d{1,10})_(\\d{1,7})");
    /** For a file without uids. Zero would make the jobs root's. */
    private static final long NOBODY = 65_534;

    private static final int LONGEST_NAME = 253;
    private static final Duration SKEW = Duration.ofMinutes(5);

    /** Empty for a job that has not ended. */
    Optional<JobRecord> job(Row row) {
        Phase phase = needed(row, "State", Cells::phase);
        Instant submitted = needed(row, "Submit", text -> Cells.time(text, zone, Instant.EPOCH));
        if (!phase.isFinal()) {
            return Optional.empty();
        }
        JobView.Times times = times(row, submitted);
        var options = new TreeMap<String, String>();
        Map.of(Field.ACCOUNT.name(), "Account", Field.QOS.name(), "QOS")
                .forEach((field, column) -> row.read(column, Records::name)
                        .ifPresent(value -> options.put(field, value.toLowerCase(Locale.ROOT))));
        task(row).ifPresent(task -> options.put(Field.ARRAY_TASK.name(), task.toString()));
        String user = needed(row, "User", Records::name);
        var owner = new Owner(
                user,
                row.read("UID", Cells::id).orElse(NOBODY),
                row.read("GID", Cells::id).orElse(NOBODY),
                row.text("Group"));
        var job = new JobView(
                id(row),
                "",
                row.text("JobName"),
                owner,
                row.read("Partition", Records::name).orElse(""),
                phase,
                "None",
                "It was imported from Slurm, where it was job " + row.text("JobID", "JobIDRaw") + ".",
                0,
                options,
                size(row, times.started() != null),
                row.read("Timelimit", Cells::limit)
                        .or(() -> row.read("TimelimitRaw", Cells::limit))
                        .orElse(TimeLimit.UNLIMITED),
                times,
                nodes(row),
                null,
                row.read("ExitCode", Cells::exit).orElse(null),
                row.read("State", Cells::canceller).orElse(null),
                0,
                new JobFiles(row.text("WorkDir"), "", "", "", false),
                "slurm");
        return Optional.of(new JobRecord(job, usage(row, job.nodes()), List.of()));
    }

    JobRecord.Step step(Row row, String id, JobView job) {
        Instant earliest =
                Objects.requireNonNullElse(job.times().started(), job.times().submitted());
        Instant started = time(row, "Start", earliest).orElse(earliest);
        JobView.Size size = size(row, false);
        List<String> nodes = nodes(row);
        return new JobRecord.Step(
                id,
                row.text("JobName"),
                needed(row, "State", Cells::phase),
                nodes,
                size.tasks(),
                size.cpus(),
                started,
                time(row, "End", started).orElse(job.times().ended()),
                row.read("ExitCode", Cells::exit).orElse(null),
                usage(row, nodes));
    }

    private static <T> T needed(Row row, String column, Function<String, ? extends @Nullable T> parser) {
        Optional<T> value = row.read(column, parser);
        return value.orElseThrow(() -> new InvalidInputException(column + " has no value"));
    }

    private static String name(String text) {
        if (text.length() > LONGEST_NAME) {
            throw new InvalidInputException("expected at most " + LONGEST_NAME + " characters");
        }
        return text;
    }

    private JobId id(Row row) {
        if (!row.header().has("JobIDRaw") && row.text("JobID").matches(".*[_+].*")) {
            throw new InvalidInputException("a part of an array or of a heterogeneous job needs the column JobIDRaw");
        }
        return new JobId(
                offset + Records.<Long>needed(row, row.header().has("JobIDRaw") ? "JobIDRaw" : "JobID", Cells::id));
    }

    /** sacct does not say how large the array was. */
    private Optional<ArrayTask> task(Row row) {
        Matcher task = TASK.matcher(row.text("JobID"));
        if (!task.matches() || Integer.parseInt(task.group(2)) > ArraySpec.MOST_TASKS) {
            return Optional.empty();
        }
        int index = Integer.parseInt(task.group(2));
        return Optional.of(new ArrayTask(new JobId(offset + Cells.id(task.group(1))), index, 1, index, index, 1));
    }

    private Optional<Instant> time(Row row, String column, Instant earlier) {
        return row.read(column, text -> {
            Instant time = Cells.time(text, zone, earlier);
            if (time != null && time.isAfter(now.plus(SKEW))) {
                throw new InvalidInputException("that is in the future; is the time zone right?");
            }
            return time;
        });
    }

    /** Slurm gives a start even to a job that was cancelled as it waited. Of suspensions it says only the sum. */
    private JobView.Times times(Row row, Instant submitted) {
        Instant started = time(row, "Start", submitted)
                .filter(_ -> !row.text("NodeList").startsWith("None assigned"))
                .orElse(null);
        Instant ended = time(row, "End", Objects.requireNonNullElse(started, submitted))
                .orElseThrow(() -> new InvalidInputException(
                        "the job has ended as " + row.text("State") + ", but End has no value"));
        if (submitted.isAfter(now.plus(SKEW)) || (started != null && ended.isBefore(started))) {
            throw new InvalidInputException("Submit, Start and End are out of order");
        }
        Duration suspended = row.read("Suspended", Cells::span).orElse(Duration.ZERO);
        if (started == null || suspended.isZero()) {
            return new JobView.Times(submitted, started, ended);
        }
        return new JobView.Times(
                submitted,
                started,
                ended,
                List.of(new Pause(Collections.max(List.of(started, ended.minus(suspended))), ended)));
    }

    private static JobView.Size size(Row row, boolean ran) {
        int tasks = row.read("NTasks", Cells::count).orElse(1);
        Optional<Integer> cpus = row.read("AllocCPUS", Cells::count).or(() -> row.read("NCPUS", Cells::count));
        Optional<JobView.Size> size = row.read("AllocTRES", text -> Cells.size(text, tasks))
                .or(() -> cpus.filter(count -> count > 0)
                        .map(count -> new JobView.Size(
                                row.read("NNodes", Cells::count).orElse(1), tasks, count, Memory.NONE, 0)))
                .or(() -> row.read("ReqTRES", text -> Cells.size(text, tasks)));
        if (ran && size.isEmpty() && !row.text("Start").equals(row.text("End"))) {
            throw new InvalidInputException("the job ran, but nothing says on how many CPUs");
        }
        return size.orElse(new JobView.Size(0, tasks, 0, Memory.NONE, 0));
    }

    private static List<String> nodes(Row row) {
        return row.read(
                        "NodeList",
                        text -> text.startsWith("None assigned")
                                ? null
                                : HostList.parse(text).names())
                .orElse(List.of());
    }

    private static Usage usage(Row row, List<String> nodes) {
        var readings = new EnumMap<Meter, Long>(Meter.class);
        row.read("UserCPU", Cells::span).ifPresent(time -> readings.put(Meter.USER_CPU, time.toMillis() * 1000));
        row.read("SystemCPU", Cells::span).ifPresent(time -> readings.put(Meter.SYSTEM_CPU, time.toMillis() * 1000));
        row.read("MaxRSS", Cells::bytes).ifPresent(bytes -> readings.put(Meter.PEAK_MEMORY, bytes));
        return nodes.isEmpty()
                ? Usage.UNKNOWN
                : Usage.on(
                        row.read("MaxRSSNode", text -> HostList.parse(text).toString())
                                .orElse(nodes.getFirst()),
                        readings);
    }
}
