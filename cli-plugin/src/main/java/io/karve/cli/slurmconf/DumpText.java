package io.karve.cli.slurmconf;

import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that sacctmgr writes: a dump, and a table of QOS. */
final class DumpText {
    private static final Pattern HEAD = Pattern.compile("(?is)(cluster|parent|account|user|qos)\\s*+-(.*)");
    /** A colon also stands in times and in gres/gpu:a100=2. */
    private static final Pattern NEXT_KEY = Pattern.compile("(?<!gres/\\w{1,64}):\\s*+(?=[A-Za-z]++\\s*+=)");

    private DumpText() {}

    /** "User - 'ada':Fairshare=5" comes as the settings User=ada and Fairshare=5. */
    static List<Keys> dump(String path, Sources sources, Notes notes) throws IOException {
        var entries = new ArrayList<Keys>();
        List<String> lines = sources.lines(path);
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String place = path + ":" + (i + 1);
            Sources.requireShort(place, line);
            Matcher head = HEAD.matcher(line);
            if (!head.matches()) {
                throw new InvalidInputException(
                        place + ": a line of sacctmgr dump begins with Cluster, Parent, Account,"
                                + " User or QOS and a dash, as in: Account - 'physics'");
            }
            entries.add(new Keys(settings(head.group(1) + "=" + head.group(2), place, notes), Map.of(), notes));
        }
        if (entries.isEmpty()) {
            throw new InvalidInputException(path + " is empty; make it with: sacctmgr dump CLUSTER file=" + path);
        }
        return entries;
    }

    private static List<Setting> settings(String line, String place, Notes notes) {
        var settings = new ArrayList<Setting>();
        Matcher next = NEXT_KEY.matcher(line);
        for (int at = 0; at < line.length(); ) {
            int start = line.indexOf('=', at) + 1;
            String key = line.substring(at, start - 1).strip();
            while (start < line.length() && Character.isWhitespace(line.charAt(start))) {
                start++;
            }
            boolean quoted = line.startsWith("'", start) || line.startsWith("\"", start);
            // sacctmgr does not escape an apostrophe, so a quote ends only where a key or the line's end follows.
            String value;
            boolean more = next.find(start);
            while (true) {
                value = line.substring(start, more ? next.start() : line.length())
                        .strip();
                notes.spend(value.length());
                if (!quoted || (value.length() > 1 && value.endsWith(value.substring(0, 1)))) {
                    break;
                }
                if (!more) {
                    throw new InvalidInputException(
                            place + ": the quote after " + key + " is not closed, or is not followed by :Key=value");
                }
                more = next.find();
            }
            settings.add(notes.setting(place, key, quoted ? value.substring(1, value.length() - 1) : value));
            at = more ? next.end() : line.length();
        }
        return settings;
    }

    /** A row comes as QOS=name and a setting for each cell that is filled. */
    static List<Keys> qosTable(String path, Sources sources, Notes notes) throws IOException {
        var entries = new ArrayList<Keys>();
        List<String> lines = sources.lines(path);
        List<String> header = List.of();
        for (int i = 0; i < lines.size(); i++) {
            String place = path + ":" + (i + 1);
            Sources.requireShort(place, lines.get(i));
            if (lines.get(i).isBlank()) {
                continue;
            }
            List<String> cells =
                    Stream.of(lines.get(i).split("\\|", -1)).map(String::strip).toList();
            if (header.isEmpty()) {
                header = cells;
                if (header.stream().noneMatch("name"::equalsIgnoreCase)) {
                    throw new InvalidInputException(
                            place + ": expected columns between |, Name among them, as from: sacctmgr -P show qos");
                }
            } else if (cells.size() != header.size()) {
                throw new InvalidInputException(
                        place + ": it has " + cells.size() + " columns between |, and the header " + header.size());
            } else if (!cells.equals(header)) {
                entries.add(new Keys(row(header, cells, place, notes), Map.of(), notes));
            }
        }
        if (entries.isEmpty()) {
            throw new InvalidInputException(path + " has no QOS; make it with: sacctmgr -P show qos");
        }
        return entries;
    }

    private static List<Setting> row(List<String> header, List<String> cells, String place, Notes notes) {
        var settings = new ArrayList<Setting>();
        for (int i = 0; i < cells.size(); i++) {
            if (header.get(i).equalsIgnoreCase("name")) {
                settings.addFirst(notes.setting(place, "QOS", cells.get(i)));
            } else if (!cells.get(i).isEmpty()) {
                settings.add(notes.setting(place, header.get(i), cells.get(i)));
            }
        }
        return settings;
    }
}
