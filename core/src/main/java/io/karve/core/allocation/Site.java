package io.karve.core.allocation;

import io.karve.core.accounts.Accounts;
import io.karve.core.charges.Charges;
import io.karve.core.hardware.Share;
import io.karve.core.job.Preemption;
import io.karve.core.job.Start;
import io.karve.core.job.Why;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Settings;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The partitions and the nodes' ledgers. */
public final class Site {

    private final Map<String, PartitionConfig> partitions = new TreeMap<>();
    private final Map<String, Host> hosts = new HashMap<>();
    private final Map<String, Pool> pools = new HashMap<>();

    /** Each lasts at least as long as a job in the queue has it. */
    private final Map<Shape, WeakReference<Demand>> demands = new WeakHashMap<>();

    private @Nullable List<Host> inOrder;
    private final Accounts accounts = new Accounts(this::layoutChanged);
    private final Bookings bookings = new Bookings();
    private Map<String, List<String>> switches = Map.of();
    private Instant now = Instant.EPOCH;
    private final Charges charges = new Charges();
    private Settings settings = Settings.DEFAULT;
    private String defaultPartition = "";
    private final LicensePool licenses = new LicensePool(() -> settings.licenses(), () -> this.roomChanges++);
    private long layout;
    private long revision;
    private long roomChanges;

    public Settings settings() {
        return settings;
    }

    public LicensePool licenses() {
        return licenses;
    }

    public Accounts accounts() {
        return accounts;
    }

    public Charges charges() {
        return charges;
    }

    /** Grows with each change that voids every {@link Demand}. */
    public long layout() {
        return layout;
    }

    /** Grows with each change that may alter a {@link #standing}. */
    public long revision() {
        return revision;
    }

    /** Grows whenever a job leaves, will leave sooner, or a node opens or closes. */
    public long roomChanges() {
        return roomChanges;
    }

    public void put(Settings changed) {
        if (!changed.equals(settings)) {
            settings = changed;
            layoutChanged();
        }
    }

    public void put(PartitionConfig partition) {
        if (!partition.equals(partitions.put(partition.name(), partition))) {
            layoutChanged();
        }
    }

    public Bookings bookings() {
        return bookings;
    }

    /** All of them, in place of those before. */
    public void putReservations(List<ReservationConfig> all) {
        if (bookings.replace(all)) {
            bookings.enterIn(hosts);
            layoutChanged();
        }
    }

    /** Notes the reservations that have begun or ended. */
    public void advance(Instant now) {
        this.now = now;
        if (bookings.advance(now)) {
            revision++;
            roomChanges++;
        }
    }

    /** As of the last {@link #advance}. */
    public Instant now() {
        return now;
    }

    /** By node, from the top level down. */
    public void putSwitches(Map<String, List<String>> all) {
        if (!all.equals(switches)) {
            switches = all;
            hosts.forEach((name, host) -> host.switches = all.getOrDefault(name, List.of()));
            layoutChanged();
        }
    }

    public void removePartition(String name) {
        partitions.remove(name);
        layoutChanged();
    }

    public Host put(NodeConfig config) {
        Host host = hosts.get(config.name());
        if (host == null) {
            host = new Host(config, () -> roomChanges++);
            host.bookings = bookings.on(config.name());
            host.switches = switches.getOrDefault(config.name(), List.of());
            hosts.put(config.name(), host);
            layoutChanged();
        } else if (!config.equals(host.config())) {
            host.configure(config);
            layoutChanged();
        }
        return host;
    }

    public void removeHost(String name) {
        hosts.remove(name);
        layoutChanged();
    }

    private void layoutChanged() {
        layout++;
        revision++;
        pools.clear();
        inOrder = null;
        demands.clear();
        defaultPartition = partitions.values().stream()
                .filter(PartitionConfig::isDefault)
                .map(PartitionConfig::name)
                .findFirst()
                .orElse("");
    }

    public void setService(Host host, Host.Service service, @Nullable String bootId) {
        if ((host.service() == Host.Service.OUT) != (service == Host.Service.OUT)) {
            revision++;
        }
        if (host.service() != service) {
            roomChanges++;
            host.setService(service);
        }
        host.bootId = Objects.requireNonNullElse(bootId, "");
    }

    public void setSleep(Host host, @Nullable Sleep sleep) {
        if (!Objects.equals(host.sleep(), sleep)) {
            roomChanges++;
            host.setSleep(sleep);
        }
    }

    /** When a job will have left at the latest, in a plan's time. */
    public long endOf(JobId job, Start start) {
        // Nobody knows when a suspended job will go on.
        TimeLimit limit = start.pauses().isPaused() ? TimeLimit.UNLIMITED : start.timeLimit();
        long until = Horizon.end(
                job, start.at().plus(start.pauses().past()).toEpochMilli(), Horizon.span(limit, settings.killGrace()));
        Preemption preemption = start.preemption();
        return preemption == null || preemption.lends()
                ? until
                : Math.min(until, preemption.due().plus(settings.killGrace()).toEpochMilli());
    }

    /** Enters a job's shares in the ledgers, or a new end for them. */
    public void occupy(JobId job, Start start) {
        occupy(job, start, _ -> true);
    }

    /** For a job that may have left some of its nodes already. */
    public void occupy(JobId job, Start start, Predicate<Share> held) {
        long until = endOf(job, start);
        licenses.hold(job, start.licenses(), until);
        roomChanges++;
        for (Share share : start.allocation().shares()) {
            Host host = hosts.get(share.node());
            if (host != null && held.test(share)) {
                host.occupy(job, share, start.at().toEpochMilli(), until, start.lendsCores());
            }
        }
    }

    /** When a job will have left at the latest, unless it is suspended meanwhile. */
    public Instant leavesBy(Start start) {
        return start.at().plus(start.pauses().past()).plusMillis(Horizon.span(start.timeLimit(), settings.killGrace()));
    }

    public Optional<Host> host(String name) {
        return Optional.ofNullable(hosts.get(name));
    }

    /** In host list order, which is that of their numbers. */
    public List<Host> hosts() {
        if (inOrder == null) {
            inOrder = hosts.values().stream()
                    .sorted(Comparator.comparing(Host::name, HostList.NATURAL_ORDER))
                    .toList();
            for (int number = 0; number < inOrder.size(); number++) {
                inOrder.get(number).number = number;
            }
        }
        return inOrder;
    }

    /** By name, each with only the nodes that exist. */
    public List<PartitionConfig> partitions() {
        return partitions.keySet().stream().map(name -> pool(name).config()).toList();
    }

    /** One that does not exist has no nodes. */
    public PartitionConfig partition(String name) {
        return pool(name).config();
    }

    Pool pool(String name) {
        PartitionConfig config = partitions.get(name);
        if (config == null) {
            return Pool.missing(name);
        }
        return pools.computeIfAbsent(name, _ -> {
            Set<String> named = new HashSet<>(config.nodes());
            List<Host> members =
                    hosts().stream().filter(host -> named.contains(host.name())).toList();
            return Pool.of(
                    config.resolved(members.stream().map(Host::name).toList(), name.equals(defaultPartition)), members);
        });
    }

    /** For a list of partitions, in the best of its {@link Choices}. */
    public Demand demand(JobRequest request) {
        JobRequest least = request.get(Field.TIME_MIN)
                .flatMap(_ -> request.leastTime())
                .map(limit -> request.with(Field.TIME_LIMIT, limit.toString()))
                .orElse(request);
        if (request.isHeterogeneous()) {
            return demand(Shape.ofParts(least, this::partitionOf));
        }
        Shape shape = Shape.of(least, partitionOf(request));
        List<String> names = request.partitions();
        return names.size() < 2 ? demand(shape) : Choices.best(shape, names, this);
    }

    /** As a waiting job shows it: its list, its one partition, or the default. */
    public String partitionOf(JobRequest request) {
        return request.partition().orElseGet(() -> defaultPartition(request));
    }

    private String defaultPartition(JobRequest request) {
        return request.get(Field.RESERVATION)
                .flatMap(bookings::find)
                .map(own -> own.config().partition())
                .orElse(defaultPartition);
    }

    /** Its time limit. With a least time, which is what its demand has, the most that it may get. */
    public TimeLimit longestTime(JobRequest request) {
        if (request.get(Field.TIME_MIN).isEmpty()) {
            return demand(request).timeLimit();
        }
        Demand whole = demand(request.changed(Map.of(Field.TIME_MIN.name(), "")));
        TimeLimit least = demand(request).timeLimit();
        TimeLimit most = whole.parts().stream()
                .map(part -> part.partition().maxTime())
                .reduce(TimeLimit::atMost)
                .orElseThrow();
        TimeLimit limit = whole.timeLimit().atMost(most);
        return least.exceeds(limit) ? least : limit;
    }

    Demand demand(Shape shape) {
        WeakReference<Demand> known = demands.get(shape);
        Demand demand = known == null ? null : known.get();
        if (demand == null) {
            demand = Demand.of(
                    shape, this::pool, bookings.find(shape.reservation()).orElse(null), settings.killGrace());
            // The key must be the very shape that the demand holds.
            demands.remove(shape);
            demands.put(shape, new WeakReference<>(demand));
        }
        return demand;
    }

    /** Why such a job cannot start however many others end; empty if it can be planned. */
    public Optional<Why> standing(Demand demand) {
        if (demand.standingAt != revision) {
            demand.standing =
                    demand.isHeterogeneous() ? demand.ensemble().standing(this) : Admission.standing(demand, this);
            demand.standingAt = revision;
        }
        return demand.standing;
    }
}
