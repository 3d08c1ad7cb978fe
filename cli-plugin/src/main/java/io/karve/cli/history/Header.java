package io.karve.cli.history;

import io.karve.jobspec.value.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Which columns a file has, and where. */
final class Header {
    /** One of each is needed. */
    private static final List<List<String>> NEEDED = List.of(
            List.of("JobID", "JobIDRaw"),
            List.of("User"),
            List.of("Submit"),
            List.of("Start"),
            List.of("End"),
            List.of("State"),
            List.of("AllocTRES", "AllocCPUS", "NCPUS"));

    private final Map<String, Integer> places = new HashMap<>();
    /** By the spellings that have been asked for, which spares each cell a change of case. */
    private final Map<String, Integer> asked = new HashMap<>();

    private final int width;

    /** As with sacct -p. */
    private final boolean endsInBar;

    Header(String line) {
        endsInBar = line.endsWith("|");
        String[] names = unended(line).split("\\|", -1);
        width = names.length;
        for (int i = 0; i < width; i++) {
            places.putIfAbsent(names[i].strip().toLowerCase(Locale.ROOT), i);
        }
        List<String> missing = NEEDED.stream()
                .filter(any -> any.stream().noneMatch(this::has))
                .map(List::getFirst)
                .toList();
        if (!missing.isEmpty()) {
            throw new InvalidInputException((missing.size() == NEEDED.size()
                            ? "expected the names of the columns between |, in UTF-8"
                            : "the header lacks " + String.join(", ", missing))
                    + "; make the file with: " + SacctFile.COMMAND);
        }
    }

    private String unended(String line) {
        return endsInBar && line.endsWith("|") ? line.substring(0, line.length() - 1) : line;
    }

    boolean has(String column) {
        return placeOf(column) >= 0;
    }

    int placeOf(String column) {
        return asked.computeIfAbsent(column, _ -> places.getOrDefault(column.toLowerCase(Locale.ROOT), -1));
    }

    /** sacct does not escape a | in a job's name. Only in the last column is it certain that this is where one belongs. */
    Row row(String line) {
        boolean nameIsLast = placeOf("JobName") == width - 1;
        String[] cells = unended(line).split("\\|", nameIsLast ? width : -1);
        if (cells.length != width) {
            throw new InvalidInputException("it has " + cells.length + " columns between |, and the header " + width
                    + (cells.length < width
                            ? "; is it cut short, or the rest of a name with a line break?"
                            : "; if a job's name has a |, make JobName the last column"));
        }
        return new Row(this, List.of(cells));
    }
}
