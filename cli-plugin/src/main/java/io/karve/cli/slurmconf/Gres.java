package io.karve.cli.slurmconf;

import io.karve.cli.manifest.Fields;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The nodes' Gres= and gres.conf. GPUs are only checked, since Karve discovers them. */
final class Gres {
    private static final int MOST_KINDS = 64;
    private static final int MOST_DEVICES = 256;
    private static final Pattern COUNT = Pattern.compile("(?i)(\\d{1,18})([kmgtp]?)");
    private static final Pattern FILES = Pattern.compile("(/[^\\[\\],]*+)(?:(\\[[^\\]]*+])([^\\[\\],]*+))?(?:,|$)");
    private static final Function<String, String> NAME = Values.like(
            "[a-z][a-z0-9_.-]{0,62}", "a resource's name starts with a letter, and may also have digits and _ . -");

    /** One line of gres.conf. */
    private record Stock(Setting line, long count, List<String> devices) {}

    private final Nodes nodes;
    private final Notes notes;
    private final Map<String, Map<String, List<Stock>>> stocks = new HashMap<>();

    Gres(Nodes nodes, Notes notes) {
        this.nodes = nodes;
        this.notes = notes;
    }

    void carry(Keys cluster, List<List<Setting>> gresConf) {
        gresConf.forEach(line -> read(new Keys(line, Map.of(), notes)));
        Set<String> types =
                Set.copyOf(cluster.take("GresTypes").map(Setting::lowerItems).orElse(List.of()));
        var asked = new HashMap<Setting, Map<String, Long>>();
        for (Nodes.Node node : nodes.all()) {
            Optional<Setting> given = node.keys().take("Gres");
            Map<String, Long> counts = given.map(gres -> asked.computeIfAbsent(gres, _ -> counts(gres, types)))
                    .orElse(Map.of());
            Map<String, List<Stock>> own = stocks.getOrDefault(node.name(), Map.of());
            own.forEach((name, lines) -> {
                if (!counts.containsKey(name)
                        && lines.getFirst().line().lowerKey().equals("nodename")) {
                    notes.contradiction(
                            lines.getFirst().line(),
                            node.machine().line().cited(lines.getFirst().line()) + ", whose Gres has no " + name);
                }
            });
            var entries = new ArrayList<Fields>();
            counts.forEach((name, count) -> entry(given.orElseThrow(), name, count, own.getOrDefault(name, List.of()))
                    .ifPresent(entries::add));
            if (!entries.isEmpty()) {
                node.spec().set("gres", entries);
            }
        }
    }

    private Optional<Fields> entry(Setting gres, String name, long count, List<Stock> lines) {
        long stocked = lines.stream().mapToLong(Stock::count).sum();
        if (!lines.isEmpty() && stocked != count) {
            notes.contradiction(
                    gres, lines.getFirst().line().place + ", by which there are " + stocked + " of " + name);
        }
        if (isGpu(name)) {
            return Optional.empty();
        }
        List<String> devices =
                lines.stream().flatMap(line -> line.devices().stream()).toList();
        notes.spend(20 + devices.stream().mapToLong(String::length).sum());
        var entry = new Fields().set("name", name);
        if (devices.size() == count && count > 0 && count <= MOST_DEVICES) {
            return Optional.of(entry.set("devices", devices));
        }
        if (!devices.isEmpty()) {
            notes.lost(
                    lines.getFirst().line(),
                    "each unit needs a device file of its own, at most " + MOST_DEVICES + ", so " + name
                            + " is only counted");
        }
        String text = Resources.text(count);
        boolean isPlain = count <= Integer.MAX_VALUE && text.equals(Long.toString(count));
        return Optional.of(entry.set("count", isPlain ? (Object) count : text));
    }

    private static boolean isGpu(String name) {
        return Set.of("gpu", "mps", "shard").contains(name);
    }

    /** Reads name[:type][:no_consume][:count], and adds up the types. */
    private Map<String, Long> counts(Setting gres, Set<String> types) {
        var counts = new LinkedHashMap<String, Long>();
        for (String item : gres.lower().replaceAll("\\([^()]*+\\)", "").split(",", -1)) {
            var parts = new ArrayList<>(List.of(item.strip().split(":", -1)));
            String name = parts.removeFirst();
            if (item.isBlank() || notes.parse(gres, _ -> NAME.apply(name)).isEmpty()) {
                continue;
            }
            String count = !parts.isEmpty() && COUNT.matcher(parts.getLast()).matches() ? parts.removeLast() : "1";
            if (!types.contains(name)) {
                notes.contradiction(gres, "GresTypes, which lacks " + name);
            }
            if (parts.contains("no_consume") || counts.size() == MOST_KINDS) {
                notes.lost(
                        gres,
                        "a node has at most " + MOST_KINDS + " resources, and all are consumed; make " + name
                                + " a feature");
                continue;
            }
            explain(gres, name, parts);
            notes.parse(gres, _ -> amount(count)).ifPresent(amount -> counts.merge(name, amount, Long::sum));
        }
        return counts;
    }

    private void explain(Setting gres, String name, List<String> type) {
        if (name.equals("gpu") && type.isEmpty()) {
            notes.needless(gres, "GPUs are discovered");
        } else if (name.equals("gpu")) {
            notes.differs(
                    gres,
                    "GPUs and their models are discovered; check that sinfo -o %G has the names that jobs ask for");
        } else if (isGpu(name)) {
            notes.lost(gres, "jobs share a GPU only as MIG instances, and not by " + name);
        } else if (!type.isEmpty()) {
            notes.lost(gres, "only GPUs have types, so all of " + name + " are counted together");
        }
    }

    private static long amount(String text) {
        Matcher count = COUNT.matcher(text);
        if (count.matches()) {
            int shift = count.group(2).isEmpty()
                    ? 0
                    : 10 * ("kmgtp".indexOf(count.group(2).toLowerCase(Locale.ROOT)) + 1);
            if (Long.parseLong(count.group(1)) <= 1L << 50 >> shift) {
                return Long.parseLong(count.group(1)) << shift;
            }
        }
        throw new InvalidInputException("expected a count of at most 1P, such as 4 or 100G");
    }

    private void read(Keys line) {
        Optional<Setting> hosts = line.take("NodeName");
        Optional<Setting> named = line.take("Name");
        if (named.isEmpty()) {
            return;
        }
        String name = named.get().lower();
        List<String> devices = line.take("File", "Files")
                .flatMap(files -> notes.parse(files, _ -> files(files)))
                .orElse(List.of());
        var stock = new Stock(
                hosts.orElse(named.get()),
                line.read(Gres::amount, "Count").orElse((long) Math.max(1, devices.size())),
                devices);
        notes.spend(hosts.isPresent() ? 0 : nodes.all().size() * 40L);
        for (Nodes.Node node : hosts.<Collection<Nodes.Node>>map(nodes::named).orElse(nodes.all())) {
            stocks.computeIfAbsent(node.name(), _ -> new LinkedHashMap<>())
                    .computeIfAbsent(name, _ -> new ArrayList<>())
                    .add(stock);
        }
        if (isGpu(name)) {
            notes.needless(named.get(), "GPUs, their files and their nearest cores are discovered");
            line.takeRest();
        } else {
            Stream.of("Type", "Cores", "CPUs", "Links")
                    .flatMap(key -> line.take(key).stream())
                    .forEach(setting -> notes.lost(setting, "only GPUs have types and places"));
            line.take("Flags")
                    .filter(flags -> !flags.lower().equals("countonly"))
                    .ifPresent(flags -> notes.lost(flags, "resources have no flags"));
        }
    }

    private List<String> files(Setting setting) {
        var files = new ArrayList<String>();
        Matcher part = FILES.matcher(setting.value);
        for (int at = 0; at < setting.value.length(); at = part.end()) {
            if (!part.region(at, setting.value.length()).lookingAt()) {
                throw new InvalidInputException("expected absolute paths, such as /dev/fpga[0-3]");
            }
            for (String number : part.group(2) == null ? List.of("") : Values.hosts(setting, part.group(2), notes)) {
                notes.spend(part.end() - at);
                files.add(part.group(1) + number + Objects.requireNonNullElse(part.group(3), ""));
            }
        }
        return files;
    }
}
