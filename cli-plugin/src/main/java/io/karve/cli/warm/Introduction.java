package io.karve.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.jobspec.value.Environment;
import io.karve.protocol.launch.ProcessLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a launcher first says of itself.
 *
 * @param workingDir empty if the folder has been removed
 * @param noInput whether standard input is /dev/null
 * @param oneOutput whether standard output and error are the same file
 * @param onTerminal whether standard error is a terminal, and standard output no pipe
 */
record Introduction(
        ProcessLimits limits,
        String workingDir,
        String host,
        boolean noInput,
        boolean oneOutput,
        boolean onTerminal,
        String program,
        List<String> words,
        Environment environment) {
    /** The kernel's limit for one argument or variable. */
    static final int LONGEST_WORD = 128 << 10;

    private static final int BYTES_PER_WORD = 16;

    static Introduction read(Wire wire, Share share) throws IOException {
        String[] printed = text(wire, share).split("\n", 3);
        if (printed.length < 3) {
            throw new IOException("a launcher did not give its limits");
        }
        var limits = new ProcessLimits(
                Integer.parseInt(printed[0], 8),
                printed[1].equals("unlimited") ? -1 : Long.parseLong(printed[1]) << 10);
        String workingDir = printed[2].substring(0, Math.max(0, printed[2].length() - 1));
        String host = text(wire, share);
        String facts = text(wire, share);
        String program = text(wire, share);
        var words = new ArrayList<String>();
        for (int left = Integer.parseInt(text(wire, share)); left > 0; left--) {
            words.add(text(wire, share));
        }
        var variables = new ByteArrayOutputStream();
        for (int left = Integer.parseInt(text(wire, share)); left > 0; left--) {
            variables.writeBytes(word(wire, share));
            variables.write(0);
        }
        return new Introduction(
                limits,
                workingDir,
                host,
                facts.contains("n"),
                facts.contains("m"),
                facts.contains("t"),
                program,
                List.copyOf(words),
                Environment.fromBytes(variables.toByteArray()));
    }

    private static String text(Wire wire, Share share) throws IOException {
        return new String(word(wire, share), UTF_8);
    }

    private static byte[] word(Wire wire, Share share) throws IOException {
        byte[] word = wire.word(LONGEST_WORD);
        share.received(word.length + BYTES_PER_WORD);
        return word;
    }
}
