package io.karve.core.simulation;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Exit;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.core.job.Preemption;
import io.karve.core.node.End;
import io.karve.core.site.Billing;
import io.karve.core.site.Countable;
import io.karve.core.site.Limits;
import io.karve.core.site.Measure;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.Preemptible;
import io.karve.core.site.Settings;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Makes up a small cluster, and jobs for it. */
final class Workload {
    private static final List<Countable> COUNTABLES =
            List.of(new Countable("scratch", 4096, List.of()), new Countable("fpga", 2, List.of("fpga0", "fpga1")));

    private static final List<Owner> OWNERS =
            List.of(new Owner("ada", 1000, 1000, "ada"), new Owner("bob", 1001, 1001, "bob"));

    private final Timeline timeline;
    private final Store store;

    Workload(Timeline timeline, Store store) {
        this.timeline = timeline;
        this.store = store;
    }

    void makeSite() {
        store.limited = timeline.chance(0.5);
        int count = timeline.between(2, 5);
        for (int i = 1; i <= count; i++) {
            List<Hardware.Core> cores = IntStream.range(0, timeline.between(4, 8))
                    .mapToObj(core -> new Hardware.Core(core / 4, core / 4, IndexSet.of(core)))
                    .toList();
            List<Hardware.Gpu> gpus = IntStream.range(0, i <= 2 ? 2 : 0)
                    .mapToObj(gpu -> new Hardware.Gpu("v100", gpu, "gpu" + gpu))
                    .toList();
            store.nodes.put(
                    "n" + i,
                    new NodeConfig(
                            "n" + i,
                            new Hardware(cores, new Memory(8000), gpus),
                            List.of(),
                            0,
                            Memory.NONE,
                            null,
                            COUNTABLES,
                            Memory.NONE));
        }
        List<String> all = List.copyOf(store.nodes.keySet());
        boolean preempts = timeline.chance(0.5);
        store.partitions.add(partition("main", all, timeline.between(0, 1), preempts));
        store.partitions.add(
                partition("gpu", List.of("n1", "n2"), timeline.between(0, 1), preempts && timeline.chance(0.5)));
        store.partitions.add(partition("urgent", all, 2, preempts && timeline.chance(0.5)));
        store.partitions.add(partition("top", all, 3, false));
        store.settings = Settings.DEFAULT.withLicenses(Licenses.parse("cfd:3,fem:1"));
    }

    private Preemptible termsOfPreemption() {
        Preemption.Mode mode = timeline.oneOf(List.of(Preemption.Mode.values()));
        return new Preemptible(
                mode, Duration.ofSeconds(mode == Preemption.Mode.SUSPEND ? 0 : timeline.oneOf(List.of(0, 20))));
    }

    private PartitionTerms limits() {
        var total =
                Map.of(Measure.RUNNING_JOBS, (long) timeline.between(1, 4), Measure.NODES, (long) store.nodes.size());
        return new PartitionTerms(Set.of(), Set.of(), Set.of(), new Limits(total, Map.of(), Map.of(), Map.of()));
    }

    private PartitionConfig partition(String name, List<String> nodes, int priority, boolean preemptible) {
        return new PartitionConfig(
                name,
                name.equals("main"),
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
                false,
                Billing.BY_CPU,
                timeline.chance(0.2) ? limits() : PartitionTerms.OPEN,
                preemptible ? termsOfPreemption() : null);
    }

    /** Any job made here fits the cluster. */
    Store.Row makeJob() {
        var fields = new TreeMap<String, String>();
        boolean onGpuNodes = timeline.chance(0.3);
        int most = onGpuNodes ? 2 : store.nodes.size();
        int nodes = timeline.chance(0.5) ? 1 : timeline.between(1, most);
        fields.put("nodes", timeline.chance(0.2) ? nodes + "-" + most : Integer.toString(nodes));
        fields.put("tasks", Integer.toString(nodes * timeline.between(1, 4)));
        if (timeline.chance(0.4)) {
            fields.put("requeue", Boolean.toString(timeline.chance(0.75)));
        }
        fields.put("exclusive", Boolean.toString(timeline.chance(0.1)));
        fields.put("hold", Boolean.toString(timeline.chance(0.05)));
        if (onGpuNodes) {
            fields.put("partition", timeline.oneOf(List.of("main", "gpu", "gpu,main")));
            boolean total = timeline.chance(0.3);
            fields.put(total ? "gpus" : "gpusPerNode", Integer.toString(timeline.between(1, 2) * (total ? nodes : 1)));
        }
        if (timeline.chance(0.3)) {
            fields.put("partition", timeline.oneOf(List.of("urgent", "top")));
        }
        if (timeline.chance(0.25)) {
            fields.put("licenses", timeline.oneOf(List.of("cfd", "cfd:2,fem", "cfd:3", "fem")));
        }
        if (timeline.chance(0.3)) {
            fields.put("gres", "scratch:" + timeline.between(0, 4) + "K,fpga:" + timeline.between(0, 2));
        }
        if (timeline.chance(0.5)) {
            fields.put("memory", Integer.toString(timeline.between(1, 8) * timeline.oneOf(List.of(100, 1000))));
        }
        Duration runtime = timeline.upTo(Duration.ofSeconds(timeline.oneOf(List.of(1, 10, 100, 500))));
        if (timeline.chance(0.5)) {
            // Well clear of the run time either way, so that the right outcome is known.
            boolean tooShort = runtime.toSeconds() > 60 && timeline.chance(0.3);
            fields.put("timeLimit", (tooShort ? runtime.toSeconds() / 2 : runtime.toSeconds() + 60) + "s");
        }
        if (timeline.chance(0.15)) {
            int first = timeline.between(0, 3);
            fields.put("array", first + "-" + (first + timeline.between(0, 11)) + "%" + timeline.between(0, 3));
        } else if (timeline.chance(0.05)) {
            fields.put(
                    "deadline",
                    timeline.now()
                            .plusSeconds(timeline.between(1, 900))
                            .truncatedTo(ChronoUnit.SECONDS)
                            .toString());
        }

        if (!fields.containsKey("array")
                && !fields.getOrDefault("partition", "").contains(",")
                && nodes < store.nodes.size()
                && timeline.chance(0.2)) {
            fields.put(
                    "furtherParts",
                    "{tasks=%d&nodes=1&partition=%s}"
                            .formatted(
                                    timeline.between(1, 2),
                                    timeline.oneOf(List.of("main", "top", onGpuNodes ? "urgent" : "gpu"))));
        }
        Owner owner = (store.limited ? LimitedAccounts.adopt(fields, nodes, timeline) : Optional.<Owner>empty())
                .orElseGet(() -> timeline.oneOf(OWNERS));
        var job = new Job(store.nextId(), owner, JobRequest.fromMap(fields), timeline.now(), timeline.chance(0.5));
        Store.Row row = add(job, runtime);
        job.request()
                .array()
                .ifPresent(spec -> spec.indices().stream().forEach(index -> {
                    Store.Row task = add(job.task(spec.firstTask(job.id()).sibling(index)), runtime);
                    task.array = row;
                    row.tasks.add(task);
                }));
        return row;
    }

    private Store.Row add(Job job, Duration runtime) {
        Exit exit = timeline.oneOf(List.of(Exit.SUCCESS, Exit.SUCCESS, new Exit(143, 0), new Exit(0, 15)));
        End.Cause cause = timeline.chance(0.9)
                ? End.Cause.EXITED
                : timeline.oneOf(List.of(End.Cause.OUT_OF_MEMORY, End.Cause.LAUNCH_FAILED));
        var row = new Store.Row(job, new Script(runtime, exit, cause));
        store.rows.add(row);
        return row;
    }
}
