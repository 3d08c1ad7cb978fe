package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.cli.manifest.Manifest;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The QOS that are defined, and those that are only named. */
final class QosList {
    static final String NORMAL = "normal";

    record Qos(String name, Keys keys, Fields spec) {}

    private final Notes notes;
    private final Map<String, Qos> defined = new LinkedHashMap<>();
    private final Set<String> onlyNamed = new LinkedHashSet<>();

    QosList(List<Keys> lines, Notes notes) {
        this.notes = notes;
        for (Keys keys : lines) {
            Qos earlier = defined.get(keys.head().lower());
            if (earlier != null) {
                notes.needless(keys.head(), "it is taken from " + earlier.keys().head().place);
                keys.takeRest();
            } else {
                notes.parse(keys.head(), _ -> Names.POLICY.apply(keys.head().lower()))
                        .ifPresentOrElse(name -> define(name, keys), keys::takeRest);
            }
        }
    }

    private void define(String name, Keys keys) {
        var spec = new Fields();
        defined.put(name, new Qos(name, keys, spec));
        keys.take("Description", "Descr")
                .filter(given -> !given.lower().equals(name))
                .ifPresent(given -> spec.set("description", given.value));
        var caps = new Caps(keys, notes);
        caps.shared(spec.in("limits"));
        caps.budget(spec);
        keys.take("ID");
        keys.take("UsageFactor")
                .filter(given -> !given.value.matches("1(\\.0*+)?"))
                .ifPresent(given -> notes.lost(given, "prices are those of partitions"));
        keys.take("Flags")
                .filter(given -> !given.value.isEmpty())
                .ifPresent(
                        given -> notes.lost(
                                given,
                                "a QOS has no flags: it overrides no other limit, and a job that could never run is always refused"));
    }

    /** Those of the names that can be used. */
    List<String> mention(Setting setting, List<String> names) {
        List<String> usable = names.stream()
                .flatMap(name -> notes.parse(setting, _ -> Names.POLICY.apply(name)).stream())
                .toList();
        for (String name : usable) {
            if (!name.equals(NORMAL) && !defined.containsKey(name) && onlyNamed.add(name)) {
                notes.lost(
                        setting,
                        "the limits and priority of QOS " + name
                                + " are in none of the files, so it has none; give them with --qos");
            }
        }
        return usable;
    }

    /** A partition's QOS only lends it its limits. */
    void lend(Partitions.Partition partition) {
        Stream.of("AllowQos", "DenyQos")
                .flatMap(key -> partition.keys().take(key).stream())
                .filter(given -> !given.lower().equals("all"))
                .forEach(given -> mention(given, given.lowerItems()));
        partition
                .keys()
                .take("QOS")
                .filter(given -> !given.lower().matches("|n/a"))
                .ifPresent(given -> {
                    Qos qos = defined.get(given.lower());
                    if (qos == null) {
                        notes.lost(given, "its limits are in none of the files; give them with --qos");
                        return;
                    }
                    partition.spec().set("limits", qos.spec().in("limits"));
                    if (!qos.spec().in("budget").isEmpty()) {
                        notes.lost(given, "a partition gets its limits, but can have no budget");
                    }
                });
    }

    Collection<Qos> defined() {
        return defined.values();
    }

    Map<Fields, Integer> priorities() {
        var priorities = new LinkedHashMap<Fields, Integer>();
        defined.values()
                .forEach(qos -> priorities.put(
                        qos.spec(), qos.keys().read(Values::count, "Priority").orElse(0)));
        return priorities;
    }

    Stream<Manifest> manifests() {
        var specs = new LinkedHashMap<String, Fields>();
        defined.forEach((name, qos) -> specs.put(name, qos.spec()));
        onlyNamed.forEach(name -> specs.put(name, new Fields()));
        var names = new Names("QOS", specs.keySet());
        return specs.entrySet().stream().map(qos -> names.manifest(qos.getKey(), qos.getValue()));
    }
}
