package io.karve.cli.pbs;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.karve.cli.command.Version;
import io.karve.cli.table.AsciiJson;
import io.karve.cli.table.Text;
import io.karve.cli.table.Timestamps;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The attributes of one job, queue, server or node, as the long listings show them. */
final class Stanza {
    static final Flag FORMAT = Flag.of("-F=json", "Print JSON");

    private final String name;

    /** Those whose names have the same part before a dot are next to each other. */
    private final Map<String, Object> attributes = new LinkedHashMap<>();

    Stanza(String name) {
        this.name = name;
    }

    /** An absent value is left out. */
    Stanza set(String attribute, @Nullable Object value) {
        if (value != null && !value.equals("")) {
            attributes.put(attribute, value);
        }
        return this;
    }

    Stanza set(String attribute, @Nullable Instant time, ZoneId zone) {
        return set(attribute, time == null ? null : Timestamps.ctime(time, zone));
    }

    static String truth(boolean value) {
        return value ? "True" : "False";
    }

    static boolean asksForJson(CommandLine line) {
        if (!line.last(FORMAT).orElse("json").equalsIgnoreCase("json")) {
            throw new InvalidInputException("-F takes only json");
        }
        return line.has(FORMAT);
    }

    void print(PrintStream out, String title, int indent) {
        var text = new StringBuilder(title).append(Controls.masked(name)).append('\n');
        attributes.forEach((attribute, value) -> text.repeat(' ', indent)
                .append(attribute)
                .append(" = ")
                .append(Controls.masked(
                        value instanceof List<?> items
                                ? items.stream().map(String::valueOf).collect(Collectors.joining(", "))
                                : value.toString()))
                .append('\n'));
        Text.printLine(out, text);
    }

    /** As in PBS, the key is missing where there are none. */
    static void printJson(PrintStream out, String key, Iterator<Stanza> stanzas, Instant now) throws IOException {
        JsonGenerator json = AsciiJson.to(out)
                .setPrettyPrinter(new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.NONE)));
        json.writeStartObject();
        json.writeNumberField("timestamp", now.getEpochSecond());
        json.writeStringField("pbs_version", Version.ofKarve());
        json.writeStringField("pbs_server", PbsId.SERVER);
        if (stanzas.hasNext()) {
            json.writeObjectFieldStart(key);
            while (stanzas.hasNext()) {
                stanzas.next().write(json);
            }
            json.writeEndObject();
        }
        json.writeEndObject();
        json.flush();
        out.println();
    }

    private void write(JsonGenerator json) throws IOException {
        json.writeObjectFieldStart(name);
        String open = "";
        for (Map.Entry<String, Object> attribute : attributes.entrySet()) {
            int dot = attribute.getKey().indexOf('.');
            String group = attribute.getKey().substring(0, Math.max(0, dot));
            if (!group.equals(open) && !open.isEmpty()) {
                json.writeEndObject();
            }
            if (!group.equals(open) && !group.isEmpty()) {
                json.writeObjectFieldStart(group);
            }
            open = group;
            json.writeFieldName(attribute.getKey().substring(dot + 1));
            switch (attribute.getValue()) {
                case Number number -> json.writeNumber(number.longValue());
                case List<?> items ->
                    json.writeArray(items.stream().map(String::valueOf).toArray(String[]::new), 0, items.size());
                case Object other -> json.writeString(other.toString());
            }
        }
        if (!open.isEmpty()) {
            json.writeEndObject();
        }
        json.writeEndObject();
    }
}
