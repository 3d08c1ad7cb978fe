package io.karve.core.scale;

import io.karve.core.backfill.Estimate;
import io.karve.core.cluster.ClusterMachine;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Start;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A cluster machine with default settings, whose nodes are full and whose queue stays of one length. The store and the
 * nodes answer at once, and jobs end at times of their own.
 */
final class BusySite {
    private record Running(JobId job, Attempt attempt, List<Share> shares, Instant began, Instant ends) {}

    final ClusterMachine machine = new ClusterMachine(1);
    private final JobMix mix;
    private final int queueLength;
    private final List<JobId> submitted = new ArrayList<>();
    private final Set<JobId> waiting = new HashSet<>();
    private final PriorityQueue<Running> running = new PriorityQueue<>(Comparator.comparing(Running::ends));
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    /** With nodes of {@link JobMix}'s kind, which have yet to {@link #open}, and no job. */
    BusySite(int nodes, JobMix mix, int queueLength) {
        this.mix = mix;
        this.queueLength = queueLength;
        Hardware model = Sites.node("n")
                .cores(JobMix.CORES)
                .gpus(Collections.nCopies(JobMix.GPUS, "h100").toArray(String[]::new))
                .build()
                .hardware();
        var hardware = new Hardware(model.cores(), new Memory(JobMix.MEGABYTES), model.gpus());
        var events = new ArrayList<Event>(List.of(new Event.Loaded(), new Event.UseRecalled(List.of())));
        events.add(new Event.PartitionPut(
                Sites.partition("main", "n[1-" + nodes + "]").build()));
        for (int number = 1; number <= nodes; number++) {
            String name = "n" + number;
            events.add(new Event.NodePut(
                    new NodeConfig(name, hardware, List.of(), 0, Memory.NONE, null, List.of(), Memory.NONE), null));
            events.add(new Event.NodeSaid(name, new FromNode.AllHoldings("boot", List.of())));
        }
        feed(events);
    }

    void open(int first, int last) {
        feed(IntStream.rangeClosed(first, last)
                .mapToObj(number -> new Event.NodeHealth("n" + number, null))
                .toList());
    }

    /** After an hour of work, so that the nodes are as ragged as real ones and the easy jobs have left the queue. */
    static BusySite settled(int nodes, int queueLength) {
        var site = new BusySite(nodes, new JobMix(nodes, true), queueLength);
        site.refill();
        // Some at a time, since each start looks at every node that has room.
        for (int first = 1; first <= nodes; first += 500) {
            site.open(first, Math.min(nodes, first + 499));
        }
        for (int step = 0; step < 20; step++) {
            site.feed(site.submissions());
            site.now = site.now.plusSeconds(180);
            var ends = new ArrayList<Event>();
            while (site.running.element().ends().isBefore(site.now)) {
                ends.addAll(site.reports(site.running.remove()));
            }
            site.feed(ends);
        }
        site.refill();
        return site;
    }

    /** Fails unless every waiting job has a start. */
    Map<JobId, Estimate> planAll() {
        Map<JobId, Estimate> estimates = machine.outlook(now).estimates();
        if (estimates.size() != waiting.size()) {
            throw new IllegalStateException(estimates.size() + " estimates for " + waiting.size() + " jobs");
        }
        return estimates;
    }

    Event submission() {
        return submission(mix.owner(), mix.fields());
    }

    Event submission(Owner owner, String fields) {
        var job = new Job(new JobId(submitted.size() + 1L), owner, Sites.request(fields), now, false);
        machine.refusal(job, List.of()).ifPresent(why -> {
            throw new IllegalStateException(why);
        });
        submitted.add(job.id());
        waiting.add(job.id());
        return new Event.JobPut(job, null);
    }

    private List<Event> submissions() {
        return Stream.generate(this::submission)
                .limit(Math.max(0, queueLength - waiting.size()))
                .toList();
    }

    void refill() {
        feed(submissions());
    }

    /** Of any waiting job. */
    Event cancellation() {
        JobId job;
        do {
            job = submitted.get(mix.anyBelow(submitted.size()));
        } while (!waiting.remove(job));
        return new Event.ChangeJob(job.value(), job, Event.JobChange.CANCEL, 0L, true, "");
    }

    /** Moves the clock to the next end of a job, and returns what its nodes then say. */
    List<Event> nextEnd() {
        Running job = running.remove();
        now = job.ends();
        return reports(job);
    }

    private List<Event> reports(Running job) {
        var end = new End(End.Cause.EXITED, new Exit(0, 0), "", job.began(), job.ends(), List.of());
        return job.shares().stream()
                .map(share -> said(new Holding(job.attempt(), share, Holding.Stage.ENDED, end)))
                .toList();
    }

    private static Event said(Holding holding) {
        return new Event.NodeSaid(holding.share().node(), new FromNode.OneHolding(holding));
    }

    /** Returns when every answer to every effect has been taken in too. */
    void feed(List<? extends Event> events) {
        var answers = new ArrayList<Event>();
        for (Effect effect : machine.on(events, now)) {
            switch (effect) {
                case Effect.WriteJob write -> {
                    noteStart(write.job(), write.status());
                    answers.add(new Event.JobWritten(write.job()));
                }
                case Effect.StoreRecord record ->
                    answers.add(new Event.RecordStored(record.report().job().id()));
                case Effect.Ended ended ->
                    answers.add(new Event.JobDeleted(ended.report().job().id()));
                case Effect.Send(String _, ToNode.OneOrder(long _, Order order))
                when order.want() != Order.Want.STOP -> {
                    var stage = order.want() == Order.Want.RUN ? Holding.Stage.RUNNING : Holding.Stage.HELD;
                    answers.add(said(new Holding(order.attempt(), order.share(), stage, null)));
                }
                default -> {}
            }
        }
        if (!answers.isEmpty()) {
            feed(answers);
        }
    }

    private void noteStart(JobId job, JobStatus status) {
        Start start = status.start();
        if (start != null && waiting.remove(job)) {
            running.add(new Running(
                    job,
                    new Attempt(job, status.attempt()),
                    start.allocation().shares(),
                    now,
                    now.plus(mix.runTime(start.timeLimit()))));
        }
    }
}
