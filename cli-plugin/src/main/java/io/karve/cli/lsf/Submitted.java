package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.submit.ScriptText;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Finds out what bsub's operands mean: a command for the shell, or a file with #BSUB lines. */
final class Submitted {
    private static final String NO_NAME = "bsub";

    private Submitted() {}

    static ScriptText text(List<String> words, boolean interactive, Caller caller) throws IOException {
        if (words.isEmpty()) {
            return interactive ? ScriptText.ofCommand("the shell", NO_NAME, ":") : ScriptText.ofInput(NO_NAME, caller);
        }
        if (String.join("", words).isBlank()) {
            throw new InvalidInputException("the command is empty");
        }
        return jobFile(words, caller).orElseGet(() -> ScriptText.ofCommand("the command", nameOf(words), line(words)));
    }

    private static Optional<ScriptText> jobFile(List<String> words, Caller caller) {
        try {
            if (!caller.describe(words.getFirst()).isRegular()) {
                return Optional.empty();
            }
            ScriptText file = ScriptText.ofFile(words, caller);
            return Optional.of(file)
                    .filter(_ -> !file.bytes().text().contains("\0")
                            && JobScript.dialectsOf(file.bytes().array()).contains(Dialect.LSF));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** As in LSF, the job's shell reads the words again, and only a later word with a blank in it stays one word. */
    static String line(List<String> words) {
        var line = new StringBuilder(words.getFirst());
        for (String word : words.subList(1, words.size())) {
            boolean whole = word.isEmpty() || word.chars().anyMatch(Character::isWhitespace);
            line.append(' ').append(whole ? "'" + word.replace("'", "'\\''") + "'" : word);
        }
        return line.toString();
    }

    /** Everyone sees a job's name, so it is only the program's. */
    private static String nameOf(List<String> words) {
        String first = String.join(" ", words).strip().split("[\\s;&|<>()]", 2)[0];
        return first.matches("[\\w./~+-]{0,900}[\\w.+-]") ? first.substring(first.lastIndexOf('/') + 1) : NO_NAME;
    }
}
