package io.karve.cli.table;

import io.karve.jobspec.value.Controls;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** One of scontrol's paragraphs of Key=value pairs. */
public final class Detail {
    private static final Set<String> ABSENT = Set.of("(null)", "N/A");

    private record Key(String name, boolean isNumber) implements Datum {
        /** CPUAlloc becomes cpu_alloc, and TotalCPUs total_cpus. */
        @Override
        public String key() {
            return name.replace("QoS", "Qos")
                    .replaceAll("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|\\W+", "_")
                    .toLowerCase(Locale.ROOT);
        }
    }

    private final List<String[]> lines = new ArrayList<>();
    private final Set<String> numbers = new HashSet<>();

    /** Adds a line, from keys that are each followed by their value. */
    public void line(String... pairs) {
        lines.add(pairs);
    }

    /** Names the keys whose values are exported as numbers. */
    public void numbers(String... keys) {
        numbers.addAll(List.of(keys));
    }

    public void print(PrintStream out, boolean oneLine) {
        var text = new StringJoiner(oneLine ? " " : "\n   ", "", oneLine ? "" : "\n");
        for (String[] pairs : lines) {
            var line = new StringJoiner(" ");
            for (int i = 0; i < pairs.length; i += 2) {
                line.add(pairs[i] + "=" + Controls.masked(pairs[i + 1]));
            }
            text.merge(line);
        }
        Text.printLine(out, new StringBuilder(text.toString()));
    }

    /** A row for each paragraph, with every key that any of them has. */
    public static void export(Export export, PrintStream out, String name, List<Detail> details) {
        List<Map<Key, String>> rows = details.stream().map(Detail::values).toList();
        List<Key> keys = rows.stream().flatMap(row -> row.keySet().stream()).toList();
        export.open(out, name, true, keys).print(rows, (key, row) -> row.get(key));
    }

    private Map<Key, String> values() {
        var values = new LinkedHashMap<Key, String>();
        for (String[] pairs : lines) {
            for (int i = 0; i < pairs.length; i += 2) {
                values.put(
                        new Key(pairs[i], numbers.contains(pairs[i])),
                        ABSENT.contains(pairs[i + 1]) ? "" : pairs[i + 1]);
            }
        }
        return values;
    }
}
