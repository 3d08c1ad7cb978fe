package io.karve.core.allocation;

import io.karve.core.job.Size;
import io.karve.core.job.Why;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.Constraint;
import io.karve.jobspec.value.NodeRange;
import io.karve.jobspec.value.Resources;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A shape within its partition: Slurm's meaning of the options, worked out into nodes and an amount of each. Of a
 * heterogeneous job the sizes are those of the whole, and what it says of single nodes is true of the first part.
 */
public final class Demand {
    private final Shape shape;
    private final Pool pool;
    private final Division division;
    private final Sizing sizing;
    private final TimeLimit timeLimit;
    private final boolean wantsGpus;
    private final boolean takesAnyModel;
    private final boolean takesAnyNode;
    private final long span;
    private final Leeway leeway;
    private final int minNodes;
    private final int maxNodes;
    private final Set<String> listed;
    private final Set<String> excluded;
    private final int place;
    private @Nullable Ensemble ensemble;
    private @Nullable Size leastSize;
    private @Nullable Size floor;
    private @Nullable Need need;
    private @Nullable List<Host> candidates;
    Optional<Why> standing = Optional.empty();
    long standingAt = -1;

    /** All parts have one time limit: if none is asked for, the least of their defaults. */
    static Demand of(Shape shape, Function<String, Pool> pools, @Nullable Booking booking, Duration killGrace) {
        Pool pool = pools.apply(shape.partition());
        TimeLimit limit = shape.timeLimit()
                .orElseGet(() -> shape.further().stream()
                        .map(part -> defaultLimit(pools.apply(part.partition()).config(), booking))
                        .reduce(defaultLimit(pool.config(), booking), TimeLimit::atMost));
        var whole = new Demand(shape, pool, booking, killGrace, limit, 0);
        if (!shape.further().isEmpty()) {
            var parts = new ArrayList<Demand>();
            for (Shape part : shape.parts()) {
                parts.add(new Demand(part, pools.apply(part.partition()), booking, killGrace, limit, parts.size()));
            }
            whole.ensemble = new Ensemble(parts);
        }
        return whole;
    }

    private Demand(
            Shape shape, Pool pool, @Nullable Booking booking, Duration killGrace, TimeLimit timeLimit, int place) {
        this.place = place;
        this.shape = shape;
        this.pool = pool;
        PartitionConfig partition = pool.config();
        division = new Division(shape);
        wantsGpus = shape.gpus().isAsked();
        sizing = new Sizing(shape, division.mostTasksPerNode(), partition);
        this.timeLimit = timeLimit;
        span = Horizon.span(timeLimit, killGrace);
        leeway = new Leeway(booking, shape.timeLimit(), span, killGrace);
        List<String> names = shape.nodeList().names();
        listed = names.isEmpty() ? Set.of() : new LinkedHashSet<>(names);
        excluded = Set.copyOf(shape.exclude().names());
        takesAnyModel = shape.gpus().model().isEmpty();
        takesAnyNode = listed.isEmpty()
                && excluded.isEmpty()
                && booking == null
                && shape.constraint().equals(Constraint.NONE)
                && !shape.particulars().rulesOutNodes();
        NodeRange range = NodeCounts.of(shape, division, partition, listed.size());
        minNodes = range.min();
        maxNodes = range.max();
    }

    private static TimeLimit defaultLimit(PartitionConfig partition, @Nullable Booking booking) {
        TimeLimit usual = Objects.requireNonNullElse(partition.defaultTime(), partition.maxTime());
        if (booking == null) {
            return usual;
        }
        return usual.atMost(new TimeLimit(booking.schedule().length().toSeconds()));
    }

    public Shape shape() {
        return shape;
    }

    public boolean isHeterogeneous() {
        return ensemble != null;
    }

    /** Only of a heterogeneous job. */
    public Ensemble ensemble() {
        return Objects.requireNonNull(ensemble);
    }

    /** An ordinary job is its own one part. */
    public List<Demand> parts() {
        return ensemble == null ? List.of(this) : ensemble.parts();
    }

    /** The part that the claim is for. */
    public Demand partOf(Claim claim) {
        return ensemble == null ? this : ensemble.parts().get(claim.part());
    }

    public int cpusOf(Claim claim) {
        return claim.room().cores() * partOf(claim).cpusPerCore(claim.host());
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

    public Leeway leeway() {
        return leeway;
    }

    /** Whether reservations let it start on the node now. */
    public boolean mayStartOn(Host host, long now) {
        return leeway.allow(host, now, now);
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

    /** The units of its {@link Division} that it needs on the fewest nodes. Capacities are counted in these. */
    public long leastUnits() {
        return division.units(minNodes);
    }

    /** The fewest GPUs that it would take of any node. */
    public int leastGpus() {
        return division.part(division.leastPerNode()).gpus();
    }

    int mostTasksPerNode() {
        return division.mostTasksPerNode();
    }

    Division division() {
        return division;
    }

    Sizing sizing() {
        return sizing;
    }

    /** Nodes that it must have. A list of more nodes than it can use is a choice instead. */
    public Set<String> required() {
        return listed.size() <= maxNodes ? listed : Set.of();
    }

    public boolean accepts(Host host) {
        return takesAnyNode
                || ((listed.size() < maxNodes || listed.contains(host.name()))
                        && !excluded.contains(host.name())
                        && acceptsKindOf(host));
    }

    private boolean acceptsKindOf(Host host) {
        return takesAnyNode
                || (leeway.includes(host)
                        && shape.constraint().matches(host.config().features())
                        && shape.particulars().lackedBy(host, pool.config()).isEmpty());
    }

    /** The nodes that a search must look at, in host list order. */
    public List<Host> candidates() {
        if (candidates == null) {
            candidates = listed.size() < maxNodes ? pool.hosts() : pool.named(listed);
        }
        return candidates;
    }

    /** How many units an idle node of this one's kind could take. */
    public int mostUnitsOn(Host host) {
        return acceptsKindOf(host) ? unitsIn(host, host.offered()) : 0;
    }

    /** Whether the node, when idle, could be one of the job's. */
    public boolean suits(Host host) {
        return capacity(host, host.offered()) > 0;
    }

    /** As many nodes of each kind as it could use. When idle, these can do all for it that the whole partition can. */
    public List<Host> sample(Predicate<Host> usable) {
        if (!listed.isEmpty()) {
            return candidates().stream().filter(usable).toList();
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

    public Need need() {
        if (need == null) {
            need = Need.of(this);
        }
        return need;
    }

    /** What so many units take of a room that has the capacity for them. */
    public Claim claim(Host host, Room room, int units) {
        return claim(host, room, units, division.part(units));
    }

    Claim claim(Host host, Room room, int units, Division.Part part) {
        int cores = (int) sizing.cores(host, part);
        long gpus =
                shape.exclusive() ? room.gpus() : Locality.gpus(host, gpusOn(host) & room.gpus(), part.gpus(), cores);
        Resources resources = shape.exclusive() ? room.resources() : shape.gres();
        return new Claim(
                host, units, part.tasks(), new Room(cores, sizing.megabytes(host, part), gpus, resources), place);
    }

    /** The node's GPUs that would do, were they free and working. */
    public long gpusOn(Host host) {
        if (takesAnyModel) {
            return host.installed().gpus();
        }
        List<String> models = host.gpuModels();
        return Room.bits(
                IntStream.range(0, models.size()).filter(gpu -> shape.gpus().matches(models.get(gpu))));
    }

    public int cpusPerCore(Host host) {
        return sizing.cpusPerCore(host);
    }

    /** How many units the node could take in this room; 0 if it cannot be one of the job's nodes. */
    public int capacity(Host host, Room room) {
        return accepts(host) ? unitsIn(host, room) : 0;
    }

    /** Whether the room is enough for so many units, on a node that it accepts. */
    public boolean holds(Host host, Room room, int units) {
        return fits(host, units, room, gpusIn(host, room)) && room.resources().covers(shape.gres());
    }

    private int gpusIn(Host host, Room room) {
        return wantsGpus ? Long.bitCount(gpusOn(host) & room.gpus()) : 0;
    }

    private int unitsIn(Host host, Room room) {
        int low = division.leastPerNode();
        if (!holds(host, room, low)) {
            return 0;
        }
        int gpus = gpusIn(host, room);
        int high = division.sharesOutGpus() || shape.particulars().overcommit()
                ? division.mostPerNode()
                : Math.min(division.mostPerNode(), room.cores() * cpusPerCore(host));
        if (low < high && fits(host, high, room, gpus)) {
            return high;
        }
        while (low < high) {
            int middle = (low + high + 1) / 2;
            if (fits(host, middle, room, gpus)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private boolean fits(Host host, int units, Room room, int gpus) {
        Division.Part part = division.part(units);
        return part.gpus() <= gpus && part.tasks() <= mostTasksPerNode() && sizing.fits(host, part, room);
    }

    /** The least that it could start with on idle nodes, or what it asks for if it could not. */
    public Size leastSize() {
        if (leastSize == null) {
            leastSize = Totals.least(this);
        }
        return leastSize;
    }

    /** The claims on idle nodes that make up its least size. */
    public Optional<List<Claim>> narrowest() {
        return ensemble != null ? ensemble.narrowest() : Gang.narrowest(this, sample(_ -> true));
    }

    /** No more CPUs or GPUs than it would take on any one kind of node, as whole nodes and whole cores differ in size. */
    public Size floor() {
        if (floor == null) {
            floor = ensemble != null ? leastSize() : Totals.floor(this);
        }
        return floor;
    }
}
