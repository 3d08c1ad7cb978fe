package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.cli.manifest.Manifest;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** PartitionName lines, under the defaults that the cluster's own keys give. */
final class Partitions {
    private static final Function<String, String> NAME =
            Values.like("\\w[\\w.+-]{0,252}", "a partition's name is letters, digits and _ . + -");

    record Partition(String name, Keys keys, Fields spec) {}

    private final Nodes nodes;
    private final Rules rules;
    private final Notes notes;
    private final Map<String, Partition> all = new LinkedHashMap<>();
    private final Optional<Setting> linear;
    private final Map<String, Optional<Setting>> general = new HashMap<>();

    Partitions(Conf conf, Nodes nodes, Rules rules, Notes notes) {
        Keys cluster = conf.cluster();
        this.nodes = nodes;
        this.rules = rules;
        this.notes = notes;
        linear = cluster.take("SelectType").filter(type -> type.lower().equals("select/linear"));
        selection(cluster);
        Stream.of("DefMemPerCPU", "DefMemPerNode", "DefMemPerGPU", "DefCpuPerGPU", "MaxMemPerNode")
                .forEach(key -> general.put(key, cluster.take(key)));
        for (Keys keys : conf.partitions()) {
            Partition earlier = all.get(keys.head().value);
            if (earlier != null) {
                notes.contradiction(
                        keys.head(), earlier.keys().head().cited(keys.head()) + ", which is the one that counts");
                keys.takeRest();
            } else {
                notes.parse(keys.head(), NAME)
                        .ifPresentOrElse(
                                name -> all.put(name, new Partition(name, keys, new Fields())), keys::takeRest);
            }
        }
        chooseDefault(conf.file());
        all.values().forEach(this::carry);
    }

    private void selection(Keys keys) {
        keys.take("SelectTypeParameters").ifPresent(given -> {
            List<String> units = given.lowerItems().stream()
                    .filter(word -> word.matches("cr_(cpu|core|socket|memory)(_memory)?"))
                    .toList();
            given.lowerItems().stream()
                    .filter(word -> !units.contains(word))
                    .forEach(word -> notes.lost(given, "there is no setting like " + word.toUpperCase(Locale.ROOT)));
            if (!units.equals(List.of("cr_core_memory"))) {
                notes.differs(given, "jobs always get whole cores, and memory is always counted and enforced");
            }
        });
    }

    private void chooseDefault(String file) {
        List<Partition> wanted = all.values().stream()
                .filter(partition -> partition.keys().yes("Default").isPresent())
                .toList();
        if (wanted.isEmpty()) {
            notes.differs(file, "no partition says Default=YES; give one default: true, or have jobs name theirs");
            return;
        }
        wanted.getLast().spec().set("default", true);
        wanted.subList(0, wanted.size() - 1)
                .forEach(partition -> notes.contradiction(
                        partition.keys().yes("Default").orElseThrow(),
                        "that of partition " + wanted.getLast().name() + ", which is the one that counts"));
    }

    private void carry(Partition partition) {
        Keys keys = partition.keys();
        Fields spec = partition.spec();
        List<Nodes.Node> members = members(partition);
        List<Machine> machines =
                members.stream().map(Nodes.Node::machine).distinct().toList();
        if (machines.stream().anyMatch(Machine::countsThreads)) {
            spec.set("countThreads", true);
            machines.stream()
                    .filter(machine -> !machine.countsThreads() && machine.threads() > 1)
                    .findFirst()
                    .ifPresent(machine -> notes.differs(
                            keys.head(),
                            "its CPUs are threads on all nodes, also on " + machine.line().value
                                    + ", where Slurm counts cores"));
        }
        keys.take("State").ifPresent(state -> state(state, spec));
        times(keys, spec);
        sizes(keys, spec, members.size());
        memory(partition, machines);
        sharing(partition);
        allow(keys, "AllowGroups", Setting::items, spec.setter("allow.groups"));
        allow(keys, "AllowAccounts", Setting::lowerItems, spec.setter("allow.accounts"));
        allow(keys, "AllowQos", Setting::lowerItems, spec.setter("allow.qos"));
        rules.bars(keys, partition.name(), nodes);
        selection(keys);
        SiteSettings.rootJobs(keys, notes);
    }

    private List<Nodes.Node> members(Partition partition) {
        Optional<Setting> list = partition.keys().take("Nodes");
        List<Nodes.Node> members = list.map(nodes::named).orElse(List.of());
        if (list.filter(given -> given.lower().equals("all")).isPresent()) {
            return members;
        }
        if (members.isEmpty()) {
            partition.spec().set("nodeSelector", Map.of("karve.io/spare", "true"));
            notes.differs(
                    partition.keys().head(),
                    "it has no nodes, which in Karve would mean all, so it takes those labelled karve.io/spare=true");
        } else {
            partition.spec().set("nodes", nodes.listOf(members));
        }
        return members;
    }

    private void state(Setting state, Fields spec) {
        switch (state.lower()) {
            case "up" -> {}
            case "down" -> spec.set("state", "Down");
            case "drain" -> spec.set("state", "Drain");
            case "inactive" -> {
                spec.set("state", "Drain");
                notes.differs(state, "it becomes Drain, which takes no jobs either");
            }
            default -> notes.lost(state, "expected UP, DOWN, DRAIN or INACTIVE");
        }
    }

    private void times(Keys keys, Fields spec) {
        Optional<TimeLimit> most = keys.read(Values::time, "MaxTime");
        Optional<TimeLimit> usual = keys.read(Values::time, "DefaultTime");
        if (usual.isPresent() && most.filter(usual.get()::exceeds).isPresent()) {
            notes.contradiction(
                    keys.take("DefaultTime").orElseThrow(),
                    "MaxTime=" + most.get() + " of " + keys.head() + ", which stands in for it");
        } else {
            usual.ifPresent(spec.setter("defaultTime"));
        }
        most.ifPresent(spec.setter("maxTime"));
    }

    private void sizes(Keys keys, Fields spec, int members) {
        Optional<Integer> most = keys.read(Values::limit, "MaxNodes");
        int least = keys.read(Values::count, "MinNodes").orElse(1);
        if (most.filter(count -> count == 0).isPresent()) {
            notes.lost(
                    keys.take("MaxNodes").orElseThrow(),
                    "a job has at least one node; to close a partition, set its state");
        }
        if (least > 1 && least > Math.min(members, most.orElse(members))) {
            notes.contradiction(
                    keys.take("MinNodes").orElseThrow(),
                    "the most nodes that a job of " + keys.head() + " can have, so it is left out");
        } else if (least > 1) {
            spec.set("minNodes", least);
        }
        most.filter(count -> count > 0).ifPresent(spec.setter("maxNodes"));
        keys.read(Values::limit, "MaxCPUsPerNode").filter(cpus -> cpus > 0).ifPresent(cpus -> {
            spec.set("maxCpusPerNode", cpus);
            notes.differs(
                    keys.take("MaxCPUsPerNode").orElseThrow(),
                    "it limits each job, and not the partition's jobs together");
        });
    }

    private Optional<Setting> inherited(Keys keys, String key) {
        return keys.take(key).or(() -> general.getOrDefault(key, Optional.empty()));
    }

    private void memory(Partition partition, List<Machine> machines) {
        Keys keys = partition.keys();
        boolean own = keys.take("DefMemPerCPU").isPresent()
                || keys.take("DefMemPerNode").isPresent();
        Function<String, Optional<Setting>> lookUp = key -> (own ? keys.take(key) : inherited(keys, key))
                .filter(given -> notes.parse(given, Values::memory).isPresent());
        Optional<Setting> perCpu = lookUp.apply("DefMemPerCPU");
        Optional<Setting> perNode = lookUp.apply("DefMemPerNode");
        if (perCpu.isPresent() && perNode.isPresent()) {
            notes.contradiction(perNode.get(), perCpu.get().cited(perNode.get()) + ", which is the one that counts");
        } else {
            perNode.ifPresent(given -> rules.defaultOf(given, partition.name(), "memory", Memory.parse(given.value)));
        }
        perCpu.ifPresent(given -> {
            Memory each = Memory.parse(given.value);
            partition.spec().set("defaultMemoryPerCpu", each);
            machines.forEach(machine -> machine.memory()
                    .filter(has -> has.megabytes() / each.megabytes() < machine.cpus())
                    .ifPresent(has -> notes.contradiction(
                            given,
                            "RealMemory=" + has.megabytes() + " of "
                                    + machine.line().cited(given) + ": jobs without --mem fill the memory with "
                                    + has.megabytes() / each.megabytes() + " of its " + machine.cpus() + " CPUs")));
        });
        inherited(keys, "MaxMemPerNode")
                .flatMap(given -> notes.parse(given, Values::memory))
                .ifPresent(partition.spec().setter("maxMemoryPerNode"));
        inherited(keys, "DefMemPerGPU")
                .ifPresent(given -> notes.parse(given, Values::memory)
                        .ifPresent(each -> rules.defaultOf(given, partition.name(), "memoryPerGpu", each)));
        inherited(keys, "DefCpuPerGPU")
                .ifPresent(given -> notes.parse(given, Values.between(1, 65_535))
                        .ifPresent(each -> rules.defaultOf(given, partition.name(), "cpusPerGpu", each)));
    }

    private void sharing(Partition partition) {
        linear.ifPresent(given -> rules.wholeNodes(given, partition.name()));
        partition.keys().take("OverSubscribe", "Shared").ifPresent(given -> {
            if (given.lower().equals("exclusive")) {
                rules.wholeNodes(given, partition.name());
            } else if (!Set.of("no", "force:1", "yes:1").contains(given.lower())) {
                notes.lost(given, "jobs share nodes, but never a core");
            }
        });
    }

    private static void allow(Keys keys, String key, Function<Setting, List<String>> names, Consumer<Object> field) {
        keys.take(key)
                .filter(given -> !given.lower().equals("all"))
                .map(names)
                .filter(list -> !list.isEmpty())
                .ifPresent(field);
    }

    Collection<Partition> all() {
        return all.values();
    }

    Stream<Manifest> manifests() {
        var names = new Names("Partition", all.keySet());
        return all.values().stream().map(partition -> names.manifest(partition.name(), partition.spec()));
    }
}
