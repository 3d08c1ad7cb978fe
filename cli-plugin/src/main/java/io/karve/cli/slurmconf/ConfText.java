package io.karve.cli.slurmconf;

import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The syntax that slurm.conf, gres.conf and topology.conf share. */
final class ConfText {
    private static final int DEEPEST = 16;
    private static final int LONGEST_PATH = 4096;
    private static final Pattern INCLUDE = Pattern.compile("(?is)include\\s++(?!=)(.+)");
    private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#");
    /** After "Key= " comes its value, unless that is the next key. */
    private static final Pattern PAIR =
            Pattern.compile("\\s*+(\\w++)\\s*+=(?:\\s++(?!\\w++\\s*+=))?(?:\"([^\"]*+)\"|([^\\s\"]*+))(?=\\s|$)");

    private final Sources sources;
    private final Notes notes;
    private String cluster = "";

    ConfText(Sources sources, Notes notes) {
        this.sources = sources;
        this.notes = notes;
    }

    /** Each line's settings, with included files in their places. */
    List<List<Setting>> read(String path) throws IOException {
        var lines = new ArrayList<List<Setting>>();
        read(List.of(path), lines);
        return lines;
    }

    private void read(List<String> chain, List<List<Setting>> lines) throws IOException {
        List<String> text = sources.lines(chain.getLast());
        var joined = new StringBuilder();
        int first = 0;
        for (int i = 0; i < text.size(); i++) {
            first = joined.isEmpty() ? i : first;
            String part = COMMENT.split(text.get(i), 2)[0].replace("\\#", "#").stripTrailing();
            boolean continued = part.endsWith("\\");
            joined.append(part, 0, part.length() - (continued ? 1 : 0));
            if (joined.isEmpty()) {
                continue;
            }
            String place = chain.getLast() + ":" + (first + 1);
            Sources.requireShort(place, joined);
            if (!continued || i == text.size() - 1) {
                take(joined.toString().strip(), place, chain, lines);
                joined.setLength(0);
            }
        }
    }

    private void take(String line, String place, List<String> chain, List<List<Setting>> lines) throws IOException {
        Matcher include = INCLUDE.matcher(line);
        if (include.matches()) {
            include(include.group(1).replace("\"", ""), place, chain, lines);
        } else if (!line.isEmpty()) {
            lines.add(settings(line, place));
        }
    }

    private void include(String given, String place, List<String> chain, List<List<Setting>> lines) throws IOException {
        String name = given.length() > LONGEST_PATH ? given : given.replace("%c", Setting.shortened(cluster));
        if (name.length() > LONGEST_PATH) {
            throw new InvalidInputException(place + ": a path may have at most " + LONGEST_PATH + " characters");
        }
        String pattern = name.startsWith("/") ? name : Sources.folderOf(chain.getLast()) + name;
        List<String> paths = sources.matching(pattern);
        if (paths.isEmpty()) {
            notes.lost(notes.setting(place, "Include", given), "no file matches " + Setting.shortened(pattern));
        }
        for (String path : paths) {
            var longer = new ArrayList<>(chain);
            longer.add(path);
            if (chain.contains(path)) {
                throw new InvalidInputException(
                        place + ": the files include each other: " + String.join(" > ", longer));
            }
            if (chain.size() == DEEPEST) {
                throw new InvalidInputException(
                        place + ": Include goes at most " + DEEPEST + " deep; do the files include each other?");
            }
            try {
                read(longer, lines);
            } catch (IOException e) {
                throw new InvalidInputException(place + ": cannot include " + e.getMessage());
            }
        }
    }

    private List<Setting> settings(String line, String place) {
        var settings = new ArrayList<Setting>();
        Matcher pair = PAIR.matcher(line);
        for (int at = 0; at < line.length(); at = pair.end()) {
            if (!pair.region(at, line.length()).lookingAt()) {
                throw new InvalidInputException(place + ": expected Key=value at \""
                        + Controls.masked(Setting.shortened(line.substring(at).strip()))
                        + "\"; a value with spaces goes between straight double quotes, and a comment after #");
            }
            settings.add(notes.setting(
                    place,
                    pair.group(1),
                    Objects.requireNonNullElse(pair.group(2), pair.group(3)).strip()));
            if (pair.group(1).equalsIgnoreCase("ClusterName")) {
                cluster = settings.getLast().lower();
            }
        }
        return settings;
    }
}
