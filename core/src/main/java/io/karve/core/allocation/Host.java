package io.karve.core.allocation;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.core.site.Countable;
import io.karve.core.site.NodeConfig;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ledger of one node: what it offers, who holds what, and until when. */
public final class Host {
    public enum Service {
        OPEN,
        /** Takes no job now, but is planned with, so that a moment's absence costs no job its reserved start. */
        SOON,
        OUT
    }

    /** What a job holds, since when, and when it will have left at the latest, in a plan's time. */
    public record Tenancy(Share share, Room room, long since, long until) {}

    private final Tenancies tenancies = new Tenancies();
    private final Loans loans = new Loans();
    private final Runnable onRoom;
    private NodeConfig config;
    private Room offered = Room.NONE;
    private Room installed = Room.NONE;
    private Room free = Room.NONE;
    private int threadsPerCore;
    private int sockets;
    private List<Locality.Numa> numas = List.of();

    // These two are worked out when asked for, and dropped with each change.
    private int @Nullable [] freeCoresByNuma;
    private @Nullable Profile profile;

    private long profileFrom;
    private long profileUntil;

    int number;
    private Service service = Service.SOON;
    private @Nullable Sleep sleep;
    String bootId = "";
    List<Booking> bookings = List.of();

    /** From the top level down; empty where they are not known. */
    List<String> switches = List.of();

    Host(NodeConfig config, Runnable onRoom) {
        this.onRoom = onRoom;
        this.config = config;
        configure(config);
    }

    void configure(NodeConfig changed) {
        Hardware before = config.hardware();
        Hardware hardware = changed.hardware();
        config = changed;
        offered = new Room(
                Math.max(0, hardware.cores().size() - changed.reservedCores()),
                Math.max(
                        0,
                        hardware.memory().megabytes() - changed.reservedMemory().megabytes()),
                gpus(Hardware.Gpu::works),
                amounts(Countable::count));
        installed = new Room(offered.cores(), offered.megabytes(), gpus(gpu -> !gpu.retired()), offered.resources());
        threadsPerCore = hardware.threadsPerCore();
        sockets = Math.max(1, (int) hardware.cores().stream()
                .mapToInt(Hardware.Core::socket)
                .distinct()
                .count());
        numas = Locality.Numa.allOf(hardware);
        Map.copyOf(tenancies.byJob())
                .forEach((job, held) -> tenancies.put(
                        job,
                        new Tenancy(
                                held.share(),
                                held.room().equals(Room.ALL) ? Room.ALL : roomOf(held.share(), before),
                                held.since(),
                                held.until())));
        recount();
    }

    private long gpus(Predicate<Hardware.Gpu> wanted) {
        List<Hardware.Gpu> gpus = config.hardware().gpus();
        return Room.bits(IntStream.range(0, gpus.size()).filter(at -> wanted.test(gpus.get(at))));
    }

    private Resources amounts(Function<Countable, Long> amount) {
        return config.countables().isEmpty()
                ? Resources.NONE
                : new Resources(config.countables().stream().collect(Collectors.toMap(Countable::name, amount)));
    }

    /**
     * A share names cores and GPUs by position. Once those have moved, as when a core goes offline, nobody knows
     * which positions the job uses, so it counts as holding the whole node.
     */
    private Room roomOf(Share share, Hardware before) {
        Hardware now = config.hardware();
        if (!unmoved(share.cores(), before.cores(), now.cores(), core -> core)
                || !unmoved(share.gpus(), before.gpus(), now.gpus(), Hardware.Gpu::uuid)) {
            return Room.ALL;
        }
        // Files count by path, since an admin may have renamed their resource.
        Resources resources = amounts(countable -> Math.max(
                share.resources().of(countable.name()),
                countable.devices().stream().filter(share.devices()::contains).count()));
        return new Room(share.cores().size(), share.memory().megabytes(), Room.bits(share.gpus().stream()), resources);
    }

    @SuppressWarnings("ReferenceEquality") // Only to spare a look at each position.
    private static <T> boolean unmoved(IndexSet positions, List<T> before, List<T> now, Function<T, ?> identity) {
        return (before == now && positions.last() < now.size())
                || positions.stream()
                        .allMatch(at -> at < Math.min(before.size(), now.size())
                                && identity.apply(before.get(at)).equals(identity.apply(now.get(at))));
    }

    public String name() {
        return config.name();
    }

    /** Its place among all the site's nodes, until the layout changes. */
    public int number() {
        return number;
    }

    int sockets() {
        return sockets;
    }

    int coresPerSocket() {
        return config.hardware().cores().size() / sockets;
    }

    public NodeConfig config() {
        return config;
    }

    public Service service() {
        return service;
    }

    void setService(Service changed) {
        service = changed;
        profile = null;
    }

    public @Nullable Sleep sleep() {
        return sleep;
    }

    void setSleep(@Nullable Sleep changed) {
        sleep = changed;
        profile = null;
    }

    /** Least if it is awake, and less if it is waking than if it has yet to. */
    int drowsiness() {
        return sleep == null ? 0 : sleep.boot() == 0 ? 1 : 2;
    }

    private long opensAt(long now) {
        return service == Service.OPEN ? now : sleep == null ? now + 1 : sleep.opensAt(now);
    }

    /** What is free as the jobs here leave. Every plan shares it, and none may change it. */
    public Profile profile(long now) {
        if (profile == null || now < profileFrom || now >= profileUntil) {
            profile = Profile.of(offered, tenancies.byEnd(), opensAt(now), now);
            profileFrom = now;
            profileUntil = sleep == null ? profile.changeAfter(now) : now + 1;
        }
        return profile;
    }

    /** One of its own, in which each job leaves at the time given for it. */
    public Profile profileIf(ToLongBiFunction<JobId, Tenancy> leaves, long now) {
        var moved = new ArrayList<Tenancy>();
        tenancies
                .byJob()
                .forEach((job, held) ->
                        moved.add(new Tenancy(held.share(), held.room(), held.since(), leaves.applyAsLong(job, held))));
        moved.sort(Tenancies.BY_END);
        return Profile.of(offered, moved, opensAt(now), now);
    }

    public Room offered() {
        return offered;
    }

    /** What it would offer if no GPU had failed. */
    Room installed() {
        return installed;
    }

    public Room free() {
        return free;
    }

    public boolean takesJobsNow() {
        return service == Service.OPEN && free.cores() > 0;
    }

    public Set<JobId> tenants() {
        return tenancies.byJob().keySet();
    }

    /** The jobs that may still be here then. */
    public Stream<JobId> tenantsAfter(Instant time) {
        return tenancies.byJob().entrySet().stream()
                .filter(held -> held.getValue().until() > time.toEpochMilli())
                .map(Map.Entry::getKey);
    }

    public Stream<Booking> bookingsAt(Instant time) {
        return bookings.stream()
                .filter(booking -> booking.at(time.toEpochMilli()).start() <= time.toEpochMilli());
    }

    /** When its next reservation begins, or the present one began; {@code Long.MAX_VALUE} for none. */
    public long reservedFrom(long now) {
        long from = Long.MAX_VALUE;
        for (Booking booking : bookings) {
            from = Math.min(from, booking.at(now).start());
        }
        return from;
    }

    /** The path to its leaf switch. A node whose switches are not known is taken to be near no other. */
    public List<String> leaf() {
        return switches.isEmpty() ? List.of("/" + name()) : switches;
    }

    public Collection<Tenancy> tenancies() {
        return tenancies.byJob().values();
    }

    public Map<JobId, Tenancy> tenanciesByJob() {
        return tenancies.byJob();
    }

    /** By position; empty where there is no GPU any more. */
    List<String> gpuModels() {
        return config.hardware().gpus().stream()
                .map(gpu -> gpu.retired() ? "" : gpu.model())
                .toList();
    }

    int threadsPerCore() {
        return threadsPerCore;
    }

    /** Files that no job holds, for these amounts of what is free. */
    List<String> freeDevices(Resources wanted) {
        return config.countables().stream()
                .flatMap(countable -> countable.devices().stream()
                        .filter(file -> tenancies.byEnd().stream()
                                .noneMatch(held -> held.share().devices().contains(file)))
                        .limit(wanted.of(countable.name())))
                .toList();
    }

    /** With those of the lenders that no other job has. */
    BitSet freeCores(Set<JobId> lenders) {
        var cores = new BitSet();
        int count = config.hardware().cores().size();
        cores.set(count - offered.cores(), count);
        tenancies.dropBusy(cores, lenders);
        return cores;
    }

    List<Locality.Numa> numas() {
        return numas;
    }

    int freeCoresOn(int numa) {
        if (freeCoresByNuma == null) {
            BitSet all = freeCores(Set.of());
            freeCoresByNuma =
                    numas.stream().mapToInt(one -> one.among(all).cardinality()).toArray();
        }
        return freeCoresByNuma[numa];
    }

    void occupy(JobId job, Share share, long since, long until, boolean lends) {
        Room room = roomOf(share, config.hardware());
        loans.note(job, lends);
        if (tenancies.put(job, new Tenancy(share, room, since, until)) && !loans.areInUse()) {
            setFree(free.minus(room));
        } else {
            recount();
        }
    }

    public void release(JobId job) {
        tenancies.remove(job);
        loans.note(job, false);
        onRoom.run();
        recount();
    }

    /** Notes that a job is being stopped, and so leaves earlier than its limit says. */
    public void expectBy(JobId job, Instant time) {
        onRoom.run();
        Tenancy held = tenancies.byJob().get(job);
        if (held != null && time.toEpochMilli() < held.until()) {
            tenancies.put(job, new Tenancy(held.share(), held.room(), held.since(), time.toEpochMilli()));
            profile = null;
        }
    }

    public long leavesBy(JobId job) {
        Tenancy held = tenancies.byJob().get(job);
        return held == null ? 0 : held.until();
    }

    /** The jobs that have any of these cores. */
    public Stream<JobId> tenantsOf(IndexSet cores) {
        return tenancies.byJob().entrySet().stream()
                .filter(held -> held.getValue().share().cores().intersects(cores))
                .map(Map.Entry::getKey);
    }

    /** What would be free if some jobs had left, and others had lent their cores. */
    public Room freeIf(Predicate<JobId> gone, Predicate<JobId> lending) {
        return Loans.free(offered, tenancies.byJob(), gone, lending);
    }

    private void recount() {
        loans.settle(tenancies);
        setFree(freeWithoutJobsAfter(Long.MAX_VALUE));
    }

    private void setFree(Room room) {
        free = room;
        freeCoresByNuma = null;
        profile = null;
    }

    /** What would be free if no job had started after this time. */
    public Room freeWithoutJobsAfter(long time) {
        Room room = offered;
        for (Tenancy tenancy : tenancies.byEnd()) {
            room = tenancy.since() > time ? room : room.minus(tenancy.room());
        }
        return room;
    }
}
