package io.karve.core.allocation;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether a job could start on an idle cluster, and if not, which number is in the way. */
public final class Admission {
    private final Demand demand;
    private final Shape shape;
    private final PartitionConfig partition;
    private final String inPartition;

    private Admission(Demand demand) {
        this.demand = demand;
        shape = demand.shape();
        partition = demand.partition();
        inPartition = " in partition " + partition.name();
    }

    /** Present if the job's partition takes no new jobs. */
    public static Optional<Why> draining(Demand demand) {
        return demand.partition().state() == PartitionConfig.State.DRAIN
                ? Optional.of(new Why(
                        Reason.PARTITION_INACTIVE,
                        "partition " + demand.partition().name()
                                + " is draining and takes no new jobs; choose another with --partition"))
                : Optional.empty();
    }

    static Optional<Why> standing(Demand demand, Site site) {
        if (!demand.pool().exists()) {
            return Optional.of(noPartition(demand.partition().name(), site));
        }
        var admission = new Admission(demand);
        return admission
                .refusal()
                .map(why -> new Why(why.reason(), why.message() + admission.alternative(site)))
                .or(admission::outage);
    }

    private static Why noPartition(String name, Site site) {
        String names = site.partitions().stream().map(PartitionConfig::name).collect(Collectors.joining(", "));
        String problem =
                name.isEmpty() ? "no partition is named and none is the default" : "there is no partition " + name;
        return new Why(
                Reason.PARTITION_CONFIG,
                problem
                        + (names.isEmpty()
                                ? "; an admin must create one"
                                : "; choose with --partition from: " + names));
    }

    private String alternative(Site site) {
        return site.partitions().stream()
                .filter(other -> other.state() == PartitionConfig.State.UP
                        && new Admission(site.demand(shape.in(other.name())))
                                .refusal()
                                .isEmpty())
                .findFirst()
                .map(other -> "; partition " + other.name() + " would fit")
                .orElse("");
    }

    private Optional<Why> outage() {
        if (partition.state() == PartitionConfig.State.DOWN) {
            return Optional.of(new Why(
                    Reason.PARTITION_DOWN,
                    "Partition " + partition.name() + " is down. It starts no job until an admin sets it up."));
        }
        if (Gang.fits(
                demand,
                demand.pool().hosts(),
                host -> host.service() == Host.Service.OUT ? Room.NONE : host.offered())) {
            return Optional.empty();
        }
        return Optional.of(new Why(
                Reason.REQ_NODE_NOT_AVAIL,
                "Nodes that it needs are drained, down or not responding. See sinfo -R for which, and why."));
    }

    private Optional<Why> refusal() {
        TimeLimit limit = demand.timeLimit();
        TimeLimit most = partition.maxTime();
        if (!most.isUnlimited() && (limit.isUnlimited() || limit.seconds() > most.seconds())) {
            return Optional.of(new Why(
                    Reason.PARTITION_TIME_LIMIT,
                    "--time=" + limit.compact() + " is more than a job may have" + inPartition + " (most: "
                            + most.compact() + ")"));
        }
        if (partition.maxNodes() != null && demand.minNodes() > partition.maxNodes()) {
            return Optional.of(new Why(
                    Reason.PARTITION_NODE_LIMIT,
                    Count.of(demand.minNodes(), "node") + " is more than a job may have" + inPartition + " (most: "
                            + partition.maxNodes() + ")"));
        }
        if (demand.maxNodes() < partition.minNodes()) {
            return Optional.of(new Why(
                    Reason.PARTITION_NODE_LIMIT,
                    Count.of(demand.maxNodes(), "node") + " is fewer than a job must have" + inPartition + " (least: "
                            + partition.minNodes() + ")"));
        }
        if (demand.pool().hosts().isEmpty()) {
            return Optional.of(new Why(Reason.PARTITION_CONFIG, "there are no nodes" + inPartition + " yet"));
        }
        return Gang.fits(demand, demand.pool().hosts(), Host::offered)
                ? Optional.empty()
                : Optional.of(new Why(Reason.BAD_CONSTRAINTS, misfit()));
    }

    private String misfit() {
        List<Host> accepted =
                demand.pool().hosts().stream().filter(demand::accepts).toList();
        Set<String> names = accepted.stream().map(Host::name).collect(Collectors.toSet());
        List<String> unusable = shape.nodeList().names().stream()
                .filter(name -> !names.contains(name))
                .toList();
        if (!unusable.isEmpty()) {
            boolean members = Set.copyOf(partition.nodes()).containsAll(unusable);
            return "--nodelist names " + HostList.sorted(unusable)
                    + (members
                            ? ", which --exclude or --constraint rules out"
                            : ", but the nodes" + inPartition + " are " + new HostList(partition.nodes()));
        }
        if (accepted.isEmpty()) {
            return noneAccepted();
        }
        String any = accepted.size() < demand.pool().hosts().size()
                ? "any allowed node" + inPartition
                : "any node" + inPartition;
        int tasks = (int) Math.min(
                demand.mostTasksPerNode(),
                Math.ceilDiv(
                        demand.leastTasks(),
                        Math.min(demand.maxNodes(), Math.max(accepted.size(), demand.minNodes()))));
        // With no count of nodes, too many tasks are a matter of the total.
        int perNode = shape.nodes().isEmpty() && shape.tasksPerNode().isEmpty() ? 1 : tasks;
        return tooBigForEach(accepted, perNode, any)
                .or(() -> accepted.stream()
                        .filter(host -> demand.required().contains(host.name()))
                        .flatMap(host ->
                                tooBigForEach(List.of(host), demand.leastTasksPerNode(), "node " + host.name())
                                        .stream())
                        .findFirst())
                .orElseGet(() -> tooFew(accepted));
    }

    private String noneAccepted() {
        List<Host> hosts = demand.pool().hosts();
        if (hosts.stream()
                .anyMatch(host -> shape.constraint().matches(host.config().features()))) {
            return "--exclude=" + shape.exclude() + " leaves no node that would do" + inPartition;
        }
        return "no node" + inPartition + " meets --constraint=" + shape.constraint() + " (features there: "
                + listOf(hosts.stream().flatMap(host -> host.config().features().stream())) + ")";
    }

    private Optional<String> tooBigForEach(List<Host> hosts, int tasks, String which) {
        long gpus = most(hosts, host -> Long.bitCount(demand.gpusOn(host)));
        if (gpus < shape.gpus().count()) {
            String models = listOf(hosts.stream()
                    .flatMap(host -> host.config().hardware().gpus().stream())
                    .map(Hardware.Gpu::model));
            return Optional.of("--gres=gpu:" + shape.gpus() + " is more than " + which + " has (most: " + gpus
                    + "; models: " + models + ")");
        }
        List<Host> withCpus = hosts.stream()
                .filter(host -> demand.cpusAsked(host, tasks) <= demand.mostCpus(host))
                .toList();
        if (withCpus.isEmpty()) {
            long cpus = (long) tasks * shape.cpusPerTask();
            long mostCpus = most(hosts, demand::mostCpus);
            return Optional.of((cpus > mostCpus ? Count.of(cpus, "CPU") + " on one node" : "--exclusive")
                    + " is more than " + which + " gives a job (most: " + Count.of(mostCpus, "CPU") + ")");
        }
        if (withCpus.stream().allMatch(host -> demand.megabytes(host, tasks) > demand.mostMegabytes(host))) {
            var total = new Memory(demand.megabytes(withCpus.getFirst(), tasks));
            String asked = shape.memory()
                    .map(memory -> "--mem=" + memory)
                    .orElse(total + " on one node, from "
                            + shape.memoryPerCpu()
                                    .map(memory -> "--mem-per-cpu=" + memory)
                                    .orElse("the default memory per CPU")
                            + ",");
            return Optional.of(asked + " is more than " + which + " has for a job (most: "
                    + new Memory(most(withCpus, demand::mostMegabytes)) + ")");
        }
        return Optional.empty();
    }

    private String tooFew(List<Host> accepted) {
        List<Integer> capacities = accepted.stream()
                .map(host -> demand.capacity(host, host.offered()))
                .filter(tasks -> tasks > 0)
                .sorted(Comparator.reverseOrder())
                .toList();
        if (capacities.size() < demand.minNodes()) {
            return "it needs " + Count.of(demand.minNodes(), "node") + ", and " + capacities.size() + " of the "
                    + demand.pool().hosts().size() + inPartition + " would do";
        }
        long tasks = capacities.stream()
                .limit(demand.maxNodes())
                .mapToLong(Integer::longValue)
                .sum();
        if (tasks >= demand.leastTasks()) {
            return "--nodelist=" + shape.nodeList() + " has too little room for "
                    + Count.of(demand.leastTasks(), "task") + " on " + Count.of(demand.maxNodes(), "node");
        }
        return Count.of(demand.leastTasks(), "task") + " of " + Count.of(shape.cpusPerTask(), "CPU")
                + " are more than fit on " + Count.of(Math.min(capacities.size(), demand.maxNodes()), "node")
                + inPartition + " (most: " + tasks + ")";
    }

    private static long most(List<Host> hosts, ToLongFunction<Host> measure) {
        return hosts.stream().mapToLong(measure).max().orElse(0);
    }

    private static String listOf(Stream<String> words) {
        String list = words.distinct().sorted().collect(Collectors.joining(", "));
        return list.isEmpty() ? "none" : list;
    }
}
