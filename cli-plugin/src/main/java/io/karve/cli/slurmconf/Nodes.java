package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.cli.manifest.Manifest;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Memory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The site's nodes, and the sets that have names. */
final class Nodes {
    private static final int MOST_FEATURES = 64;
    private static final Function<String, String> FEATURE = Values.like(
            "[A-Za-z0-9][\\w.:=/+-]*", "a feature starts with a letter or digit, and may also have _ . : = / + -");

    record Node(
            String name, Machine machine, Keys keys, List<String> features, Map<String, String> labels, Fields spec) {}

    private final Notes notes;
    private final Map<String, Node> all = new LinkedHashMap<>();
    private final Map<String, List<String>> sets = new HashMap<>();
    private final Map<String, String> renamed = new HashMap<>();

    Nodes(Conf conf, Notes notes) {
        this.notes = notes;
        conf.nodes().forEach(this::define);
        var names = new Names("Node", all.keySet());
        all.forEach((name, node) -> {
            renamed.put(name, names.of(name));
            if (!name.equals(renamed.get(name))) {
                notes.differs(
                        node.machine().line(),
                        "Kubernetes names nodes in lower case and without underscores, so these are renamed");
            }
        });
        conf.nodeSets().forEach(this::defineSet);
        conf.downNodes().forEach(keys -> {
            List<Node> named = named(keys.head());
            drainReason(keys, "down").ifPresent(reason -> named.forEach(node -> drain(node.spec(), reason)));
        });
    }

    private void define(Keys keys) {
        Setting head = keys.head();
        List<String> names = Values.hosts(head, head.value, notes);
        if ((long) all.size() + names.size() > HostList.MAX_NAMES) {
            throw new InvalidInputException(head.place + ": a site may have at most " + HostList.MAX_NAMES + " nodes");
        }
        if (names.isEmpty()) {
            throw new InvalidInputException(head.place + ": NodeName names no node");
        }
        Machine machine = Machine.of(keys, notes);
        List<String> features =
                keys.take("Features", "Feature").map(this::features).orElse(List.of());
        Optional<Long> cores = reservedCores(keys, machine);
        Optional<Memory> memory = keys.read(Values::memory, "MemSpecLimit");
        Optional<Memory> disk = keys.read(Values::memory, "TmpDisk");
        Optional<String> drained = drainReason(keys, "idle");
        keys.take("Gres");
        keys.take("NodeHostname")
                .filter(hosts -> !hosts.value.equals(head.value))
                .ifPresent(hosts -> notes.lost(
                        hosts, "a node has the name of its Kubernetes node, and NodeName is taken for that"));
        notes.spend((long) names.size() * String.join(",", features).length());
        for (String name : names) {
            var spec = new Fields();
            if (!features.isEmpty()) {
                spec.set("features", features);
            }
            cores.ifPresent(spec.setter("reserved.cores"));
            memory.ifPresent(spec.setter("reserved.memory"));
            disk.ifPresent(spec.setter("tmpDisk"));
            drained.ifPresent(reason -> drain(spec, reason));
            Node earlier = all.putIfAbsent(name, new Node(name, machine, keys, features, new LinkedHashMap<>(), spec));
            if (earlier != null) {
                notes.contradiction(
                        head,
                        earlier.machine().line().cited(head)
                                + ", which has some of these nodes already and counts for them");
            }
        }
    }

    private void drain(Fields spec, String reason) {
        notes.spend(reason.length());
        spec.set("drain.reason", reason);
    }

    private List<String> features(Setting setting) {
        List<String> usable = setting.items().stream()
                .flatMap(word ->
                        notes.parse(setting, _ -> InvalidInputException.at(word, () -> FEATURE.apply(word))).stream())
                .toList();
        if (usable.size() > MOST_FEATURES) {
            notes.lost(setting, "a node keeps only its first " + MOST_FEATURES + " features");
        }
        return usable.stream().limit(MOST_FEATURES).toList();
    }

    private Optional<Long> reservedCores(Keys keys, Machine machine) {
        Optional<Long> listed = keys.take("CpuSpecList").flatMap(list -> {
            notes.differs(list, "as many cores are reserved, but Karve chooses which");
            return notes.parse(
                    list,
                    text -> Values.hosts(list, "[" + text + "]", notes).stream()
                            .map(cpu -> Long.parseLong(cpu.replaceAll("\\D", "")) / machine.threads())
                            .distinct()
                            .count());
        });
        Optional<Long> counted = keys.read(Values::count, "CoreSpecCount").map(Long::valueOf);
        return listed.or(() -> counted).filter(cores -> cores > 0);
    }

    private Optional<String> drainReason(Keys keys, String usual) {
        Optional<Setting> state = keys.take("State");
        Optional<Setting> reason = keys.take("Reason").filter(given -> !given.value.isEmpty());
        String word = state.map(Setting::lower).orElse(usual);
        if (Set.of("down", "drain", "drained", "fail", "failing", "future").contains(word)) {
            return Optional.of(reason.map(given -> given.value).orElse(word + " in slurm.conf"));
        }
        if (!Set.of("idle", "unknown", "up").contains(word)) {
            notes.lost(state.orElseThrow(), "a node is in use once its agent has joined, unless it is drained");
        }
        reason.ifPresent(given -> notes.needless(given, "the node is not out of use"));
        return Optional.empty();
    }

    private void defineSet(Keys keys) {
        var members = new ArrayList<String>();
        keys.take("Nodes").ifPresent(list -> named(list).forEach(node -> members.add(node.name())));
        keys.take("Feature").ifPresent(feature -> {
            notes.spend(all.size() * 8L);
            all.values().stream()
                    .filter(node -> node.features().contains(feature.value))
                    .forEach(node -> members.add(node.name()));
        });
        if (sets.put(keys.head().value, members) != null || all.containsKey(keys.head().value)) {
            notes.contradiction(keys.head(), "an earlier node or set of that name");
        }
    }

    /** The list may have ALL and sets. */
    List<Node> named(Setting list) {
        var found = new LinkedHashSet<String>();
        for (String name : Values.hosts(list, list.value, notes)) {
            Collection<String> members =
                    name.equalsIgnoreCase("all") ? all.keySet() : sets.getOrDefault(name, List.of(name));
            notes.spend(members.size() * 8L);
            found.addAll(members);
        }
        List<String> unknown =
                found.stream().filter(name -> !all.containsKey(name)).toList();
        if (!unknown.isEmpty()) {
            notes.contradiction(
                    list, "the NodeName lines, which lack " + Values.shown(unknown) + "; those are left out");
        }
        return found.stream().flatMap(name -> Stream.ofNullable(all.get(name))).toList();
    }

    Collection<Node> all() {
        return all.values();
    }

    String nameOf(String slurmName) {
        return renamed.getOrDefault(slurmName, slurmName);
    }

    HostList listOf(Collection<Node> nodes) {
        return HostList.sorted(nodes.stream().map(node -> nameOf(node.name())).toList());
    }

    /** The operator makes the Node of a host that has no settings. */
    Stream<Manifest> manifests() {
        return all.values().stream()
                .filter(node -> !node.spec().isEmpty() || !node.labels().isEmpty())
                .map(node -> new Manifest("Node", nameOf(node.name()), node.labels(), node.spec()));
    }
}
