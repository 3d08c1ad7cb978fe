package io.karve.cli.editor;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A text in a file that only the caller can read. The file stays until it is discarded, so no failure loses an edit. */
public final class Editor {
    private final Caller caller;
    private final Console console;
    private final Path file;

    /** Only a process of the caller's own has a console. */
    public Editor(Caller caller, Console console, String name, String text) throws IOException {
        this.caller = caller;
        this.console = console;
        Path folder = Path.of(caller.workingDir())
                .resolve(variable("TMPDIR").orElse("/tmp"))
                .normalize();
        file = Files.writeString(Files.createTempFile(folder, name + "-", ""), text);
    }

    public String path() {
        return file.toString();
    }

    /** Runs the editor, and returns its exit code. */
    public int run() throws IOException, InterruptedException {
        String editor = variable("VISUAL").or(() -> variable("EDITOR")).orElse("vi");
        caller.out().flush();
        // Through a shell, since the variable may hold options too.
        return console.start(
                        List.of("/bin/sh", "-c", editor + " \"$1\"", "sh", path()),
                        caller.environment(),
                        caller.workingDir(),
                        false)
                .waitFor();
    }

    public void discard() throws IOException {
        Files.deleteIfExists(file);
    }

    private Optional<String> variable(String name) {
        return caller.environment().get(name).filter(value -> !value.isBlank());
    }
}
