package io.karve.cli.selection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.CallException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Commands from standard input, a line each, as scontrol and sacctmgr read them when given none. */
public final class Dialogue {
    private static final int LONGEST_LINE = 64 << 10;
    private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

    public interface Step {
        int run(List<String> words) throws IOException, InterruptedException;
    }

    private Dialogue() {}

    /** Goes on after a command that fails, and returns the highest exit code. */
    public static int run(String program, Caller caller, Step step) throws IOException, InterruptedException {
        int status = 0;
        String before = "";
        while (true) {
            caller.out().print(program + ": ");
            caller.out().flush();
            String line = readLine(caller).orElse("quit").strip();
            if (line.matches("(?i)exit|quit")) {
                caller.out().println();
                return status;
            }
            before = line.equals("!!") ? before : line;
            try {
                status = Math.max(status, before.isEmpty() || before.startsWith("#") ? 0 : step.run(words(before)));
            } catch (InvalidInputException | CallException e) {
                caller.out().flush();
                caller.err().println(Controls.masked(program + ": " + e.getMessage()));
                status = 1;
            }
        }
    }

    /** Absent at the end of the input. It takes no byte beyond the line. */
    public static Optional<String> readLine(Caller caller) throws IOException {
        var line = new ByteArrayOutputStream();
        for (int next = caller.in().read(); next != '\n'; next = caller.in().read()) {
            if (next < 0) {
                return line.size() == 0 ? Optional.empty() : Optional.of(line.toString(UTF_8));
            }
            if (line.size() == LONGEST_LINE) {
                throw new InvalidInputException("a line of input has at most " + LONGEST_LINE + " bytes");
            }
            line.write(next);
        }
        return Optional.of(line.toString(UTF_8));
    }

    /** Asks, and takes the end of the input for a no. */
    public static boolean agrees(Caller caller, String question) throws IOException {
        caller.out().print(question);
        caller.out().flush();
        return readLine(caller).orElse("").strip().matches("(?is)y.*");
    }

    private static List<String> words(String line) {
        if (!WORD.matcher(line).replaceAll("").isBlank()) {
            throw new InvalidInputException("a quote is never closed");
        }
        return WORD.matcher(line)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
    }
}
