package io.karve.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.lab.Ran;
import java.io.IOException;

/** A shell that stays, so that a command costs no more than a user's would. */
final class Terminal implements AutoCloseable {
    private static final String PROMPT = "the status is ";

    private final Process shell;

    Terminal(ProcessBuilder bash) throws IOException {
        shell = bash.redirectErrorStream(true).start();
    }

    /** Errors are part of the output. */
    Ran run(String command) throws IOException {
        var keys = shell.outputWriter(UTF_8);
        keys.write("{ " + command + "\n} </dev/null; printf '\\n" + PROMPT + "%d\\n' $?\n");
        keys.flush();
        var screen = shell.inputReader(UTF_8);
        var out = new StringBuilder();
        for (String line = screen.readLine(); line != null; line = screen.readLine()) {
            if (line.startsWith(PROMPT)) {
                return new Ran(
                        Integer.parseInt(line.substring(PROMPT.length())),
                        out.toString().strip(),
                        "");
            }
            out.append(line).append('\n');
        }
        throw new IOException("the shell ended during " + command + "\n" + out);
    }

    @Override
    public void close() {
        shell.descendants().forEach(ProcessHandle::destroyForcibly);
        shell.destroyForcibly().onExit().join();
    }
}
