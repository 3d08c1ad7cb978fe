package io.karve.core.site;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Owner;
import io.karve.core.job.Preemption;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds nodes, partitions and requests for tests. */
public final class Sites {
    public static final Owner ADA = new Owner("ada", 1000, 1000, "ada");

    private Sites() {}

    /** From "tasks=4 memory=2G". */
    public static JobRequest request(String fields) {
        return JobRequest.fromMap(Stream.of(fields.split(" ", -1))
                .filter(field -> !field.isEmpty())
                .collect(Collectors.toMap(
                        field -> field.substring(0, field.indexOf('=')),
                        field -> field.substring(field.indexOf('=') + 1))));
    }

    public static NodeBuilder node(String name) {
        return new NodeBuilder(name);
    }

    public static PartitionBuilder partition(String name, String nodes) {
        return new PartitionBuilder(name, nodes);
    }

    /** By default 8 cores of one thread on 2 NUMA nodes, 1000 MB a core, and no GPU. */
    public static final class NodeBuilder {
        private final String name;
        private int cores = 8;
        private int threads = 1;
        private List<String> gpus = List.of();
        private List<String> features = List.of();
        private int reservedCores;
        private Memory reservedMemory = Memory.NONE;
        private Memory tmpDisk = Memory.NONE;
        private Outage outage;
        private IndexSet failed = IndexSet.EMPTY;
        private final List<Countable> countables = new ArrayList<>();

        private NodeBuilder(String name) {
            this.name = name;
        }

        public NodeBuilder cores(int count) {
            cores = count;
            return this;
        }

        public NodeBuilder threads(int count) {
            threads = count;
            return this;
        }

        public NodeBuilder gpus(String... models) {
            gpus = List.of(models);
            return this;
        }

        public NodeBuilder gres(String resource, long count) {
            countables.add(new Countable(resource, count, List.of()));
            return this;
        }

        public NodeBuilder devices(String resource, String... files) {
            countables.add(new Countable(resource, files.length, List.of(files)));
            return this;
        }

        public NodeBuilder failed(int... positions) {
            failed = IndexSet.of(positions);
            return this;
        }

        public NodeBuilder features(String... names) {
            features = List.of(names);
            return this;
        }

        public NodeBuilder reserve(int count, long megabytes) {
            reservedCores = count;
            reservedMemory = new Memory(megabytes);
            return this;
        }

        public NodeBuilder tmpDisk(long megabytes) {
            tmpDisk = new Memory(megabytes);
            return this;
        }

        public NodeBuilder outage(Outage given) {
            outage = given;
            return this;
        }

        public NodeConfig build() {
            var hardware = new Hardware(
                    IntStream.range(0, cores)
                            .mapToObj(core -> new Hardware.Core(
                                    2 * core / cores,
                                    2 * core / cores,
                                    IndexSet.of(IntStream.range(0, threads).map(thread -> thread * cores + core))))
                            .toList(),
                    new Memory(1000L * cores),
                    IntStream.range(0, gpus.size())
                            .mapToObj(gpu -> {
                                var card = new Hardware.Gpu(gpus.get(gpu), 2 * gpu / gpus.size(), "gpu" + gpu);
                                return failed.contains(gpu) ? card.failed("Xid 79", card.devices()) : card;
                            })
                            .toList());
            return new NodeConfig(name, hardware, features, reservedCores, reservedMemory, outage, countables, tmpDisk);
        }
    }

    /** The default partition if it is named main. */
    public static final class PartitionBuilder {
        private final String name;
        private final String nodes;
        private PartitionConfig.State state = PartitionConfig.State.UP;
        private TimeLimit defaultTime;
        private TimeLimit maxTime = TimeLimit.UNLIMITED;
        private Memory memoryPerCpu;
        private int minNodes = 1;
        private Integer maxNodes;
        private Integer maxCpus;
        private Memory maxMemory;
        private int priority;
        private boolean threads;
        private PartitionTerms terms = PartitionTerms.OPEN;
        private Preemptible preemption;

        private PartitionBuilder(String name, String nodes) {
            this.name = name;
            this.nodes = nodes;
        }

        public PartitionBuilder state(PartitionConfig.State given) {
            state = given;
            return this;
        }

        public PartitionBuilder times(String byDefault, String most) {
            defaultTime = TimeLimit.parse(byDefault);
            maxTime = TimeLimit.parse(most);
            return this;
        }

        public PartitionBuilder memoryPerCpu(long megabytes) {
            memoryPerCpu = new Memory(megabytes);
            return this;
        }

        public PartitionBuilder nodesPerJob(int least, int most) {
            minNodes = least;
            maxNodes = most;
            return this;
        }

        public PartitionBuilder mostPerNode(int cpus, long megabytes) {
            maxCpus = cpus;
            maxMemory = new Memory(megabytes);
            return this;
        }

        public PartitionBuilder priority(int points) {
            priority = points;
            return this;
        }

        public PartitionBuilder preemptible(Preemption.Mode mode, int graceSeconds) {
            preemption = new Preemptible(mode, Duration.ofSeconds(graceSeconds));
            return this;
        }

        public PartitionBuilder mostRunning(long jobs) {
            terms = new PartitionTerms(
                    Set.of(),
                    Set.of(),
                    Set.of(),
                    new Limits(Map.of(Measure.RUNNING_JOBS, jobs), Map.of(), Map.of(), Map.of()));
            return this;
        }

        public PartitionBuilder countingThreads() {
            threads = true;
            return this;
        }

        public PartitionBuilder terms(PartitionTerms given) {
            terms = given;
            return this;
        }

        public PartitionConfig build() {
            return new PartitionConfig(
                    name,
                    name.equals("main"),
                    state,
                    HostList.parse(nodes).names(),
                    defaultTime,
                    maxTime,
                    memoryPerCpu,
                    minNodes,
                    maxNodes,
                    maxCpus,
                    maxMemory,
                    priority,
                    threads,
                    Billing.BY_CPU,
                    terms,
                    preemption);
        }
    }
}
