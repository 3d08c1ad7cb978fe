package io.karve.core.simulation;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Owner;
import io.karve.core.job.Preemption;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.Billing;
import io.karve.core.site.Budget;
import io.karve.core.site.Countable;
import io.karve.core.site.Limits;
import io.karve.core.site.Measure;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.PowerPolicy;
import io.karve.core.site.Preemptible;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.QosConfig;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.core.site.Settings;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes up a small cluster, with some of the policies that there are. Its limits often bind. */
record SiteMaker(Timeline timeline, Store store) {
    static final String MAIN = "main";
    static final List<Owner> MEMBERS = List.of(new Owner("cy", 1002, 1000, "lab"), new Owner("di", 1003, 1000, "lab"));

    private static final List<Countable> COUNTABLES =
            List.of(new Countable("scratch", 4096, List.of()), new Countable("fpga", 2, List.of("fpga0", "fpga1")));

    void make() {
        IntStream.rangeClosed(1, timeline.between(2, 4)).forEach(this::addNode);
        store.firstComeOnly = timeline.chance(0.25);
        store.hasProlog = timeline.chance(0.2);
        store.settings = Settings.DEFAULT
                .withLicenses(timeline.chance(0.5) ? Licenses.parse("cfd:3,fem:1") : Licenses.NONE)
                .withPriority(store.firstComeOnly ? PriorityConfig.DEFAULT.firstCome() : PriorityConfig.DEFAULT);
        addPartitions(!store.firstComeOnly && timeline.chance(0.6));
        if (timeline.chance(0.4)) {
            addAccounts();
        }
        if (!store.firstComeOnly && timeline.chance(0.35)) {
            addReservation("course", List.of("n1", "n2").subList(0, timeline.between(1, 2)), false);
        }
        if (!store.firstComeOnly && timeline.chance(0.25)) {
            addReservation("patch", List.of(timeline.oneOf(List.copyOf(store.nodes.keySet())), "n2"), true);
        }
        if (!store.firstComeOnly && timeline.chance(0.2)) {
            store.power = new PowerPolicy(
                    seconds(10, 60), seconds(10, 30), seconds(60, 90), seconds(15, 30), 2, 2, Set.of(), Set.of());
        }
    }

    private Duration seconds(int least, int most) {
        return Duration.ofSeconds(timeline.between(least, most));
    }

    private void addNode(int number) {
        String name = "n" + number;
        List<Hardware.Core> cores = IntStream.range(0, timeline.between(4, 6))
                .mapToObj(core -> new Hardware.Core(core / 4, core / 4, IndexSet.of(IntStream.of(core, core + 8))))
                .toList();
        List<Hardware.Gpu> gpus = IntStream.range(0, number <= 2 ? 2 : number % 2)
                .mapToObj(gpu -> new Hardware.Gpu("v100", gpu, "gpu" + gpu))
                .toList();
        var hardware = new Hardware(cores, new Memory(8000), gpus);
        List<String> features = number == 4 ? List.of() : List.of("fast");
        store.nodes.put(name, new NodeConfig(name, hardware, features, 0, Memory.NONE, null, COUNTABLES, Memory.NONE));
        store.switches.put(name, List.of("spine", "leaf" + number % 2));
    }

    private void addPartitions(boolean preempts) {
        List<String> all = List.copyOf(store.nodes.keySet());
        addPartition(MAIN, all, timeline.between(0, 1), preempts);
        addPartition("gpu", List.of("n1", "n2"), timeline.between(0, 1), preempts && timeline.chance(0.5));
        addPartition("urgent", all, 2, preempts && timeline.chance(0.5));
        addPartition("top", all, 3, false);
    }

    private void addPartition(String name, List<String> nodes, int priority, boolean preemptible) {
        Preemption.Mode mode = timeline.oneOf(List.of(Preemption.Mode.values()));
        Duration grace = Duration.ofSeconds(mode == Preemption.Mode.SUSPEND ? 0 : timeline.oneOf(List.of(0, 20)));
        Limits limits = timeline.chance(0.1)
                ? total(Map.of(
                        Measure.RUNNING_JOBS, (long) timeline.between(1, 4), Measure.NODES, (long) store.nodes.size()))
                : Limits.NONE;
        store.partitions.put(
                name,
                new PartitionConfig(
                        name,
                        name.equals(MAIN),
                        PartitionConfig.State.UP,
                        nodes,
                        null,
                        TimeLimit.UNLIMITED,
                        null,
                        1,
                        null,
                        null,
                        null,
                        priority,
                        name.equals("top"),
                        Billing.BY_CPU,
                        new PartitionTerms(Set.of(), Set.of(), Set.of(), limits),
                        preemptible ? new Preemptible(mode, grace) : null));
    }

    static PartitionConfig inState(PartitionConfig old, PartitionConfig.State state) {
        return new PartitionConfig(
                old.name(),
                old.isDefault(),
                state,
                old.nodes(),
                old.defaultTime(),
                old.maxTime(),
                old.defaultMemoryPerCpu(),
                old.minNodes(),
                old.maxNodes(),
                old.maxCpusPerNode(),
                old.maxMemoryPerNode(),
                old.priority(),
                old.countsThreads(),
                old.billing(),
                old.terms(),
                old.preemption());
    }

    private static Limits total(Map<Measure, Long> limits) {
        return new Limits(limits, Map.of(), Map.of(), Map.of());
    }

    private void addAccounts() {
        var ofFaculty = new Limits(
                Map.of(Measure.RUNNING_JOBS, 3L, Measure.NODES, 4L, Measure.CORES, 14L),
                Map.of(),
                Map.of(Measure.RUNNING_JOBS, 2L, Measure.SUBMITTED_JOBS, 7L),
                Map.of());
        addAccount("faculty", AccountConfig.ROOT, ofFaculty, null);
        addAccount(
                "small",
                "faculty",
                total(Map.of(Measure.CORES, 6L, Measure.GPUS, 2L, Measure.NODES, 2L)),
                timeline.chance(0.5) ? new Budget(1000L, null, Instant.EPOCH) : null);
        List<String> victims = store.firstComeOnly || timeline.chance(0.5) ? List.of() : List.of(QosConfig.NORMAL);
        store.qos.add(new QosConfig("high", 1, victims, total(Map.of(Measure.RUNNING_JOBS, 1L)), null));
    }

    private void addAccount(String name, String parent, Limits limits, @Nullable Budget budget) {
        Map<String, AccountConfig.Member> users =
                MEMBERS.stream().collect(Collectors.toMap(Owner::name, _ -> AccountConfig.Member.PLAIN));
        store.accounts.add(new AccountConfig(
                name,
                parent,
                1,
                users,
                Set.of(),
                Set.of(),
                false,
                List.of(QosConfig.NORMAL, "high"),
                null,
                limits,
                budget));
    }

    private void addReservation(String name, List<String> nodes, boolean maintenance) {
        var start = timeline.now().plus(seconds(0, 400)).atZone(ZoneOffset.UTC);
        store.reservations.add(new ReservationConfig(
                name,
                nodes.stream().distinct().toList(),
                null,
                new Schedule(start, start.plus(seconds(60, 400)), false, null),
                maintenance,
                new ReservationConfig.Guests(List.of("ada", "bob", "cy"), List.of(), List.of())));
    }
}
