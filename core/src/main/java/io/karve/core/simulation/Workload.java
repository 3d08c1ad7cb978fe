package io.karve.core.simulation;

import io.karve.core.job.Exit;
import io.karve.core.job.Job;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.core.site.AccountConfig;
import io.karve.jobspec.request.JobRequest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes up jobs. Each history has its own favourite options, so that these meet each other often. */
final class Workload {
    private static final List<Owner> OWNERS =
            List.of(new Owner("ada", 1000, 1000, "ada"), new Owner("bob", 1001, 1001, "bob"));

    /** One job as it is being made up. */
    private static final class Draft {
        final Map<String, String> fields = new TreeMap<>();
        final Set<Feature> features = EnumSet.noneOf(Feature.class);
        int nodes = 1;

        boolean has(Feature feature) {
            return features.contains(feature);
        }
    }

    private final World world;
    private final Timeline timeline;
    private final Store store;
    private final Set<Feature> favourites = EnumSet.noneOf(Feature.class);

    /** Whether jobs last and ask for little memory, so that they queue, backfill, preempt and lend their cores. */
    private final boolean crowded;

    Workload(World world) {
        this.world = world;
        timeline = world.timeline;
        store = world.store;
        crowded = store.firstComeOnly || timeline.chance(0.5);
        Stream.of(Feature.values()).filter(_ -> timeline.chance(0.5)).forEach(favourites::add);
    }

    /** With its tasks, and not yet in the store. It may be one that could never run. */
    Store.Row makeJob() {
        var draft = new Draft();
        Duration runtime = timeline.upTo(Duration.ofSeconds(crowded ? 300 : timeline.oneOf(List.of(1, 10, 100, 200))));
        size(draft);
        place(draft);
        time(draft, runtime);
        kind(draft);
        waitForOthers(draft);
        Owner owner = owner(draft);
        boolean applied = !draft.has(Feature.INTERACTIVE) && timeline.chance(0.5);
        var job = new Job(store.nextId(), owner, JobRequest.fromMap(draft.fields), world.clock.now(), applied);
        boolean poisonous = timeline.chance(0.01);
        Store.Row row = row(job, draft, runtime, poisonous);
        job.request().array().ifPresent(spec -> {
            row.mostAtOnce = spec.throttle() == 0 ? Integer.MAX_VALUE : spec.throttle();
            spec.indices().stream().forEach(index -> {
                Store.Row task = row(job.task(spec.firstTask(job.id()).sibling(index)), draft, runtime, poisonous);
                task.array = row;
                row.tasks.add(task);
            });
        });
        return row;
    }

    private Store.Row row(Job job, Draft draft, Duration runtime, boolean poisonous) {
        Exit exit =
                timeline.oneOf(List.of(Exit.SUCCESS, Exit.SUCCESS, Exit.SUCCESS, new Exit(143, 0), new Exit(0, 15)));
        End.Cause cause = timeline.chance(0.92)
                ? End.Cause.EXITED
                : timeline.oneOf(List.of(End.Cause.OUT_OF_MEMORY, End.Cause.LAUNCH_FAILED));
        var row = new Store.Row(job, new Script(runtime, exit, poisonous ? End.Cause.NODE_FAULT : cause));
        row.features.addAll(draft.features);
        return row;
    }

    private boolean wants(Draft draft, Feature feature, double chance) {
        return favourites.contains(feature) && timeline.chance(chance) && draft.features.add(feature);
    }

    private void maybe(Draft draft, Feature feature, double chance, String field, Object... values) {
        if (wants(draft, feature, chance)) {
            draft.fields.put(field, timeline.oneOf(List.of(values)).toString());
        }
    }

    private void size(Draft draft) {
        int most = world.nodes.size();
        if (timeline.chance(0.35)) {
            draft.features.add(Feature.GANG);
            draft.nodes = timeline.between(2, most);
        }
        draft.fields.put("nodes", Integer.toString(draft.nodes));
        draft.fields.put("tasks", Integer.toString(draft.nodes * timeline.between(crowded ? 2 : 1, 4)));
        if (crowded) {
            draft.fields.put("memory", "500");
        }
        maybe(draft, Feature.RANGE_OF_NODES, 0.3, "nodes", draft.nodes + "-" + most);
        maybe(draft, Feature.EXCLUSIVE, 0.2, "exclusive", true);
        maybe(draft, Feature.MEMORY, crowded ? 0.2 : 0.7, "memory", 100, 500, 3000, 5000, 8000);
        maybe(draft, Feature.COUNTED_RESOURCES, 0.5, "gres", "scratch:3K", "scratch:1K,fpga:1", "fpga:2");
        if (draft.nodes <= 2 && timeline.chance(0.3)) {
            maybe(draft, Feature.GPUS, 0.5, "gpusPerTask", 1);
        } else if (draft.nodes <= 2) {
            maybe(draft, Feature.GPUS, 0.5, timeline.oneOf(List.of("gpus", "gpusPerNode")), draft.nodes, 2);
        }
        if (!store.settings.licenses().isEmpty() && timeline.chance(0.5)) {
            draft.features.add(Feature.LICENSES);
            draft.fields.put("licenses", timeline.oneOf(List.of("cfd", "cfd:2,fem", "cfd:3", "fem")));
        }
    }

    private void place(Draft draft) {
        if (timeline.chance(0.3)) {
            draft.fields.put("partition", timeline.oneOf(List.of("urgent", "top")));
            if ("top".equals(draft.fields.get("partition"))) {
                draft.features.add(Feature.THREADS);
            }
        } else {
            maybe(draft, Feature.SEVERAL_PARTITIONS, 0.3, "partition", "gpu,main", "main,urgent");
        }
        if (draft.nodes < world.nodes.size() && wants(draft, Feature.CHOICE_OF_NODES, 0.3)) {
            String[] choice = timeline.oneOf(List.of("constraint=fast", "nodeList=n2", "exclude=n1"))
                    .split("=", 2);
            draft.fields.put(choice[0], choice[1]);
        }
        if (draft.nodes > 1) {
            maybe(draft, Feature.SWITCHES, 0.5, "switches", "1@1:00", "1@5:00");
        }
        if (!store.reservations.isEmpty() && draft.nodes <= 2 && timeline.chance(0.25)) {
            draft.features.add(Feature.RESERVATION);
            draft.fields.put("reservation", timeline.oneOf(store.reservations).name());
        }
    }

    private void time(Draft draft, Duration runtime) {
        if (store.firstComeOnly || timeline.chance(0.6)) {
            long seconds = timeline.chance(0.15)
                    ? runtime.toSeconds() / 2 + 5
                    : runtime.toSeconds() + timeline.between(5, 200);
            draft.features.add(Feature.TIME_LIMIT);
            draft.fields.put("timeLimit", seconds + "s");
            maybe(draft, Feature.LEAST_TIME, 0.2, "timeMin", (seconds / 2 + 1) + "s");
        }
        Instant now = world.clock.now().truncatedTo(ChronoUnit.SECONDS);
        maybe(draft, Feature.BEGIN_TIME, 0.2, "begin", now.plusSeconds(timeline.between(1, 120)));
        maybe(draft, Feature.DEADLINE, 0.15, "deadline", now.plusSeconds(timeline.between(1, 600)));
        if (!store.firstComeOnly) {
            maybe(draft, Feature.NICE, 0.2, "nice", 100, 5000);
        }
    }

    private void kind(Draft draft) {
        if (wants(draft, Feature.ARRAY, 0.2)) {
            int first = timeline.between(0, 1);
            draft.fields.put("array", first + "-" + (first + timeline.between(0, 4)) + "%" + timeline.between(0, 2));
        } else if (!draft.has(Feature.SEVERAL_PARTITIONS)
                && !draft.has(Feature.SWITCHES)
                && draft.nodes < world.nodes.size()
                && wants(draft, Feature.HETEROGENEOUS, 0.3)) {
            String partition = timeline.oneOf(List.of(SiteMaker.MAIN, "top", "gpu"));
            draft.fields.put(
                    "furtherParts", "{tasks=" + timeline.between(1, 2) + "&nodes=1&partition=" + partition + "}");
        } else {
            maybe(draft, Feature.INTERACTIVE, 0.1, "interactive", true);
        }
        if (!draft.has(Feature.INTERACTIVE) && timeline.chance(0.4)) {
            draft.fields.put("requeue", Boolean.toString(timeline.chance(0.75)));
        }
        if (!draft.has(Feature.INTERACTIVE) && favourites.contains(Feature.CHECKPOINT) && timeline.chance(0.3)) {
            draft.fields.putAll(Map.of(
                    "checkpointSignal",
                    "USR1",
                    "checkpointInterval",
                    "90s",
                    "checkpointTimeout",
                    "10s",
                    "checkpointRestarts",
                    "2"));
        }
        if (timeline.chance(0.05)) {
            draft.fields.put("hold", "true");
        }
        if (favourites.contains(Feature.MAIL) && timeline.chance(0.2)) {
            draft.fields.put("mailType", "ALL");
        }
    }

    private void waitForOthers(Draft draft) {
        List<Store.Row> earlier =
                store.rows.stream().filter(row -> row.array == null).toList();
        if (wants(draft, Feature.SINGLETON, 0.25)) {
            draft.fields.putAll(Map.of("name", "twin", "dependency", "singleton"));
        } else if (!earlier.isEmpty() && wants(draft, Feature.DEPENDENCY, 0.4)) {
            draft.fields.put(
                    "dependency",
                    Stream.generate(() -> term(draft, timeline.oneOf(earlier)))
                            .limit(timeline.between(1, 2))
                            .collect(Collectors.joining(timeline.oneOf(List.of(",", "?")))));
            draft.fields.put("killOnInvalidDep", Boolean.toString(timeline.chance(0.5)));
        }
    }

    private String term(Draft draft, Store.Row parent) {
        String kind = draft.has(Feature.ARRAY) && !parent.tasks.isEmpty()
                ? "aftercorr"
                : timeline.oneOf(List.of("after", "afterany", "afterok", "afterok", "afternotok"));
        return kind + ":" + parent.job.id();
    }

    private Owner owner(Draft draft) {
        if (store.accounts.isEmpty() || timeline.chance(0.25)) {
            return timeline.oneOf(OWNERS);
        }
        draft.features.add(Feature.ACCOUNT_LIMITS);
        AccountConfig account = draft.nodes == 1 ? timeline.oneOf(store.accounts) : store.accounts.getFirst();
        draft.fields.put("account", account.name());
        if (account.budget() != null) {
            draft.features.add(Feature.BUDGET);
        }
        if (timeline.chance(0.3)) {
            draft.features.add(Feature.QOS);
            draft.fields.put("qos", "high");
        }
        return timeline.oneOf(SiteMaker.MEMBERS);
    }
}
