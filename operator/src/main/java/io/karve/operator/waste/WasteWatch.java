package io.karve.operator.waste;

import io.karve.core.cluster.Event;
import io.karve.core.job.Flag;
import io.karve.core.job.JobReport;
import io.karve.core.job.Pauses;
import io.karve.core.job.Phase;
import io.karve.core.job.Size;
import io.karve.core.profiles.PastJob;
import io.karve.core.waste.IdleTerms;
import io.karve.core.waste.Waste;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.operator.samples.JobSample;
import io.karve.operator.samples.Samples;
import io.karve.operator.site.Partitions;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Anyone may ask for a job's flags, as anyone may see what it has used. No method is for the loop. */
public record WasteWatch(Loop loop, Samples samples, Partitions partitions, Ledger ledger) {
    /** A running job that has flags. */
    public record Flagged(JobReport job, List<Flag> flags) {}

    /** The loop alone knows of suspensions, so it has the last word. */
    public void hear(JobSample sample) {
        IdleTerms terms = partitions.idleTerms(sample.start().partition());
        if (terms.ends(sample.watch().idleFor(Pauses.NONE))) {
            loop.post(new Event.JobIdled(sample.attempt(), sample.watch(), terms));
        }
    }

    public GatewayCall.Wasters read(List<JobId> ids) {
        if (ids.size() > GatewayCall.ReadWaste.MOST) {
            throw new InvalidInputException("ask about at most " + GatewayCall.ReadWaste.MOST + " jobs at once");
        }
        List<Optional<JobReport>> reports = reportsOf(ids);
        return new GatewayCall.Wasters(IntStream.range(0, ids.size())
                .mapToObj(at -> new GatewayCall.Waster(
                        ids.get(at),
                        reports.get(at)
                                .filter(job -> !isOver(job.status().phase()))
                                .map(this::ofLive)
                                .orElseGet(() -> ofEnded(ids.get(at)))))
                .filter(waster -> !waster.flags().isEmpty())
                .toList());
    }

    /** Accounting shows a job's end while the job is still completing. */
    private static boolean isOver(Phase phase) {
        return phase.isFinal() || phase == Phase.COMPLETING;
    }

    /** A few at a time, so that the loop is never held for long. */
    public List<Flagged> running() {
        return samples.sampledJobs().stream()
                .gather(Gatherers.windowFixed(GatewayCall.ReadWaste.MOST))
                .flatMap(slice -> reportsOf(slice).stream())
                .flatMap(Optional::stream)
                .map(job -> new Flagged(job, ofLive(job)))
                .filter(flagged -> !flagged.flags().isEmpty())
                .toList();
    }

    private List<Optional<JobReport>> reportsOf(List<JobId> ids) {
        return loop.ask(() ->
                ids.stream().map(id -> loop.machine().job(id, Loop.now())).toList());
    }

    private List<Flag> ofLive(JobReport job) {
        return samples.latest(job.job().id())
                .filter(sample -> sample.attempt().number() == job.status().attempt())
                .map(sample -> Waste.ofRunning(job, sample.watch(), partitions.idleTerms(job.partition())))
                .orElse(List.of());
    }

    /** How a job ended is explained without its flags while the database is down. */
    private List<Flag> ofEnded(JobId id) {
        try {
            return ledger.isFailing()
                    ? List.of()
                    : ledger.archive().last(id).map(this::ofRecord).orElse(List.of());
        } catch (CallException _) {
            return List.of();
        }
    }

    private List<Flag> ofRecord(JobRecord record) {
        JobView job = record.job();
        Instant started = job.times().started();
        Instant ended = job.times().ended();
        if (started == null || ended == null || job.nodes().isEmpty() || ArrayViews.isWhole(job)) {
            return List.of();
        }
        JobView.Size size = job.size();
        var past = new PastJob(
                job.phase(),
                Math.max(
                        1,
                        Duration.between(started, ended)
                                .minus(job.times().suspended())
                                .toSeconds()),
                new Size(Math.max(1, size.nodes()), size.tasks(), size.cpus(), size.memory(), size.gpus()),
                job.timeLimit(),
                record.usage());
        return Waste.ofEnded(past, job.options().keySet(), partitions.idleTerms(job.partition()));
    }
}
