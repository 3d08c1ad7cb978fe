package io.karve.cli.slurmconf;

import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The lines of slurm.conf by what they describe, each with the defaults that stood before it. */
record Conf(
        String file, Keys cluster, List<Keys> nodes, List<Keys> partitions, List<Keys> nodeSets, List<Keys> downNodes) {
    private static final int MOST_DEFAULTS = 100;

    static Conf of(String file, List<List<Setting>> lines, Notes notes) {
        if (lines.isEmpty()) {
            throw new InvalidInputException(file + " has no settings");
        }
        Set<String> kinds = Set.of("nodename", "partitionname", "nodeset", "downnodes", "frontendname");
        Map<String, List<List<Setting>>> byKind = lines.stream()
                .collect(Collectors.groupingBy(
                        line -> kinds.contains(line.getFirst().lowerKey())
                                ? line.getFirst().lowerKey()
                                : ""));
        Function<String, List<Keys>> kind = name -> withDefaults(byKind.getOrDefault(name, List.of()), notes);
        kind.apply("frontendname").forEach(line -> line.drop("each node runs its own agent"));
        List<Setting> general = byKind.getOrDefault("", List.of()).stream()
                .flatMap(List::stream)
                .toList();
        return new Conf(
                file,
                new Keys(general, Map.of(), notes),
                kind.apply("nodename"),
                kind.apply("partitionname"),
                kind.apply("nodeset"),
                kind.apply("downnodes"));
    }

    private static List<Keys> withDefaults(List<List<Setting>> lines, Notes notes) {
        var described = new ArrayList<Keys>();
        var unused = new ArrayList<Setting>();
        Map<String, Setting> defaults = Map.of();
        for (List<Setting> line : lines) {
            if (!line.getFirst().lower().equals("default")) {
                described.add(new Keys(line, defaults, notes));
                unused.clear();
                continue;
            }
            line.getFirst().take();
            notes.spend(MOST_DEFAULTS);
            defaults = new HashMap<>(defaults);
            for (Setting setting : line.subList(1, line.size())) {
                setting.replaced = defaults.put(setting.lowerKey(), setting);
                unused.add(setting);
            }
            if (defaults.size() > MOST_DEFAULTS) {
                throw new InvalidInputException(
                        line.getFirst().place + ": DEFAULT may have at most " + MOST_DEFAULTS + " keys");
            }
        }
        for (Setting setting : unused) {
            setting.replaced = null;
            notes.lost(setting, "a DEFAULT holds only for later lines, and there is none");
        }
        return described;
    }
}
