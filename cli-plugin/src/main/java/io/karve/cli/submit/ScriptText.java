package io.karve.cli.submit;

import io.karve.cli.command.Caller;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.script.JobScript;
import io.karve.jobspec.value.Bytes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's script as the command found it.
 *
 * @param label what messages call it
 * @param jobName the job's name unless an option gives one
 * @param path of the file, as it was typed
 */
public record ScriptText(
        String label,
        String jobName,
        Bytes bytes,
        List<String> args,
        @Nullable String path) {
    // One byte past the limit is enough to refuse, however long the input.
    private static final int LIMIT = JobScript.MAX_BYTES + 1;

    /** The first word names the file, and the others are its arguments. */
    public static ScriptText ofFile(List<String> words, Caller caller) throws IOException {
        String path = words.getFirst();
        try {
            return new ScriptText(
                    path,
                    path.substring(path.lastIndexOf('/') + 1),
                    new Bytes(caller.read(path, LIMIT)),
                    words.subList(1, words.size()),
                    path);
        } catch (IOException e) {
            throw new IOException("Unable to open file " + e.getMessage(), e);
        }
    }

    public static ScriptText ofInput(String jobName, Caller caller) throws IOException {
        return new ScriptText("standard input", jobName, new Bytes(caller.in().readNBytes(LIMIT)), List.of(), null);
    }

    /** A line for /bin/sh. */
    public static ScriptText ofCommand(String label, String jobName, String command) {
        return new ScriptText(label, jobName, Bytes.of("#!/bin/sh\n" + command + "\n"), List.of(), null);
    }

    /** A program and its arguments, which no shell splits or expands. */
    public static ScriptText ofProgram(String jobName, List<String> words) {
        return new ScriptText("the command", jobName, Bytes.of("#!/bin/sh\nexec \"$@\"\n"), words, null);
    }

    public JobScript read(Translation translation) {
        return JobScript.read(label, bytes.array(), translation);
    }
}
