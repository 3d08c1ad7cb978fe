package io.karve.core.replay;

import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.backfill.Scheduler;
import io.karve.core.hardware.Hardware;
import io.karve.core.job.Association;
import io.karve.core.job.Exit;
import io.karve.core.job.Hold;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Why;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.IntConsumer;

/**
 * Drives the scheduler as the cluster's machine does, on one node that has all the processors. Within a second, jobs end,
 * then jobs arrive, and then it decides once. It learns a job's run time only from the job's end.
 */
public final class Replay {
    /** The baseline of the literature: first come, one reservation, and limits with no grace. */
    public static final Settings EASY =
            Settings.DEFAULT.withPriority(PriorityConfig.DEFAULT.firstCome()).withPlan(Duration.ZERO, 1);

    private static final String NAME = "all";

    private record Running(long until, Job job, JobStatus status) {}

    private record Wish(int procs, TimeLimit limit, Association association) {}

    private final List<Logged> log;
    private final Site site = new Site();
    private final Scheduler scheduler = new Scheduler(site);
    private final Host host;
    private final Map<Wish, JobRequest> requests = new HashMap<>();
    private final Map<String, Owner> owners = new HashMap<>();
    private final PriorityQueue<Running> running =
            new PriorityQueue<>(Comparator.comparingLong(Running::until).thenComparing(run -> run.job.id()));
    private final long[] starts;
    private int arrived;
    private int started;

    private Replay(Trace trace, Settings settings) {
        log = trace.jobs();
        starts = new long[log.size()];
        site.put(settings);
        trace.accounts().forEach(site.accounts()::put);
        trace.qos().forEach(site.accounts()::put);
        var hardware = new Hardware(
                Collections.nCopies(trace.procs(), new Hardware.Core(0, 0, IndexSet.of(0))),
                new Memory(trace.procs()),
                List.of());
        host = site.put(new NodeConfig(NAME, hardware, List.of(), 0, Memory.NONE, null, List.of(), Memory.NONE));
        site.setService(host, Host.Service.OPEN, null);
        site.put(PartitionConfig.open(NAME, true, List.of(NAME), TimeLimit.UNLIMITED, false));
    }

    /** The listener is told how many jobs have started so far. */
    public static Outcome of(Trace trace, Settings settings, IntConsumer progress) {
        var replay = new Replay(trace, settings);
        while (replay.started < replay.starts.length) {
            replay.step(replay.nextSecond());
            progress.accept(replay.started);
        }
        return new Outcome(trace, replay.starts);
    }

    private long nextSecond() {
        long next = Math.min(
                arrived < log.size() ? log.get(arrived).submitted() : Long.MAX_VALUE,
                running.isEmpty() ? Long.MAX_VALUE : running.element().until);
        if (next == Long.MAX_VALUE) {
            throw new IllegalStateException((arrived - started) + " jobs wait for an idle machine");
        }
        return Math.min(next, scheduler.nextAlarm().map(Instant::getEpochSecond).orElse(next));
    }

    private void step(long second) {
        Instant now = Instant.ofEpochSecond(second);
        site.advance(now);
        while (!running.isEmpty() && running.element().until == second) {
            Running run = running.remove();
            site.charges().note(run.job, run.status.finished(Phase.COMPLETED, Why.NONE, now, Exit.SUCCESS));
            host.release(run.job.id());
        }
        for (; arrived < log.size() && log.get(arrived).submitted() == second; arrived++) {
            scheduler.add(jobAt(arrived));
        }
        scheduler.pass(now, (_, _) -> Optional.empty()).forEach((id, start) -> {
            int index = (int) id.value() - 1;
            var run = new Running(
                    second + log.get(index).ran(),
                    jobAt(index),
                    JobStatus.submitted(Hold.NONE).started(start));
            site.charges().note(run.job, run.status);
            running.add(run);
            starts[index] = second;
            started++;
        });
    }

    private Job jobAt(int index) {
        Logged job = log.get(index);
        return new Job(
                new JobId(index + 1L),
                owners.computeIfAbsent(job.user(), name -> new Owner(name, owners.size(), 0, "")),
                requests.computeIfAbsent(new Wish(job.procs(), job.limit(), job.association()), Replay::requestFor),
                Instant.ofEpochSecond(job.submitted()),
                false);
    }

    private static JobRequest requestFor(Wish wish) {
        var fields = new HashMap<>(Map.of(
                Field.TASKS.name(), Integer.toString(wish.procs),
                Field.TIME_LIMIT.name(), wish.limit.toString(),
                Field.ACCOUNT.name(), wish.association.account(),
                Field.QOS.name(), wish.association.qos()));
        fields.values().removeIf(String::isEmpty);
        return JobRequest.fromMap(fields);
    }
}
