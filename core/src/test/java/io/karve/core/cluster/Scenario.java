package io.karve.core.cluster;

import io.karve.core.array.ArrayStatus;
import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Outlook;
import io.karve.core.backfill.Scheduler;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Checkpoint;
import io.karve.core.job.Exit;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.Stake;
import io.karve.core.node.ToNode;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Outage;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster machine whose store answers at once, unless paused, and whose nodes say only what a test makes them. */
public final class Scenario {
    private final Map<String, NodeConfig> nodes = new TreeMap<>();
    private final Map<String, PartitionConfig> partitions = new TreeMap<>();
    private final Map<String, Upkeep> upkeeps = new HashMap<>();
    private final Map<JobId, Job> jobs = new TreeMap<>();
    private final Map<JobId, JobStatus> statuses = new HashMap<>();
    private final Map<JobId, ArrayStatus> arrays = new HashMap<>();
    private final Map<String, Map<Attempt, Holding>> holdings = new HashMap<>();
    private final Map<Attempt, Stake> stakes = new HashMap<>();
    private final List<Event> configuration = new ArrayList<>();
    private final Set<String> silent = new HashSet<>();
    private final Set<JobId> paused = new HashSet<>();
    private final List<Effect> withheld = new ArrayList<>();
    private final List<Effect> effects = new ArrayList<>();
    private ClusterMachine machine = new ClusterMachine(1);
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private long counter;
    private long lastId;

    /** With a default partition main over all the nodes. */
    public Scenario(Sites.NodeBuilder... given) {
        feed(new Event.Loaded(), new Event.UseRecalled(List.of()));
        Stream.of(given).forEach(this::put);
        put(Sites.partition("main", String.join(",", nodes.keySet())));
    }

    /** Nodes n1 to nN, of 8 cores and 2 GPUs. */
    public static Scenario lab(int count) {
        return new Scenario(IntStream.rangeClosed(1, count)
                .mapToObj(i -> Sites.node("n" + i).gpus("v100", "v100"))
                .toArray(Sites.NodeBuilder[]::new));
    }

    /** For tests of what a given order leads to: jobs are taken as they came, and the first 8 hold reservations. */
    public Scenario firstCome() {
        configure(new Event.SettingsPut(Settings.DEFAULT
                .withPriority(PriorityConfig.DEFAULT.firstCome())
                .withPlan(Settings.DEFAULT.killGrace(), 8)));
        return this;
    }

    public ClusterMachine machine() {
        return machine;
    }

    public Instant now() {
        return now;
    }

    public Scenario put(Sites.NodeBuilder builder) {
        NodeConfig node = builder.build();
        nodes.put(node.name(), node);
        feed(new Event.NodePut(node, null));
        connect(node.name());
        return this;
    }

    public Scenario put(Sites.PartitionBuilder builder) {
        PartitionConfig partition = builder.build();
        partitions.put(partition.name(), partition);
        feed(new Event.PartitionPut(partition));
        return this;
    }

    /** An event that each restart repeats. */
    public void configure(Event event) {
        configuration.add(event);
        feed(event);
    }

    /** Takes a running job from the store behind the machine's back. Its nodes remember it. */
    public void deleteUnseen(JobId job) {
        JobStatus status = statuses.get(job);
        Start start = status.start();
        var attempt = new Attempt(job, status.attempt());
        stakes.put(
                attempt,
                new Stake(
                        attempt,
                        jobs.remove(job).owner().name(),
                        start.association(),
                        start.partition(),
                        Size.of(start.allocation()),
                        start.licenses(),
                        start.parts()));
    }

    public void removeNode(String node) {
        nodes.remove(node);
        feed(new Event.NodeRemoved(node));
    }

    public void connect(String node) {
        connect(node, "boot");
    }

    private void connect(String node, String boot) {
        silent.remove(node);
        feed(
                new Event.NodeSaid(
                        node,
                        new FromNode.AllHoldings(
                                boot,
                                List.copyOf(on(node).values()),
                                on(node).keySet().stream()
                                        .flatMap(attempt -> Stream.ofNullable(stakes.get(attempt)))
                                        .toList())),
                new Event.NodeHealth(node, null));
    }

    public void reboot(String node) {
        on(node).clear();
        connect(node, "later boot");
    }

    public void disconnect(String node) {
        silent.add(node);
        feed(new Event.NodeDisconnected(node));
    }

    /** A new machine reads the store, and only these nodes have found it so far. */
    public void restart(String... connected) {
        machine = new ClusterMachine(2);
        paused.clear();
        withheld.clear();
        silent.addAll(nodes.keySet());
        jobs.values().forEach(job -> feed(new Event.JobPut(job, statuses.get(job.id()), arrays.get(job.id()))));
        nodes.values().forEach(node -> feed(new Event.NodePut(node, upkeeps.get(node.name()))));
        partitions.values().forEach(partition -> feed(new Event.PartitionPut(partition)));
        configuration.forEach(this::feed);
        feed(new Event.Loaded());
        Stream.of(connected).forEach(this::connect);
    }

    public JobId submit(String fields) {
        return submit(Sites.ADA, fields);
    }

    public JobId submit(Owner owner, String fields) {
        return add(owner, fields, false);
    }

    public Optional<String> refusal(String fields) {
        return machine.refusal(new Job(new JobId(0), Sites.ADA, Sites.request(fields), now, false), List.of());
    }

    public JobId apply(String fields) {
        return add(Sites.ADA, fields, true);
    }

    public JobId apply(String resource, String fields) {
        var job = new Job(new JobId(++lastId), Sites.ADA, Sites.request(fields), now, true);
        jobs.put(job.id(), job);
        feed(new Event.JobPut(job, null), new Event.JobNamed(job.id(), resource));
        return job.id();
    }

    public Optional<String> update(JobId job, boolean admin, String field, String text) {
        return ask(new Event.ChangeJob(
                ++counter, job, Event.JobChange.UPDATE, Sites.ADA.uid(), admin, "key" + counter, Map.of(field, text)));
    }

    private JobId add(Owner owner, String fields, boolean applied) {
        var job = new Job(new JobId(++lastId), owner, Sites.request(fields), now, applied);
        jobs.put(job.id(), job);
        lastId += job.request().array().map(ArraySpec::idsNeeded).orElse(1) - 1;
        feed(new Event.JobPut(job, null));
        return job.id();
    }

    public Optional<String> command(JobId job, Event.JobChange change) {
        return ask(new Event.ChangeJob(++counter, job, change, Sites.ADA.uid(), false, "key" + counter));
    }

    public Optional<String> drain(String node) {
        return ask(new Event.ChangeNode(++counter, node, new Turn.Marked(new Outage(false, "fan", "root", now))));
    }

    public Optional<String> markDown(String node) {
        return ask(new Event.ChangeNode(++counter, node, new Turn.Marked(new Outage(true, "smoke", "root", now))));
    }

    public Optional<String> resume(String node) {
        return ask(new Event.ChangeNode(++counter, node, new Turn.Resumed()));
    }

    /** Returns the refusal, if there is one. */
    public Optional<String> ask(Event command) {
        int answers = all(Effect.Answer.class).size();
        feed(command);
        return Optional.ofNullable(all(Effect.Answer.class).get(answers).refusal());
    }

    public void pass(long seconds) {
        Instant until = now.plusSeconds(seconds);
        while (machine.nextWakeUp().filter(time -> !time.isAfter(until)).isPresent()) {
            now = machine.nextWakeUp().orElseThrow();
            feed();
        }
        now = until;
    }

    public void setClockBack(long seconds) {
        now = now.minusSeconds(seconds);
    }

    /** Keeps the next job's writes, or this one's, from landing. */
    public void pauseWritesOfNextJob() {
        paused.add(new JobId(lastId + 1));
    }

    public void pauseWrites(JobId job) {
        paused.add(job);
    }

    public void landWrites() {
        paused.clear();
        List<Effect> late = List.copyOf(withheld);
        withheld.clear();
        carryOut(late);
    }

    /** The script exits, and the job's other nodes obey the order to stop. */
    public void finish(JobId job, int code) {
        List<String> gang = report(job).nodes();
        end(job, gang.getFirst(), End.Cause.EXITED, new Exit(code, 0));
        gang.stream().skip(1).forEach(node -> end(job, node, End.Cause.STOPPED, null));
    }

    public void failProlog(JobId job) {
        Share share = shares(job).getFirst();
        var fault = new End(End.Cause.NODE_FAULT, null, "the prolog failed", null, now(), List.of());
        var attempt = new Attempt(job, report(job).status().attempt());
        feed(note(share.node(), new Holding(attempt, share, Holding.Stage.ENDED, fault))
                .toArray(Event[]::new));
    }

    public void stopped(JobId job) {
        report(job).nodes().forEach(node -> end(job, node, End.Cause.STOPPED, null));
    }

    public void end(JobId job, String node, End.Cause cause, Exit exit, End.StepEnd... steps) {
        Holding held = on(node).values().stream()
                .filter(holding -> holding.attempt().job().equals(job))
                .toList()
                .getLast();
        var end = new End(
                cause,
                exit,
                "as the test says",
                held.stage() == Holding.Stage.RUNNING ? now : null,
                now,
                List.of(steps));
        feed(note(node, new Holding(held.attempt(), held.share(), Holding.Stage.ENDED, end, null, held.checkpoint()))
                .toArray(Event[]::new));
    }

    /** The job's first node reports this, and stops the job if it is to leave. */
    public void checkpointed(JobId job, int answers, String failure, Checkpoint.Leave leave) {
        List<String> gang = report(job).nodes();
        Holding held =
                on(gang.getFirst()).get(new Attempt(job, report(job).status().attempt()));
        var outcome = new Checkpoint(answers, now, failure, leave);
        feed(note(gang.getFirst(), new Holding(held.attempt(), held.share(), held.stage(), null, null, outcome))
                .toArray(Event[]::new));
        if (leave != null) {
            gang.forEach(node ->
                    end(job, node, node.equals(gang.getFirst()) ? End.Cause.CHECKPOINTED : End.Cause.STOPPED, null));
        }
    }

    private Stream<Event> note(String node, Holding holding) {
        on(node).put(holding.attempt(), holding);
        return silent.contains(node)
                ? Stream.empty()
                : Stream.of(new Event.NodeSaid(node, new FromNode.OneHolding(holding)));
    }

    /** What the node has. */
    public Map<Attempt, Holding> on(String node) {
        return holdings.computeIfAbsent(node, _ -> new LinkedHashMap<>());
    }

    public JobReport report(JobId job) {
        return machine.job(job, now).orElseThrow();
    }

    public Map<JobId, Estimate> estimates() {
        return machine.outlook(now).estimates();
    }

    public Optional<Estimate> forecast(String fields) {
        return Optional.ofNullable(machine.forecast(Sites.ADA, Sites.request(fields), now)
                .estimates()
                .get(Scheduler.IMAGINED));
    }

    public List<String> explain(JobId job) {
        return machine.explain(
                        job, machine.outlookOf(job, now).map(Outlook::estimates).orElse(Map.of()), now)
                .orElseThrow();
    }

    /** As squeue would put it: "R", or "PD Resources". */
    public String state(JobId job) {
        JobStatus status = report(job).status();
        return status.phase().code()
                + (status.why().reason() == Reason.NONE
                        ? ""
                        : " " + status.why().reason().word());
    }

    public List<Share> shares(JobId job) {
        return report(job).status().start().allocation().shares();
    }

    public <T extends Effect> List<T> all(Class<T> kind) {
        return effects.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Every order so far for a job, as "HOLD n1". */
    public List<String> orders(JobId job) {
        return all(Effect.Send.class).stream()
                .flatMap(send -> ordersIn(send.message()).stream())
                .filter(order -> order.attempt().job().equals(job))
                .map(order -> order.want() + " " + order.share().node())
                .toList();
    }

    public List<Phase> records(JobId job) {
        return all(Effect.StoreRecord.class).stream()
                .map(Effect.StoreRecord::report)
                .filter(report -> report.job().id().equals(job))
                .map(report -> report.status().phase())
                .toList();
    }

    static List<Order> ordersIn(ToNode message) {
        return switch (message) {
            case ToNode.AllOrders all -> all.orders();
            case ToNode.OneOrder one -> List.of(one.order());
            case ToNode.Forget _ -> List.of();
        };
    }

    public void feed(Event... events) {
        List<Effect> decided = machine.on(List.of(events), now);
        effects.addAll(decided);
        carryOut(decided);
    }

    private void carryOut(List<Effect> decided) {
        var replies = new ArrayList<Event>();
        for (Effect effect : decided) {
            switch (effect) {
                case Effect.WriteJob write when paused.contains(write.job()) -> withheld.add(write);
                case Effect.WriteJob write -> {
                    statuses.put(write.job(), write.status());
                    replies.add(new Event.JobWritten(write.job()));
                }
                case Effect.WriteArray write when paused.contains(write.job()) -> withheld.add(write);
                case Effect.WriteArray write -> {
                    statuses.put(write.job(), write.status());
                    arrays.put(write.job(), write.tasks());
                    replies.add(new Event.JobWritten(write.job()));
                }
                case Effect.ShowReason show -> statuses.put(show.job(), show.status());
                case Effect.WriteNode write -> {
                    upkeeps.put(write.node(), write.upkeep());
                    replies.add(new Event.NodeWritten(write.node()));
                }
                case Effect.StoreRecord record ->
                    replies.add(new Event.RecordStored(record.report().job().id()));
                case Effect.Send(String node, ToNode.Forget forget) -> on(node).remove(forget.attempt());
                case Effect.Send send ->
                    ordersIn(send.message())
                            .forEach(order -> obey(send.node(), order).forEach(replies::add));
                case Effect.Answer _, Effect.Ended _, Effect.RecallJob _, Effect.SendMail _ -> {}
            }
        }
        if (!replies.isEmpty()) {
            feed(replies.toArray(Event[]::new));
        }
    }

    private Stream<Event> obey(String node, Order order) {
        Holding held = on(node).get(order.attempt());
        Holding.Stage stage = order.want() == Order.Want.RUN ? Holding.Stage.RUNNING : Holding.Stage.HELD;
        boolean isNews =
                order.want() != Order.Want.STOP && (held == null || held.stage().compareTo(stage) < 0);
        return isNews ? note(node, new Holding(order.attempt(), order.share(), stage, null)) : Stream.empty();
    }
}
