package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.core.job.Phase;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Lists the partitions as queues, with the slots that their jobs hold or want. */
public final class Bqueues extends LsfCommand {
    private record Queue(PartitionConfig partition, Map<String, Long> slots) {
        long count(String... states) {
            return Stream.of(states)
                    .mapToLong(state -> slots.getOrDefault(state, 0L))
                    .sum();
        }
    }

    private static final Flag LONG = Flag.of("-l", "also each queue's limits and hosts");
    private static final Flag HOST = Flag.of("-m=HOST", "only queues that have this host");
    private static final String USUAL =
            "queue_name: prio:- status: max:- jl/u:- jl/p:- jl/h:- njobs:- pend:- run:- susp:-";

    private static final List<Cell<Queue>> FIELDS = List.of(
            new Cell<>("queue_name qname", 15, queue -> queue.partition.name()),
            new Cell<>("prio priority", 4, queue -> queue.partition.priority()),
            new Cell<>("status stat", 14, queue -> switch (queue.partition.state()) {
                case UP -> "Open:Active";
                case DOWN -> "Open:Inact";
                case DRAIN -> "Closed:Active";
            }),
            new Cell<>("max", 4, _ -> ""),
            new Cell<>("jl/u jl_u jlu", 4, _ -> ""),
            new Cell<>("jl/p jl_p jlp", 4, _ -> ""),
            new Cell<>("jl/h jl_h jlh", 4, _ -> ""),
            new Cell<>("njobs", 5, queue -> queue.count("PEND", "PSUSP", "RUN", "UNKWN", "SSUSP", "USUSP")),
            new Cell<>("pend", 5, queue -> queue.count("PEND", "PSUSP")),
            new Cell<>("run", 5, queue -> queue.count("RUN", "UNKWN")),
            new Cell<>("susp", 5, queue -> queue.count("SSUSP", "USUSP")),
            new Cell<>("max_runlimit runlimit", 12, queue -> JobFields.minutes(queue.partition.maxTime())),
            new Cell<>("hosts", 50, queue -> String.join(" ", queue.partition.nodes())));

    public Bqueues() {
        super(
                "bqueues [OPTION...] [QUEUE...]",
                List.of(LONG, HOST, Flag.refused("-u, -r, -alloc", "sacctmgr and sshare show limits and shares")),
                Listing.FLAGS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        Listing<Queue> listing = Listing.of(line, USUAL, "-", FIELDS).uncutUnless(line.has(Listing.FORMAT));
        List<PartitionConfig> partitions =
                gateway.call(new GatewayCall.DescribeCluster()).partitions();
        Map<String, Map<String, Long>> slots = slots(gateway);
        List<Queue> queues = partitions.stream()
                .filter(partition ->
                        line.operands().isEmpty() || line.operands().contains(partition.name()))
                .filter(partition -> line.last(HOST)
                        .map(host -> host.equals("all") || partition.nodes().contains(host))
                        .orElse(true))
                .sorted(Comparator.comparingInt(PartitionConfig::priority).reversed())
                .map(partition -> new Queue(partition, slots.getOrDefault(partition.name(), Map.of())))
                .toList();
        if (line.has(LONG)) {
            queues.forEach(queue -> describe(queue, listing, caller.out()));
        } else {
            listing.print("bqueues", "QUEUES", queues, line, caller.out());
        }
        return refuseOthers(line, partitions.stream().map(PartitionConfig::name), "No such queue", caller);
    }

    /** By queue and state. */
    private static Map<String, Map<String, Long>> slots(Gateway gateway) {
        var live = JobFilter.ALL.inPhases(Phase.LIVE);
        var slots = new HashMap<String, Map<String, Long>>();
        for (JobView job :
                gateway.call(new GatewayCall.ListJobs(live, false, true)).all()) {
            long count = (long) job.size().cpus() * ArrayViews.countOf(job);
            for (String queue : job.partition().split(",", -1)) {
                slots.computeIfAbsent(queue, _ -> new HashMap<>()).merge(JobLine.stateOf(job), count, Long::sum);
            }
        }
        return slots;
    }

    private static void describe(Queue queue, Listing<Queue> listing, PrintStream out) {
        PartitionConfig partition = queue.partition;
        out.println(
                "\nQUEUE: " + partition.name() + (partition.isDefault() ? "\n  -- This is the default queue." : ""));
        out.println("\nPARAMETERS/STATISTICS");
        listing.header(out);
        listing.line(cell -> cell.of(queue), out);
        TimeLimit usual = Objects.requireNonNullElse(partition.defaultTime(), TimeLimit.UNLIMITED);
        limit("DEFAULT", usual, out);
        limit("MAXIMUM", partition.maxTime(), out);
        out.println("\nHOSTS:  " + new HostList(partition.nodes()));
    }

    private static void limit(String kind, TimeLimit limit, PrintStream out) {
        if (!limit.isUnlimited()) {
            out.println("\n" + kind + " LIMITS:\n RUNLIMIT\n " + JobFields.minutes(limit) + " min");
        }
    }
}
