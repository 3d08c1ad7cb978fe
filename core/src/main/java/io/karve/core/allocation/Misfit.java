package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.GpuRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.Resources;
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
    private final Division division;
    private final Sizing sizing;
    private final String inPartition;

    Misfit(Demand demand) {
        this.demand = demand;
        shape = demand.shape();
        division = demand.division();
        sizing = demand.sizing();
        partition = demand.partition();
        inPartition = " in partition " + partition.name();
    }

    String describe() {
        List<Host> hosts = demand.pool().hosts();
        Particulars particulars = shape.particulars();
        if (hosts.stream()
                .allMatch(host -> particulars.lackedBy(host, partition).isPresent())) {
            return "no node" + inPartition + " meets "
                    + listOf(hosts.stream().flatMap(host -> particulars.lackedBy(host, partition).stream()));
        }
        return ofCounts() + particulars.narrowing();
    }

    private String ofCounts() {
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
            return "--ntasks=" + demand.leastTasks() + " is more than "
                    + (shape.tasksPerNode().isPresent()
                            ? "--ntasks-per-node=" + demand.mostTasksPerNode()
                            : shape.gpus())
                    + " allows on " + Count.of(demand.maxNodes(), "node") + " (most: "
                    + demand.maxNodes() * demand.mostTasksPerNode() + ")";
        }
        String any = accepted.size() < demand.pool().hosts().size()
                ? "any allowed node" + inPartition
                : "any node" + inPartition;
        int units = (int) Math.min(
                division.mostPerNode(),
                Math.ceilDiv(
                        demand.leastUnits(),
                        Math.min(demand.maxNodes(), Math.max(accepted.size(), demand.minNodes()))));
        // With no count of nodes, too many tasks or GPUs are a matter of the total.
        boolean spreads = shape.nodes().isEmpty() && demand.maxNodes() > demand.minNodes();
        int perNode = spreads ? division.leastPerNode() : units;
        return tooBigForEach(accepted, division.part(perNode), any)
                .or(() -> accepted.stream()
                        .filter(host -> demand.required().contains(host.name()))
                        .flatMap(host -> tooBigForEach(List.of(host), leastPart(), "node " + host.name()).stream())
                        .findFirst())
                .orElseGet(() -> tooFew(accepted));
    }

    private String noneAccepted() {
        List<Host> hosts = demand.pool().hosts();
        if (hosts.stream()
                .anyMatch(host -> shape.particulars().lackedBy(host, partition).isEmpty()
                        && shape.constraint().matches(host.config().features()))) {
            return "--exclude=" + shape.exclude() + " leaves no node that would do" + inPartition;
        }
        return "no node" + inPartition + " meets --constraint=" + shape.constraint() + " (features there: "
                + listOf(hosts.stream().flatMap(host -> host.config().features().stream())) + ")";
    }

    private Division.Part leastPart() {
        return division.part(division.leastPerNode());
    }

    /** Each resource is measured against the nodes that have enough of those before it. */
    private Optional<String> tooBigForEach(List<Host> hosts, Division.Part part, String which) {
        List<Host> enough = hosts;
        String those = which;
        for (String name : shape.gres().counts().keySet()) {
            long asked = shape.gres().of(name);
            long most = most(enough, host -> host.offered().resources().of(name));
            if (most < asked) {
                return Optional.of("--gres=" + name + ":" + Resources.text(asked) + " is more than " + those
                        + " has (most: " + Resources.text(most)
                        + (most > 0
                                ? ""
                                : "; resources there: "
                                        + listOf(enough.stream()
                                                .flatMap(
                                                        host -> host.offered().resources().counts().keySet().stream())))
                        + ")");
            }
            enough = enough.stream()
                    .filter(host -> host.offered().resources().of(name) >= asked)
                    .toList();
            those = enough.size() < hosts.size() ? which + " with those resources" : which;
        }
        return tooMuchHardware(enough, part, those);
    }

    private Optional<String> tooMuchHardware(List<Host> hosts, Division.Part part, String which) {
        List<Host> withGpus =
                hosts.stream().filter(host -> gpusOn(host) >= part.gpus()).toList();
        if (withGpus.isEmpty()) {
            GpuRequest perNode = shape.gpus().perNode();
            return Optional.of((perNode.count() > 0
                            ? "--gres=gpu:" + perNode
                            : Count.of(part.gpus(), "GPU") + " on one node, from " + shape.gpus() + ",")
                    + " is more than " + which + " has (most: " + most(hosts, this::gpusOn)
                    + "; models: " + listOf(hosts.stream().flatMap(host -> host.gpuModels().stream())) + ")");
        }
        String those = withGpus.size() < hosts.size() ? which + " with those GPUs" : which;
        List<Host> withCpus = withGpus.stream()
                .filter(host -> sizing.cpusAsked(host, part) <= sizing.mostCpus(host))
                .toList();
        long cpus = sizing.cpusUsed(part);
        if (withCpus.isEmpty()) {
            return Optional.of(tooManyCpus(withGpus, cpus, those));
        }
        if (withCpus.stream().anyMatch(host -> sizing.megabytes(host, part) <= sizing.mostMegabytes(host))) {
            return Optional.empty();
        }
        return Optional.of(tooMuchMemory(
                withCpus,
                part,
                withCpus.size() < withGpus.size()
                        ? those + (withGpus.size() < hosts.size() ? " and " : " with ") + Count.of(cpus, "CPU")
                        : those));
    }

    private int gpusOn(Host host) {
        return Long.bitCount(demand.gpusOn(host));
    }

    private String tooManyCpus(List<Host> hosts, long cpus, String which) {
        long most = most(hosts, sizing::mostCpus);
        boolean fitsAsThreads = !partition.countsThreads()
                && partition.maxCpusPerNode() == null
                && cpus <= most(hosts, host -> (long) host.offered().cores() * host.threadsPerCore());
        return (cpus > most ? Count.of(cpus, "CPU") + " on one node" : "--exclusive")
                + " is more than " + which + " gives a job (most: " + Count.of(most, "CPU")
                + (fitsAsThreads ? "; a CPU there is a whole core, not a thread)" : ")");
    }

    private String tooMuchMemory(List<Host> hosts, Division.Part part, String which) {
        String source = shape.memoryPerCpu()
                .map(memory -> "--mem-per-cpu=" + memory)
                .or(() -> shape.gpus().memoryPerGpu().map(memory -> "--mem-per-gpu=" + memory))
                .orElse("the default memory per CPU");
        String asked = shape.memory()
                .map(memory -> "--mem=" + memory)
                .orElse(new Memory(sizing.megabytes(hosts.getFirst(), part)) + " on one node, from " + source + ",");
        return asked + " is more than " + which + " has for a job (most: "
                + new Memory(most(hosts, sizing::mostMegabytes)) + ")";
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
                .map(host -> demand.capacity(host, host.installed()))
                .filter(units -> units > 0)
                .sorted(Comparator.reverseOrder())
                .toList();
        if (capacities.size() < demand.minNodes()) {
            return nodes + " with " + Count.of(sizing.cpusUsed(leastPart()), "CPU") + " each" + furtherNeeds()
                    + ", and only " + capacities.size() + " of the " + all + inPartition + " would do";
        }
        long tasks = capacities.stream()
                .limit(demand.maxNodes())
                .mapToLong(Integer::longValue)
                .sum();
        if (tasks >= demand.leastUnits()) {
            return "--nodelist=" + shape.nodeList() + " has too little room for "
                    + Count.of(demand.leastTasks(), "task") + " on " + Count.of(demand.maxNodes(), "node");
        }
        if (division.sharesOutGpus()) {
            return Count.of(division.gpus(demand.minNodes()), "GPU")
                    + shape.tasks()
                            .map(count -> ", with " + Count.of(count, "task") + " in proportion,")
                            .orElse("")
                    + furtherNeeds() + " are more than fit on "
                    + Count.of(Math.min(capacities.size(), demand.maxNodes()), "node") + inPartition
                    + " (most: " + Count.of(division.gpus(demand.minNodes()) * tasks / demand.leastUnits(), "GPU")
                    + ")";
        }
        return Count.of(demand.leastTasks(), "task") + " of " + Count.of(shape.cpusPerTask(), "CPU") + furtherNeeds()
                + " are more than fit on " + Count.of(Math.min(capacities.size(), demand.maxNodes()), "node")
                + inPartition + " (most: " + tasks + ")";
    }

    private String filters() {
        return Stream.of(
                        shape.constraint().equals(Constraint.NONE) ? "" : "--constraint=" + shape.constraint(),
                        shape.exclude().isEmpty() ? "" : "--exclude=" + shape.exclude(),
                        demand.pool().hosts().stream()
                                .flatMap(host -> shape.particulars().lackedBy(host, partition).stream())
                                .findFirst()
                                .orElse(""))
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
                        memory.orElse(""),
                        shape.gpus().toString(),
                        shape.gres().isEmpty() ? "" : "--gres=" + shape.gres(),
                        filters())
                .filter(option -> !option.isEmpty())
                .collect(Collectors.joining(", "));
        return needs.isEmpty() ? "" : " (" + needs + ")";
    }

    private static long most(List<Host> hosts, ToLongFunction<Host> measure) {
        return hosts.stream().mapToLong(measure).max().orElse(0);
    }

    private static String listOf(Stream<String> words) {
        String list = words.filter(word -> !word.isEmpty()).distinct().sorted().collect(Collectors.joining(", "));
        return list.isEmpty() ? "none" : list;
    }
}
