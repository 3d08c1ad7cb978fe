package io.karve.cli.slurmconf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Wildcard;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The text of the files, up to one limit for all of them. */
final class Sources {
    private static final int MOST_MEGABYTES = 16;
    private static final int MOST_FILES = 2000;
    private static final int LONGEST_LINE = 100_000;

    private final ConfFiles files;
    private int bytesLeft = MOST_MEGABYTES << 20;
    private int visits;

    Sources(ConfFiles files) {
        this.files = files;
    }

    static String folderOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    List<String> lines(String path) throws IOException {
        visit(path);
        byte[] bytes = files.read(path, bytesLeft + 1);
        bytesLeft -= bytes.length;
        if (bytesLeft < 0) {
            throw new InvalidInputException(path + ": the files may have at most " + MOST_MEGABYTES + " MB together");
        }
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new InvalidInputException(path + " is not UTF-8 text; if it is UTF-16, save it as UTF-8");
        }
        return text.replace("\ufeff", "").replace('\u00a0', ' ').lines().toList();
    }

    static void requireShort(String place, CharSequence line) {
        if (line.length() > LONGEST_LINE) {
            throw new InvalidInputException(place + ": a line may have at most " + LONGEST_LINE + " characters");
        }
    }

    private void visit(String path) {
        if (++visits > MOST_FILES) {
            throw new InvalidInputException(
                    Setting.shortened(path) + ": at most " + MOST_FILES + " files and folders are read");
        }
    }

    Optional<String> beside(String path, String name) throws IOException {
        return files.list(folderOf(path)).contains(name) ? Optional.of(folderOf(path) + name) : Optional.empty();
    }

    /** In order of name, as a shell expands it. A path with no * or ? stands for itself. */
    List<String> matching(String pattern) throws IOException {
        List<String> found = List.of("");
        boolean searching = false;
        for (String part : pattern.split("(?<=/)", -1)) {
            searching |= part.contains("*") || part.contains("?");
            String name = part.replace("/", "");
            var longer = new ArrayList<String>();
            for (String folder : found) {
                if (!searching || name.isEmpty() || name.equals(".") || name.equals("..")) {
                    longer.add(folder + part);
                    continue;
                }
                visit(folder);
                files.list(folder).stream()
                        .filter(entry -> entry.startsWith(".") == name.startsWith(".")
                                && new Wildcard(name, true).matches(entry))
                        .sorted()
                        .forEach(entry -> longer.add(folder + entry + part.substring(name.length())));
            }
            found = longer;
        }
        return found;
    }
}
