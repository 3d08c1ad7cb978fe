package io.karve.cli.lsf;

import com.fasterxml.jackson.core.JsonGenerator;
import io.karve.cli.table.AsciiJson;
import io.karve.cli.table.Slot;
import io.karve.cli.table.Text;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table as LSF's -o describes it: {@code "jobid:8 stat name:-20 delimiter=','"}.
 *
 * @param cuts whether a value is cut to its width; a job's id never is
 * @param absent what stands for an empty value
 */
record Listing<T>(List<Slot<Cell<T>>> slots, String delimiter, boolean cuts, String absent) {
    static final Flag FORMAT = Flag.of("-o=FIELDS", "fields as NAME[:[-][WIDTH]], and delimiter='X'");
    static final Flag WIDE = Flag.of("-w", "do not cut values");
    static final Flag NO_HEADER = Flag.of("-noheader", "leave out the header");
    static final Flag JSON = Flag.of("-json", "print the fields as JSON");
    static final List<Flag> FLAGS = List.of(FORMAT, WIDE, NO_HEADER, JSON);

    private static final Pattern DELIMITER = Pattern.compile("(?i)\\bdelimiter=(?:'([^']*+)'|\"([^\"]*+)\"|(\\S++))");

    static <T> Listing<T> of(CommandLine line, String usual, String absent, List<Cell<T>> cells) {
        return line.last(FORMAT, format -> parse(format, true, "-", cells))
                .orElseGet(() -> parse(usual, !line.has(WIDE), absent, cells));
    }

    static <T> Listing<T> parse(String format, boolean cuts, String absent, List<Cell<T>> cells) {
        Matcher given = DELIMITER.matcher(format);
        String delimiter = given.find()
                ? IntStream.rangeClosed(1, 3)
                        .mapToObj(given::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow()
                : " ";
        List<Slot<Cell<T>>> slots = Stream.of(given.replaceAll("").strip().split("\\s+"))
                .map(word -> slot(word, cells))
                .toList();
        return new Listing<>(slots, delimiter, cuts, absent);
    }

    private static <T> Slot<Cell<T>> slot(String word, List<Cell<T>> cells) {
        String[] parts = word.split(":", 2);
        String name = parts[0].toLowerCase(Locale.ROOT);
        Cell<T> cell = cells.stream()
                .filter(known -> List.of(known.names().split(" ")).contains(name))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("<" + parts[0] + "> is not a field here; there are "
                        + cells.stream().map(Cell::name).collect(Collectors.joining(" "))));
        if (parts.length == 1) {
            return new Slot<>(cell, 0, false, "");
        }
        boolean right = parts[1].startsWith("-");
        String digits = parts[1].substring(right ? 1 : 0);
        return new Slot<>(cell, digits.isEmpty() ? cell.width() : Slot.parseWidth(digits), right, "");
    }

    /** Counts, and the names that users type, are of no use in part. */
    Listing<T> uncutUnless(boolean asked) {
        return new Listing<>(slots, delimiter, asked, absent);
    }

    boolean shows(Set<String> names) {
        return slots.stream().anyMatch(slot -> names.contains(slot.column().name()));
    }

    /** As text or JSON. The noun is what JSON counts. */
    void print(String command, String noun, List<T> rows, CommandLine line, PrintStream out) throws IOException {
        if (line.has(JSON)) {
            json(command, noun, rows.size(), rows.stream().map(this::record), out);
            return;
        }
        if (!line.has(NO_HEADER) && !rows.isEmpty()) {
            header(out);
        }
        rows.forEach(row -> line(cell -> cell.of(row), out));
    }

    void header(PrintStream out) {
        line(Cell::heading, out);
    }

    void line(Function<Cell<T>, String> values, PrintStream out) {
        var line = new StringBuilder();
        for (int at = 0; at < slots.size(); at++) {
            Slot<Cell<T>> slot = slots.get(at);
            String value = values.apply(slot.column());
            slot.append(line.append(at == 0 ? "" : delimiter), value.isEmpty() ? absent : cut(slot, value));
        }
        Text.printLine(out, line);
    }

    /** A name loses its start, since an element's index is at its end. */
    private String cut(Slot<Cell<T>> slot, String value) {
        String name = slot.column().name();
        int length = value.codePointCount(0, value.length());
        if (!cuts || name.equals("jobid") || slot.width() == 0 || length <= slot.width()) {
            return value;
        }
        return name.equals("job_name")
                ? "*" + value.substring(value.offsetByCodePoints(0, length - slot.width() + 1))
                : slot.cut(value, "");
    }

    Map<String, String> record(T row) {
        var record = new LinkedHashMap<String, String>();
        slots.forEach(slot -> record.put(slot.column().heading(), slot.column().of(row)));
        return record;
    }

    static void json(String command, String noun, long count, Stream<Map<String, String>> records, PrintStream out)
            throws IOException {
        try (JsonGenerator json = AsciiJson.to(out).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            json.writeStringField("COMMAND", command);
            json.writeNumberField(noun, count);
            json.writeArrayFieldStart("RECORDS");
            records.forEach(record -> write(record, json));
            json.writeEndArray();
            json.writeEndObject();
        }
        out.println();
    }

    private static void write(Map<String, String> record, JsonGenerator json) {
        try {
            json.writeStartObject();
            for (Map.Entry<String, String> field : record.entrySet()) {
                json.writeStringField(field.getKey(), field.getValue());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
