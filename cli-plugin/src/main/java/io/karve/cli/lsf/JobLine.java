package io.karve.cli.lsf;

import io.karve.cli.command.Gateway;
import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Usage;
import io.karve.jobspec.request.Field;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job, or some elements of an array that stand alike, in LSF's terms. */
record JobLine(JobView job, Usage usage, Instant now, ZoneId zone) {
    static final Comparator<JobLine> STARTED_FIRST =
            Comparator.comparingInt(line -> line.job.phase().isFinal() ? 2 : line.job.phase() == Phase.PENDING ? 1 : 0);

    private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("MMM ppd HH:mm", Locale.US);
    private static final DateTimeFormatter LONG = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss", Locale.US);

    /** One at a time, since there may be a million. */
    Stream<JobLine> elements() {
        return ArrayViews.unfolded(job).map(element -> new JobLine(element, usage, now, zone));
    }

    String id() {
        return ArrayViews.arrayOf(job).toString();
    }

    /** In brackets, or nothing. */
    String index() {
        return ArrayViews.indicesOf(job).map(index -> "[" + index + "]").orElse("");
    }

    String name() {
        return job.name() + index();
    }

    String project() {
        return option(Field.ACCOUNT).orElse("default");
    }

    Optional<String> option(Field<?> field) {
        return Optional.ofNullable(job.options().get(field.name()));
    }

    String state() {
        return stateOf(job);
    }

    static String stateOf(JobView job) {
        return switch (job.phase()) {
            case PENDING -> job.reason().startsWith("JobHeld") ? "PSUSP" : "PEND";
            case RUNNING, COMPLETING -> job.reason().equals(Reason.NODE_UNREACHABLE.word()) ? "UNKWN" : "RUN";
            case SUSPENDED -> job.reason().equals(Reason.PREEMPTED.word()) ? "SSUSP" : "USUSP";
            case COMPLETED -> "DONE";
            default -> "EXIT";
        };
    }

    /** As in 4*n1. A view has only the total, so a job that may be spread unevenly shows the bare names. */
    List<String> hosts() {
        int hosts = job.nodes().size();
        int cpus = job.size().cpus();
        boolean even = hosts == 1
                || option(Field.TASKS_PER_NODE)
                        .filter(each ->
                                Long.parseLong(each) * hosts == job.size().tasks())
                        .isPresent();
        return job.nodes().stream()
                .map(host -> even && cpus > hosts ? cpus / hosts + "*" + host : host)
                .toList();
    }

    Optional<Integer> exitCode() {
        return Optional.ofNullable(job.exit()).map(Exit::shellStatus).filter(code -> code != 0);
    }

    /** Why it waits or is suspended. */
    Optional<String> obstacle() {
        boolean waits = job.phase() == Phase.PENDING || job.phase() == Phase.SUSPENDED;
        return Optional.of(
                        job.message().isEmpty() ? job.reason() : job.message().replaceFirst("\\.$", ""))
                .filter(_ -> waits);
    }

    long secondsWaited() {
        Instant started = job.times().started();
        return started == null ? secondsInAll() : seconds(started);
    }

    long secondsRun() {
        return Charge.secondsRun(job.times(), now);
    }

    long secondsInAll() {
        return seconds(Objects.requireNonNullElse(job.times().ended(), now));
    }

    private long seconds(Instant until) {
        return Math.max(0, until.getEpochSecond() - job.times().submitted().getEpochSecond());
    }

    Optional<Double> cpuSeconds() {
        return usage.cpuMicros().map(micros -> micros / 1e6);
    }

    Optional<Long> peakMegabytes() {
        return usage.total(Meter.PEAK_MEMORY).map(bytes -> Math.ceilDiv(bytes, 1L << 20));
    }

    String shortTime(@Nullable Instant time) {
        return time == null ? "" : SHORT.format(time.atZone(zone));
    }

    String longTime(Instant time) {
        return LONG.format(time.atZone(zone));
    }

    /** With what it has used so far, if it runs and its nodes answer. */
    JobLine measured(Gateway gateway) {
        if (job.phase() != Phase.RUNNING) {
            return this;
        }
        try {
            return new JobLine(job, gateway.usageSoFar(job.id()), now, zone);
        } catch (CallException _) {
            return this;
        }
    }
}
