package io.karve.jobspec.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.Dialect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A comment that starts with a word, as a directive does.
 *
 * @param firstCommand the line of the script's first command if that is above this one, or else 0
 */
record MarkedLine(int number, boolean isIndented, String mark, String rest, int firstCommand) {
    private static final Pattern MARKED = Pattern.compile("(\\h*+)#([A-Za-z]++|\\$)(:?)(.*)", Pattern.DOTALL);
    private static final Pattern OPTION = Pattern.compile("\\h*+" + DirectiveWords.DASH);
    private static final Pattern HERE_DOCUMENT =
            Pattern.compile("(?<!<)<<-?\\h*+(?:'([^']++)'|\"([^\"]++)\"|\\\\?([A-Za-z_!][\\w.-]*+))");

    /** Those outside here-documents. Line numbers are those of the file that the user sees. */
    static List<MarkedLine> in(byte[] script) {
        var found = new ArrayList<MarkedLine>();
        var openHereDocuments = new ArrayDeque<String>();
        int firstCommand = 0;
        int number = 0;
        for (String line : new String(script, UTF_8).replace("\uFEFF", "").split("\n", -1)) {
            number++;
            String text = line.strip();
            if (!openHereDocuments.isEmpty()) {
                if (text.equals(openHereDocuments.getFirst())) {
                    openHereDocuments.removeFirst();
                }
            } else if (text.startsWith("#")) {
                Matcher marked = MARKED.matcher(line.stripTrailing());
                if (marked.matches()) {
                    found.add(new MarkedLine(
                            number,
                            !marked.group(1).isEmpty(),
                            marked.group(2) + marked.group(3),
                            marked.group(4),
                            firstCommand));
                }
            } else if (!text.isEmpty()) {
                firstCommand = firstCommand == 0 ? number : firstCommand;
                if (text.contains("<<")) {
                    noteHereDocuments(text, openHereDocuments);
                }
            }
        }
        return found;
    }

    private static void noteHereDocuments(String command, Deque<String> open) {
        Matcher start = HERE_DOCUMENT.matcher(command);
        while (start.find()) {
            Stream.of(start.group(1), start.group(2), start.group(3))
                    .filter(Objects::nonNull)
                    .forEach(open::add);
        }
    }

    boolean hasOption() {
        return OPTION.matcher(rest).lookingAt();
    }

    /** The dialect whose directive this is, wherever it stands. */
    Optional<Dialect> dialect() {
        for (Dialect dialect : Dialect.values()) {
            // Without an option, #$ begins a line of code that was commented out, such as #$HOME/run.
            if (dialect.mark().equals(mark) && (dialect != Dialect.SGE || hasOption())) {
                return Optional.of(dialect);
            }
        }
        return Optional.empty();
    }
}
