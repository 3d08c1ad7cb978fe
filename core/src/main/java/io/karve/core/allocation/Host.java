package io.karve.core.allocation;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.core.site.NodeConfig;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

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

    // Shares may overlap after a restart, until the node has reported the end of the earlier one.
    private final Map<JobId, Tenancy> tenancies = new LinkedHashMap<>();
    private final Runnable onRoom;
    private NodeConfig config;
    private Room offered = Room.NONE;
    private Room free = Room.NONE;
    private int threadsPerCore;
    Service service = Service.SOON;
    String bootId = "";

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
                Room.bits(IntStream.range(0, hardware.gpus().size())));
        threadsPerCore = Math.max(
                1,
                hardware.cores().stream()
                        .mapToInt(core -> core.threads().size())
                        .min()
                        .orElse(1));
        tenancies.replaceAll((_, held) -> new Tenancy(held.share(), roomOf(held, before), held.since(), held.until()));
        recount();
    }

    /**
     * A share names cores and GPUs by position. Once those have moved, as when a GPU drops off the bus, nobody knows
     * which positions the job uses, so it counts as holding the whole node.
     */
    private Room roomOf(Tenancy held, Hardware before) {
        Hardware now = config.hardware();
        Share share = held.share();
        boolean inPlace = held.room().equals(Room.of(share))
                && unmoved(share.cores(), before.cores(), now.cores())
                && unmoved(share.gpus(), before.gpus(), now.gpus());
        return inPlace ? held.room() : Room.ALL;
    }

    private static <T> boolean unmoved(IndexSet positions, List<T> before, List<T> now) {
        return positions.stream()
                .allMatch(at -> at < Math.min(before.size(), now.size())
                        && before.get(at).equals(now.get(at)));
    }

    public String name() {
        return config.name();
    }

    public NodeConfig config() {
        return config;
    }

    public Service service() {
        return service;
    }

    public Room offered() {
        return offered;
    }

    public Room free() {
        return free;
    }

    public boolean takesJobsNow() {
        return service == Service.OPEN && free.cores() > 0;
    }

    public Set<JobId> tenants() {
        return Collections.unmodifiableSet(tenancies.keySet());
    }

    public Collection<Tenancy> tenancies() {
        return Collections.unmodifiableCollection(tenancies.values());
    }

    List<String> gpuModels() {
        return config.hardware().gpus().stream().map(Hardware.Gpu::model).toList();
    }

    int threadsPerCore() {
        return threadsPerCore;
    }

    BitSet freeCores() {
        var cores = new BitSet();
        int count = config.hardware().cores().size();
        cores.set(count - offered.cores(), count);
        tenancies
                .values()
                .forEach(tenancy -> cores.andNot(tenancy.share().cores().toBitSet()));
        return cores;
    }

    void occupy(JobId job, Share share, long since, long until) {
        Room room = roomOf(new Tenancy(share, Room.of(share), since, until), config.hardware());
        tenancies.put(job, new Tenancy(share, room, since, until));
        recount();
    }

    public void release(JobId job) {
        tenancies.remove(job);
        onRoom.run();
        recount();
    }

    /** Notes that a job is being stopped, and so leaves earlier than its limit says. */
    public void expectBy(JobId job, Instant time) {
        onRoom.run();
        tenancies.computeIfPresent(
                job,
                (_, held) -> new Tenancy(
                        held.share(), held.room(), held.since(), Math.min(held.until(), time.toEpochMilli())));
    }

    private void recount() {
        free = freeWithoutJobsAfter(Long.MAX_VALUE);
    }

    /** What would be free if no job had started after this time. */
    public Room freeWithoutJobsAfter(long time) {
        Room room = offered;
        for (Tenancy tenancy : tenancies.values()) {
            room = tenancy.since() > time ? room : room.minus(tenancy.room());
        }
        return room;
    }
}
