package io.karve.cli.site;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.core.hardware.Hardware;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.BriefJobs;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.gateway.NodeLoad;
import io.karve.protocol.gateway.QueuePage;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.overview.NodeMap;
import io.karve.protocol.step.RunningStep;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A gateway to a made-up cluster. Its jobs and nodes were also set up in Slurm 22.05, whose output the tests expect.
 */
public final class Site implements Gateway {
    public static final Instant START = Instant.parse("2027-01-02T09:23:53Z");
    public static final Instant NOW = START.plusSeconds(5);
    public static final InstantSource CLOCK = InstantSource.fixed(NOW);
    public static final Owner ROOT = new Owner("root", 0, 0, "root");
    public static final Owner ADA = new Owner("ada", 1000, 100, "users");

    public final List<GatewayCall<?>> calls = new ArrayList<>();
    /** Replies, or exceptions, that are given before any that the site would work out. */
    public final Deque<Object> replies = new ArrayDeque<>();

    /** The reply to every call of a kind, or a Runnable that throws or hangs. */
    public final Map<Class<?>, Object> standing = new HashMap<>();

    public String name = "lab";
    public String instance = UUID.randomUUID().toString();
    public boolean isLocal;
    public final Map<String, Gateway> contexts = new LinkedHashMap<>();

    public Dialect qsub = Dialect.PBS;
    public GatewayCall.Identity identity = new GatewayCall.Identity(ROOT, true);

    public final List<JobRecord> jobs = new ArrayList<>(List.of(
            new JobBuilder(1, "okjob")
                    .limit("10")
                    .on("n[1-2]", 2)
                    .ended(Phase.COMPLETED, Exit.SUCCESS)
                    .step("batch", "batch", 1, Phase.COMPLETED, Exit.SUCCESS)
                    .step("0", "hostname", 2, Phase.COMPLETED, Exit.SUCCESS)
                    .step("1", "bash", 1, Phase.FAILED, new Exit(3, 0))
                    .build(),
            new JobBuilder(3, "wrap")
                    .on("n1", 1)
                    .ended(Phase.FAILED, new Exit(0, 15))
                    .reason("NonZeroExitCode")
                    .build(),
            new JobBuilder(4, "tocancel")
                    .on("n1", 1)
                    .ended(Phase.CANCELLED, Exit.SUCCESS)
                    .step("batch", "batch", 1, Phase.CANCELLED, new Exit(0, 15))
                    .build(),
            new JobBuilder(6, "a-very-long-job-name")
                    .limit("90")
                    .on("n1", 2)
                    .gpus(1)
                    .option("cpusPerTask", "2")
                    .option("comment", "hi there")
                    .step("batch", "batch", 2, Phase.RUNNING, null)
                    .build(),
            new JobBuilder(7, "big")
                    .limit("2-3")
                    .on("n[2-3]", 16)
                    .option("exclusive", "true")
                    .build(),
            new JobBuilder(8, "wide").limit("5").needs(4, 4).reason("Resources").build(),
            new JobBuilder(9, "wide2")
                    .needs(3, 16)
                    .reason("Priority")
                    .option("memoryPerCpu", "1000M")
                    .estimate(START.plus(Duration.ofHours(51)), "n[2-4]")
                    .build(),
            new JobBuilder(10, "held")
                    .partition("short")
                    .limit("5")
                    .owner(ADA)
                    .reason("JobHeldUser")
                    .build()));

    public final List<PartitionConfig> partitions = new ArrayList<>(
            List.of(partition("main", "n[1-4]", "0", false), partition("short", "n[1-2]", "30", false)));

    public final List<ClusterView.Node> nodes = new ArrayList<>(List.of(
            node("n1", 8, 2, true, null),
            node("n2", 8, 8, true, null),
            node("n3", 8, 8, true, null),
            node("n4", 8, 0, true, new ClusterView.Outage(false, "bad disk in the second slot", "root", START))));

    public final List<NodeMap.Rack> racks = new ArrayList<>();

    public static PartitionConfig partition(String name, String nodes, String maxTime, boolean countsThreads) {
        return PartitionConfig.open(
                name, name.equals("main"), HostList.parse(nodes).names(), TimeLimit.parse(maxTime), countsThreads);
    }

    /** With two threads a core and two GPUs, of which a node in use has given one. */
    public static ClusterView.Node node(
            String name, int cores, int used, boolean responding, ClusterView.Outage outage) {
        return node(
                name,
                IntStream.range(0, cores)
                        .mapToObj(i -> IndexSet.of(i, i + cores))
                        .toList(),
                used,
                responding,
                outage);
    }

    /** The same, with these threads for each core. */
    public static ClusterView.Node node(
            String name, List<IndexSet> threads, int used, boolean responding, ClusterView.Outage outage) {
        int cores = threads.size();
        var memory = new Memory(4000L * cores);
        var hardware = new Hardware(
                threads.stream().map(own -> new Hardware.Core(0, 0, own)).toList(),
                memory,
                Collections.nCopies(2, new Hardware.Gpu("v100", 0, "/dev/null")));
        return new ClusterView.Node(
                name,
                "192.0.2.1",
                hardware,
                new ClusterView.Amount(cores, memory, IndexSet.of(0, 1), Resources.NONE),
                new ClusterView.Amount(
                        used, new Memory(750L * used), used > 0 ? IndexSet.of(0) : IndexSet.EMPTY, Resources.NONE),
                List.of(),
                responding,
                false,
                ClusterView.Reserved.NO,
                outage,
                ClusterView.Rebooting.NO,
                ClusterView.Powering.ON,
                responding ? new NodeLoad(100L * used, 110L * used, 90L * used, new Memory(30_000), null) : null,
                Memory.NONE);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <R> R call(GatewayCall<R> call) {
        calls.add(call);
        if (replies.peek() instanceof CallException e) {
            throw e;
        }
        if (standing.get(call.getClass()) instanceof Runnable fault) {
            fault.run();
        }
        return (R)
                (replies.isEmpty()
                        ? Objects.requireNonNullElseGet(standing.get(call.getClass()), () -> answer(call))
                        : replies.remove());
    }

    private GatewayCall.Jobs list(GatewayCall.ListJobs call) {
        var whole = new ArrayList<JobView>();
        var brief = new ArrayList<BriefJobs.Row>();
        jobs.stream().map(JobRecord::job).filter(call.filter().matcher()).forEach(job -> {
            if (call.brief()
                    && job.phase() == Phase.PENDING
                    && ArrayViews.indicesOf(job).isEmpty()) {
                brief.add(new BriefJobs.Row(
                        job.id(),
                        job.name(),
                        job.owner(),
                        job.partition(),
                        job.reason(),
                        job.priority(),
                        job.size().nodes(),
                        job.size().cpus(),
                        job.timeLimit(),
                        job.times().submitted()));
            } else {
                whole.add(job);
            }
        });
        return new GatewayCall.Jobs(NOW, whole, BriefJobs.of(brief));
    }

    private QueuePage page(GatewayCall.PageQueue call) {
        List<JobView> live = jobs.stream()
                .map(JobRecord::job)
                .filter(call.filter().matcher().and(job -> call.phases().contains(job.phase())))
                .toList();
        return new QueuePage(
                NOW,
                live.size(),
                live.stream().skip(call.skip()).limit(call.most()).toList(),
                live.stream().collect(Collectors.groupingBy(JobView::phase, Collectors.counting())),
                Map.of());
    }

    private JobRecord recordOf(JobId id) {
        return jobs.stream()
                .filter(record -> record.job().id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private Stream<RunningStep> stepsOf(JobId id) {
        return recordOf(id).steps().stream()
                .filter(step -> step.ended() == null && !step.id().equals("batch"))
                .map(step -> new RunningStep(
                        new StepId(new Attempt(id, 0), Integer.parseInt(step.id())),
                        step.name(),
                        step.nodes(),
                        step.tasks(),
                        step.cpus(),
                        step.started()));
    }

    private Object answer(GatewayCall<?> call) {
        return switch (call) {
            case GatewayCall.ListJobs list -> list(list);
            case GatewayCall.History history ->
                new GatewayCall.Records(
                        NOW,
                        jobs.stream()
                                .filter(record -> history.filter().matcher().test(record.job()))
                                .toList(),
                        null);
            case GatewayCall.DescribeCluster _ -> new ClusterView("lab", partitions, nodes, List.of());
            case GatewayCall.ReadConventions _ -> new GatewayCall.Conventions(qsub);
            case GatewayCall.Submit _ -> new GatewayCall.Submitted(new JobId(42), List.of());
            case GatewayCall.DescribeSettings _ ->
                new GatewayCall.SiteSettings(NOW, name, instance, Map.of("ClusterName", name));
            case GatewayCall.MapNodes _ -> new NodeMap(List.of("main", "short"), racks);
            case GatewayCall.PageQueue page -> page(page);
            case GatewayCall.AwaitJob _ -> jobs.getFirst().job();
            case GatewayCall.Explain explain ->
                new GatewayCall.Explanation(List.of(recordOf(explain.id()).job().message()));
            case GatewayCall.MeasureJob measure -> new GatewayCall.Records(NOW, List.of(recordOf(measure.id())), null);
            case GatewayCall.ListSteps list ->
                new GatewayCall.Steps(
                        list.jobs().stream().flatMap(this::stepsOf).toList(), List.of());
            case GatewayCall.ReadWaste _ -> new GatewayCall.Wasters(List.of());
            case GatewayCall.WhoAmI _ -> identity;
            case GatewayCall.ChangeJobs _ -> new GatewayCall.Changed(List.of());
            case GatewayCall.ChangeNodes _ -> new Call.Done();
            default -> throw new AssertionError("no reply was prepared for " + call);
        };
    }

    @Override
    public <R> R callPatiently(GatewayCall<R> call) {
        return call(call);
    }

    @Override
    public <R> R callStep(StepCall<R> call) {
        throw new AssertionError("unexpected " + call);
    }

    @Override
    public boolean isLocal() {
        return isLocal;
    }

    @Override
    public Map<String, Gateway> contexts(Caller caller) {
        return contexts;
    }
}
