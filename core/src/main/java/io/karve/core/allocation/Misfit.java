package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.Memory;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names the number that keeps a job off its partition's hardware. */
final class Misfit {
    private final Demand demand;
    private final Shape shape;
    private final PartitionConfig partition;
    private final String inPartition;

    Misfit(Demand demand) {
        this.demand = demand;
        shape = demand.shape();
        partition = demand.partition();
        inPartition = " in partition " + partition.name();
    }

    String describe() {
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
        if (shape.tasks().isPresent() && (long) demand.maxNodes() * demand.mostTasksPerNode() < demand.leastTasks()) {
            return "--ntasks=" + demand.leastTasks() + " is more than --ntasks-per-node=" + demand.mostTasksPerNode()
                    + " allows on " + Count.of(demand.maxNodes(), "node") + " (most: "
                    + demand.maxNodes() * demand.mostTasksPerNode() + ")";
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

    /** Each of GPUs, CPUs and memory is measured against the nodes that have enough of those before it. */
    private Optional<String> tooBigForEach(List<Host> hosts, int tasks, String which) {
        List<Host> withGpus = hosts.stream()
                .filter(host -> gpusOn(host) >= shape.gpus().count())
                .toList();
        if (withGpus.isEmpty()) {
            return Optional.of(
                    "--gres=gpu:" + shape.gpus() + " is more than " + which + " has (most: " + most(hosts, this::gpusOn)
                            + "; models: " + listOf(hosts.stream().flatMap(host -> host.gpuModels().stream())) + ")");
        }
        String those = withGpus.size() < hosts.size() ? which + " with those GPUs" : which;
        List<Host> withCpus = withGpus.stream()
                .filter(host -> demand.cpusAsked(host, tasks) <= demand.mostCpus(host))
                .toList();
        if (withCpus.isEmpty()) {
            return Optional.of(tooManyCpus(withGpus, tasks, those));
        }
        if (withCpus.stream().anyMatch(host -> demand.megabytes(host, tasks) <= demand.mostMegabytes(host))) {
            return Optional.empty();
        }
        return Optional.of(tooMuchMemory(
                withCpus,
                tasks,
                withCpus.size() < withGpus.size()
                        ? those + (withGpus.size() < hosts.size() ? " and " : " with ") + Count.of(cpus(tasks), "CPU")
                        : those));
    }

    private int gpusOn(Host host) {
        return Long.bitCount(demand.gpusOn(host));
    }

    private long cpus(int tasks) {
        return (long) tasks * shape.cpusPerTask();
    }

    private String tooManyCpus(List<Host> hosts, int tasks, String which) {
        long most = most(hosts, demand::mostCpus);
        boolean fitsAsThreads = !partition.countsThreads()
                && partition.maxCpusPerNode() == null
                && cpus(tasks) <= most(hosts, host -> (long) host.offered().cores() * host.threadsPerCore());
        return (cpus(tasks) > most ? Count.of(cpus(tasks), "CPU") + " on one node" : "--exclusive")
                + " is more than " + which + " gives a job (most: " + Count.of(most, "CPU")
                + (fitsAsThreads ? "; a CPU there is a whole core, not a thread)" : ")");
    }

    private String tooMuchMemory(List<Host> hosts, int tasks, String which) {
        String source =
                shape.memoryPerCpu().map(memory -> "--mem-per-cpu=" + memory).orElse("the default memory per CPU");
        String asked = shape.memory()
                .map(memory -> "--mem=" + memory)
                .orElse(new Memory(demand.megabytes(hosts.getFirst(), tasks)) + " on one node, from " + source + ",");
        return asked + " is more than " + which + " has for a job (most: "
                + new Memory(most(hosts, demand::mostMegabytes)) + ")";
    }

    private String tooFew(List<Host> accepted) {
        int all = demand.pool().hosts().size();
        String nodes = "it needs " + Count.of(demand.minNodes(), "node");
        if (all < demand.minNodes()) {
            return nodes + ", and partition " + partition.name() + " has only " + all;
        }
        if (accepted.size() < demand.minNodes()) {
            return nodes + ", and " + filters() + " allows only " + accepted.size() + " of the " + all + inPartition;
        }
        List<Integer> capacities = accepted.stream()
                .map(host -> demand.capacity(host, host.offered()))
                .filter(tasks -> tasks > 0)
                .sorted(Comparator.reverseOrder())
                .toList();
        if (capacities.size() < demand.minNodes()) {
            return nodes + " with " + Count.of(cpus(demand.leastTasksPerNode()), "CPU") + " each" + furtherNeeds()
                    + ", and only " + capacities.size() + " of the " + all + inPartition + " would do";
        }
        long tasks = capacities.stream()
                .limit(demand.maxNodes())
                .mapToLong(Integer::longValue)
                .sum();
        if (tasks >= demand.leastTasks()) {
            return "--nodelist=" + shape.nodeList() + " has too little room for "
                    + Count.of(demand.leastTasks(), "task") + " on " + Count.of(demand.maxNodes(), "node");
        }
        return Count.of(demand.leastTasks(), "task") + " of " + Count.of(shape.cpusPerTask(), "CPU") + furtherNeeds()
                + " are more than fit on " + Count.of(Math.min(capacities.size(), demand.maxNodes()), "node")
                + inPartition + " (most: " + tasks + ")";
    }

    private String filters() {
        return Stream.of(
                        shape.constraint().equals(Constraint.NONE) ? "" : "--constraint=" + shape.constraint(),
                        shape.exclude().isEmpty() ? "" : "--exclude=" + shape.exclude())
                .filter(option -> !option.isEmpty())
                .collect(Collectors.joining(" with "));
    }

    /** What else may rule nodes out, as " (--mem=4G, --gres=gpu:1)". */
    private String furtherNeeds() {
        Optional<String> memory = shape.memory()
                .map(size -> "--mem=" + size)
                .or(() -> shape.memoryPerCpu().map(size -> "--mem-per-cpu=" + size))
                .or(() -> Optional.ofNullable(partition.defaultMemoryPerCpu()).map(size -> size + " a CPU by default"));
        String needs = Stream.of(
                        memory.orElse(""), shape.gpus().count() == 0 ? "" : "--gres=gpu:" + shape.gpus(), filters())
                .filter(option -> !option.isEmpty())
                .collect(Collectors.joining(", "));
        return needs.isEmpty() ? "" : " (" + needs + ")";
    }

    private static long most(List<Host> hosts, ToLongFunction<Host> measure) {
        return hosts.stream().mapToLong(measure).max().orElse(0);
    }

    private static String listOf(Stream<String> words) {
        String list = words.distinct().sorted().collect(Collectors.joining(", "));
        return list.isEmpty() ? "none" : list;
    }
}
