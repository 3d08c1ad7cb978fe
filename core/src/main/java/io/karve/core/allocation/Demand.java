package io.karve.core.allocation;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Size;
import io.karve.core.job.Why;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A shape within its partition: Slurm's meaning of the options, worked out into nodes and an amount of each. */
public final class Demand {
    private final Shape shape;
    private final Pool pool;
    private final TimeLimit timeLimit;
    private final long span;
    private final int minNodes;
    private final int maxNodes;
    private final Set<String> listed;
    private final Set<String> excluded;
    private @Nullable Size leastSize;
    private @Nullable Room leastRoom;
    Optional<Why> standing = Optional.empty();
    long standingAt = -1;

    Demand(Shape shape, Pool pool, Duration killGrace) {
        this.shape = shape;
        this.pool = pool;
        PartitionConfig partition = pool.config();
        timeLimit = shape.timeLimit().orElse(Objects.requireNonNullElse(partition.defaultTime(), partition.maxTime()));
        span = Horizon.span(timeLimit, killGrace);
        listed = new LinkedHashSet<>(shape.nodeList().names());
        excluded = Set.copyOf(shape.exclude().names());
        NodeRange range =
                shape.nodes().orElseGet(() -> impliedRange(shape, Math.max(listed.size(), partition.minNodes())));
        int tasks = shape.tasks().orElse(Integer.MAX_VALUE);
        int most = Math.min(range.max(), tasks);
        int named = listed.size() <= most ? listed.size() : 0;
        int least = Math.max(Math.min(range.min(), tasks), Math.min(most, Math.max(named, partition.minNodes())));
        minNodes = least;
        maxNodes = Math.max(least, Math.min(most, Objects.requireNonNullElse(partition.maxNodes(), most)));
    }

    private static NodeRange impliedRange(Shape shape, int atLeast) {
        int least = Math.max(1, atLeast);
        int tasks = shape.tasks().orElse(1);
        if (shape.tasksPerNode().isEmpty()) {
            return new NodeRange(least, Math.max(least, tasks));
        }
        int nodes = Math.max(least, Math.ceilDiv(tasks, shape.tasksPerNode().get()));
        return new NodeRange(nodes, nodes);
    }

    public Shape shape() {
        return shape;
    }

    public Pool pool() {
        return pool;
    }

    public PartitionConfig partition() {
        return pool.config();
    }

    public TimeLimit timeLimit() {
        return timeLimit;
    }

    /** How long it may keep its shares, in a plan's time. */
    public long span() {
        return span;
    }

    public int minNodes() {
        return minNodes;
    }

    public int maxNodes() {
        return maxNodes;
    }

    /** The tasks that it needs on the fewest nodes. */
    public long leastTasks() {
        return shape.tasks().map(Long::valueOf).orElse((long) minNodes * mostTasksPerNode());
    }

    /** With a total of tasks, the count for each node is only a maximum. */
    int leastTasksPerNode() {
        return shape.tasks().isPresent() ? 1 : mostTasksPerNode();
    }

    int mostTasksPerNode() {
        return shape.tasksPerNode().or(shape::tasks).orElse(1);
    }

    /** Nodes that it must have. A list of more nodes than it can use is a choice instead. */
    Set<String> required() {
        return listed.size() <= maxNodes ? listed : Set.of();
    }

    public boolean accepts(Host host) {
        return (listed.size() < maxNodes || listed.contains(host.name()))
                && !excluded.contains(host.name())
                && shape.constraint().matches(host.config().features());
    }

    /** Whether the node, when idle, could be one of the job's. */
    public boolean suits(Host host) {
        return capacity(host, host.offered()) > 0;
    }

    /** As many nodes of each kind as it could use. When idle, these can do all for it that the whole partition can. */
    List<Host> sample(Predicate<Host> usable) {
        if (!listed.isEmpty()) {
            return pool.hosts().stream().filter(usable).toList();
        }
        var sample = new ArrayList<Host>();
        for (List<Host> kind : pool.kinds()) {
            kind.stream()
                    .filter(host -> !excluded.contains(host.name()) && usable.test(host))
                    .limit(maxNodes)
                    .forEach(sample::add);
        }
        return sample;
    }

    /** The fewest cores and the least memory that it would take of any node. */
    public Room leastRoom() {
        if (leastRoom == null) {
            int tasks = leastTasksPerNode();
            leastRoom = sample(_ -> true).stream()
                    .filter(this::suits)
                    .map(host -> new Room((int) cores(host, tasks), megabytes(host, tasks), 0))
                    .reduce(Room.ALL, Room::meet);
        }
        return leastRoom;
    }

    /** What these tasks take of a room that has the capacity for them. */
    public Claim claim(Host host, Room room, int tasks) {
        int cores = (int) cores(host, tasks);
        long gpus = shape.exclusive()
                ? host.offered().gpus()
                : Locality.gpus(host, gpusOn(host) & room.gpus(), shape.gpus().count(), cores);
        return new Claim(host, tasks, new Room(cores, megabytes(host, tasks), gpus));
    }

    /** The node's GPUs that would do. */
    public long gpusOn(Host host) {
        List<Hardware.Gpu> gpus = host.config().hardware().gpus();
        return shape.gpus().model().isEmpty()
                ? host.offered().gpus()
                : Room.bits(IntStream.range(0, gpus.size())
                        .filter(gpu -> shape.gpus().matches(gpus.get(gpu).model())));
    }

    public int cpusPerCore(Host host) {
        return partition().countsThreads() && !shape.wholeCores() ? host.threadsPerCore() : 1;
    }

    /** How many tasks the node could take in this room; 0 if it cannot be one of the job's nodes. */
    public int capacity(Host host, Room room) {
        int low = leastTasksPerNode();
        if (!fits(host, low, room)
                || !accepts(host)
                || Long.bitCount(gpusOn(host) & room.gpus()) < shape.gpus().count()) {
            return 0;
        }
        int high = Math.min(mostTasksPerNode(), room.cores() * cpusPerCore(host));
        while (low < high) {
            int middle = (low + high + 1) / 2;
            if (fits(host, middle, room)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private boolean fits(Host host, int tasks, Room room) {
        return cores(host, tasks) <= room.cores()
                && cpusAsked(host, tasks) <= mostCpus(host)
                && megabytes(host, tasks) <= Math.min(room.megabytes(), mostMegabytes(host));
    }

    long cpusAsked(Host host, int tasks) {
        return shape.exclusive() ? cores(host, tasks) * cpusPerCore(host) : (long) tasks * shape.cpusPerTask();
    }

    /** The most CPUs that one job can have on the node. */
    int mostCpus(Host host) {
        return Math.min(
                host.offered().cores() * cpusPerCore(host),
                Objects.requireNonNullElse(partition().maxCpusPerNode(), Integer.MAX_VALUE));
    }

    long mostMegabytes(Host host) {
        Memory limit = partition().maxMemoryPerNode();
        return Math.min(host.offered().megabytes(), limit == null ? Long.MAX_VALUE : limit.megabytes());
    }

    long cores(Host host, int tasks) {
        return Math.max(
                coresUsed(host, tasks), shape.exclusive() ? host.offered().cores() : 0);
    }

    private long coresUsed(Host host, int tasks) {
        return Math.ceilDiv((long) tasks * shape.cpusPerTask(), cpusPerCore(host));
    }

    /** Only for a count of tasks whose cores the node has. */
    long megabytes(Host host, int tasks) {
        long most = mostMegabytes(host);
        Memory perCpu = shape.memoryPerCpu().orElse(partition().defaultMemoryPerCpu());
        if (shape.memory().or(shape::memoryPerCpu).equals(Optional.of(Memory.NONE))) {
            return Math.max(1, most);
        }
        if (shape.memory().isPresent()) {
            return shape.memory().get().megabytes();
        }
        if (perCpu == null || perCpu.equals(Memory.NONE)) {
            return Math.max(
                    1,
                    Math.min(
                            most,
                            host.offered().megabytes()
                                    * cores(host, tasks)
                                    / host.offered().cores()));
        }
        long perCore = perCpu.megabytes() * cpusPerCore(host);
        // The cores that an exclusive job gets unasked bring memory only as far as there is some.
        return Math.max(perCore * coresUsed(host, tasks), Math.min(most, perCore * cores(host, tasks)));
    }

    /** The least that it could start with on idle nodes, or what it asks for if it could not. */
    public Size leastSize() {
        if (leastSize == null) {
            leastSize = Gang.narrowest(this)
                    .map(this::sizeOf)
                    .orElseGet(() -> new Size(
                            minNodes,
                            clamp(leastTasks()),
                            clamp((long) clamp(leastTasks()) * shape.cpusPerTask()),
                            new Memory(shape.memory().orElse(Memory.NONE).megabytes() * minNodes),
                            clamp((long) minNodes * shape.gpus().count())));
        }
        return leastSize;
    }

    private static int clamp(long count) {
        return Math.clamp(count, 0, Integer.MAX_VALUE);
    }

    public Size sizeOf(List<Claim> claims) {
        return new Size(
                claims.size(),
                claims.stream().mapToInt(Claim::tasks).sum(),
                claims.stream()
                        .mapToInt(claim -> claim.room().cores() * cpusPerCore(claim.host()))
                        .sum(),
                new Memory(claims.stream()
                        .mapToLong(claim -> claim.room().megabytes())
                        .sum()),
                claims.stream()
                        .mapToInt(claim -> Long.bitCount(claim.room().gpus()))
                        .sum());
    }
}
