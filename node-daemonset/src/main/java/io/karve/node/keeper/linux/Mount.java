package io.karve.node.keeper.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of a mount table. Reading it touches no file system, so a hung one does no harm. */
public record Mount(String device, String root, String point, String type, String source, List<String> options) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    public static List<Mount> all() throws IOException {
        return allIn(Path.of("/proc/thread-self/mountinfo"));
    }

    public static List<Mount> allIn(Path table) throws IOException {
        return new String(Files.readAllBytes(table), UTF_8)
                .lines()
                .map(Mount::parse)
                .toList();
    }

    private static Mount parse(String line) {
        List<String> fields = List.of(line.split(" ", -1));
        return new Mount(
                fields.get(2),
                unescape(fields.get(3)),
                unescape(fields.get(4)),
                fields.get(fields.indexOf("-") + 1),
                unescape(fields.get(fields.indexOf("-") + 2)),
                List.of(fields.getLast().split(",", -1)));
    }

    private static String unescape(String path) {
        return ESCAPE.matcher(path)
                .replaceAll(octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }
}
