package io.karve.node.keeper.jobs;

import io.karve.core.job.Attempt;
import io.karve.core.job.Meter;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.node.keeper.cgroup.Group;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.node.keeper.steps.Steps;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.JobUse;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** All attempts that a keeper holds. */
public final class Jobs {
    private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(15);

    private record Kept(Job job, CompletableFuture<?> ended) {}

    private final Host host;
    private final Reports reports;
    private final Janitor janitor = new Janitor();
    private final Map<Attempt, Kept> attempts = new HashMap<>();
    private final Map<Attempt, HeadStart> foretold = new ConcurrentHashMap<>();
    private boolean shuttingDown;

    /** Takes over what earlier keepers left in the journals. */
    public Jobs(Host host) throws IOException {
        this.host = host;
        reports = new Reports(host.cgroups().unenforced());
        host.passes().prepare();
        for (Journal journal : Journal.allIn(host.journals())) {
            var history = new History(journal.read());
            Optional<Entry.Held> held = history.first(Entry.Held.class);
            if (held.isPresent()) {
                keep(held.get(), history, new HeadStart(host));
            } else {
                history.first(Entry.Foretold.class)
                        .ifPresent(foretold -> host.clearAway(host.remains(foretold.attempt()), foretold.attempt()));
                journal.delete();
            }
        }
    }

    public Host host() {
        return host;
    }

    public Reports reports() {
        return reports;
    }

    /** Never waits for an order to be carried out. */
    public synchronized void obey(ToKeeper order) {
        switch (order) {
            case ToKeeper.Hold hold -> {
                if (!shuttingDown && !attempts.containsKey(hold.launch().attempt())) {
                    HeadStart ahead =
                            Objects.requireNonNullElseGet(foretold.remove(hold.attempt()), () -> new HeadStart(host));
                    keep(new Entry.Held(hold, host.bootId(), ahead.since()), History.NONE, ahead);
                }
            }
            case ToKeeper.Foretell news -> foretell(news);
            case ToKeeper.Run run -> find(run.attempt()).ifPresent(job -> job.run.complete(run.batch()));
            case ToKeeper.Retime retime -> find(retime.attempt()).ifPresent(job -> job.timer.want(retime.timing()));
            case ToKeeper.Stop stop -> find(stop.attempt()).ifPresent(job -> job.stop.order(End.Cause.STOPPED));
            case ToKeeper.SampleGpus sample ->
                find(sample.attempt()).ifPresent(job -> job.gauges().sampleGpus(sample.loads()));
            case ToKeeper.SampleTraffic sample ->
                find(sample.attempt()).ifPresent(job -> job.gauges().sampleTraffic(sample.over(), sample.bytes()));
            case ToKeeper.Drop drop -> drop(drop.attempt());
        }
    }

    public List<JobUse> uses() {
        Map<Attempt, Kept> all;
        synchronized (this) {
            all = Map.copyOf(attempts);
        }
        var uses = new ArrayList<JobUse>();
        all.forEach((attempt, kept) -> kept.job()
                .premises
                .stepsSoFar()
                .flatMap(_ ->
                        kept.job().gauges().use(attempt, kept.job().premises.hasBegun()))
                .ifPresent(uses::add));
        return uses;
    }

    /** Waits until the attempt's hold has been carried out. */
    public Steps steps(Attempt attempt) {
        return find(attempt).flatMap(job -> job.premises.steps.join()).orElseThrow(() -> notHere(attempt));
    }

    public Object answer(HostCall.OfAttempt<?> call) throws InterruptedException {
        Job job = find(call.attempt()).orElseThrow(() -> notHere(call.attempt()));
        return switch (call) {
            case HostCall.AwaitGrant _ -> new HostCall.Grant(job.premises.vacancy.awaitGrant());
            case HostCall.EndAllocation end -> {
                job.premises.vacancy.release(end.exit());
                yield new Call.Done();
            }
            case HostCall.ConfirmStart _ -> {
                if (!job.premises.hasBegun()) {
                    throw notHere(call.attempt());
                }
                yield new Call.Done();
            }
            case HostCall.UsePort<?> use -> job.premises.tunnels.answer(use.call());
            case HostCall.FindSteps find ->
                new HostCall.FoundSteps(steps(find.attempt()).placements().running());
            case HostCall.ReadMeters read -> {
                Steps steps = steps(read.attempt());
                Map<Integer, Map<Meter, Long>> bySteps =
                        read.steps().stream().collect(Collectors.toMap(step -> step, steps::usedBy));
                Map<Meter, Long> script = job.gauges().of(Group.SCRIPT);
                yield new HostCall.Readings(new End.Used(job.gauges().ofJob(), script), bySteps);
            }
            case HostCall.FindSurvivors find -> new HostCall.Survivors(job.survivors.after(find.after()));
            case HostCall.FindLaunch find ->
                reports.launchOf(find.attempt()).orElseThrow(() -> notHere(find.attempt()));
            case HostCall.VisitStep visit -> steps(visit.attempt()).visit(visit);
        };
    }

    private static CallException notHere(Attempt attempt) {
        return new CallException(CallException.Kind.NOT_FOUND, "job " + attempt.job() + " is not running on this node");
    }

    public void signal(HostCall.SignalJob call) {
        var _ = steps(call.attempt());
        find(call.attempt()).ifPresent(job -> job.signals.send(call));
    }

    /** Whether there is no attempt, in which case none is taken from now on. */
    public synchronized boolean closeIfEmpty() {
        shuttingDown |= attempts.isEmpty();
        return attempts.isEmpty();
    }

    /** Kills every job, and returns when their ends are on disk and their cgroups gone. */
    public void shutDown() {
        List<Kept> all;
        synchronized (this) {
            shuttingDown = true;
            all = List.copyOf(attempts.values());
        }
        all.forEach(kept -> kept.job().stop.shutDown());
        foretold.values().forEach(HeadStart::giveUp);
        Instant deadline = Instant.now().plus(SHUTDOWN_PATIENCE);
        all.forEach(kept -> Waits.forAny(deadline, kept.ended()));
        all.forEach(kept -> Waits.forAny(deadline, kept.job().premises.tidied));
        Waits.forAny(deadline.plus(SHUTDOWN_PATIENCE), janitor.later(() -> {}));
    }

    private void foretell(ToKeeper.Foretell news) {
        Attempt attempt = news.attempt();
        if (!shuttingDown
                && !attempts.containsKey(attempt)
                && !foretold.containsKey(attempt)
                && !news.hold().launch().hasImage()) {
            var ahead = new HeadStart(host);
            foretold.put(attempt, ahead);
            var _ = ahead.begin(news).thenRun(() -> foretold.remove(attempt, ahead));
        }
    }

    private synchronized void keep(Entry.Held held, History history, HeadStart ahead) {
        Launch launch = held.order().launch();
        var job = new Job(
                host, reports, new Booking(held, Journal.of(host.journals(), launch.attempt()), history), ahead);
        attempts.put(launch.attempt(), new Kept(job, Waits.inBackground(() -> {
            Optional<Holding> end = job.live();
            // Queued first, so that it comes before the drop that answers the report.
            var _ = janitor.later(job::cleanUp);
            end.ifPresent(holding -> reports.announce(launch, holding));
            return end;
        })));
    }

    private void drop(Attempt attempt) {
        if (reports.forget(attempt)) {
            Kept kept = Objects.requireNonNull(attempts.remove(attempt));
            var _ = kept.ended().thenRun(() -> {
                kept.job().premises.steps.join().ifPresent(Steps::closeAll);
                var _ = kept.job().premises.tidied.thenRun(() -> {
                    var _ = janitor.later(Journal.of(host.journals(), attempt)::delete);
                });
            });
        }
    }

    private synchronized Optional<Job> find(Attempt attempt) {
        return Optional.ofNullable(attempts.get(attempt)).map(Kept::job);
    }
}
