package io.karve.operator.samples;

import io.karve.core.job.Attempt;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.jobspec.value.JobId;
import io.karve.operator.loop.Loop;
import io.karve.protocol.samples.JobFigures;
import io.karve.protocol.samples.NodeSample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The curves of the attempts that run, and of those that have ended until they are saved. */
final class JobCurves {
    private static final int POINTS = 128;
    private static final int CROWD = 20_000;
    private static final int POINTS_IN_A_CROWD = 32;
    /** While the database is down. */
    private static final int MOST_UNSAVED = 20_000;

    private static final Duration GIVEN_UP = Duration.ofHours(2);

    private final Loop loop;
    private final Instant began = Loop.now();
    private final Map<JobId, Gang> running = new ConcurrentHashMap<>();
    private final Map<String, Curve> ended = new ConcurrentHashMap<>();
    private final List<Consumer<JobSample>> listeners = new CopyOnWriteArrayList<>();

    JobCurves(Loop loop) {
        this.loop = loop;
    }

    void onSample(Consumer<JobSample> listener) {
        listeners.add(listener);
    }

    /** Only an attempt's first sample goes through the loop, which alone knows whose it is. */
    void hear(String node, NodeSample sample, Instant now) {
        var strangers = new ArrayList<JobFigures>();
        for (JobFigures job : sample.jobs()) {
            gangOf(job.attempt()).ifPresentOrElse(gang -> tell(gang, node, job, now), () -> strangers.add(job));
        }
        if (!strangers.isEmpty()) {
            loop.execute(() -> strangers.forEach(job -> gangOf(job.attempt())
                    .or(() -> admit(job.attempt(), sample.over(), now))
                    .ifPresent(gang -> tell(gang, node, job, now))));
        }
    }

    private Optional<Gang> gangOf(Attempt attempt) {
        return Optional.ofNullable(running.get(attempt.job())).filter(gang -> gang.attempt.equals(attempt));
    }

    private void tell(Gang gang, String node, JobFigures job, Instant now) {
        gang.hear(node, job, now).ifPresent(sample -> listeners.forEach(listener -> listener.accept(sample)));
    }

    private Optional<Gang> admit(Attempt attempt, Duration period, Instant now) {
        JobId id = attempt.job();
        JobStatus status = loop.machine().job(id, now).map(JobReport::status).orElse(null);
        Start start = status == null ? null : status.start();
        if (status == null
                || start == null
                || status.attempt() != attempt.number()
                || (status.phase() != Phase.RUNNING && status.phase() != Phase.SUSPENDED)) {
            return Optional.empty();
        }
        var curve = new Curve(
                Curve.subjectOf(id, status.restarts()),
                start.at(),
                Sanity.span(period),
                running.size() < CROWD ? POINTS : POINTS_IN_A_CROWD,
                now,
                start.at().isBefore(began)
                        || start.at().plus(period.multipliedBy(3)).isBefore(now));
        end(id);
        var gang = new Gang(attempt, start, curve, now);
        running.put(id, gang);
        return Optional.of(gang);
    }

    void end(JobId id) {
        Gang gang = running.get(id);
        if (gang != null) {
            if (ended.size() < MOST_UNSAVED) {
                ended.put(gang.curve.subject, gang.curve);
            }
            running.remove(id, gang);
        }
    }

    Optional<Curve> find(JobId id, String subject) {
        return Optional.ofNullable(running.get(id))
                .map(gang -> gang.curve)
                .filter(curve -> curve.subject.equals(subject))
                .or(() -> Optional.ofNullable(ended.get(subject)));
    }

    Optional<JobSample> latest(JobId id, Instant now) {
        return Optional.ofNullable(running.get(id)).flatMap(gang -> gang.latest(now));
    }

    List<JobId> sampled() {
        return List.copyOf(running.keySet());
    }

    Stream<Curve> running() {
        return running.values().stream().map(gang -> gang.curve);
    }

    Stream<Curve> ended() {
        return ended.values().stream();
    }

    /** Lets go of the ended that are saved, and takes those for ended that have long been silent. */
    void tidy(Instant now) {
        ended.values().removeIf(curve -> !curve.isUnsaved());
        running.values().stream()
                .filter(gang -> gang.lastHeard.plus(GIVEN_UP).isBefore(now))
                .forEach(gang -> end(gang.attempt.job()));
    }
}
