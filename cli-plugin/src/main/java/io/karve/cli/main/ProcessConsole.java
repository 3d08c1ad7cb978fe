package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Console;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.Signal;
import io.karve.protocol.step.Window;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** This process's terminal, which is read and set with stty, and the programs that it starts. */
final class ProcessConsole implements Console {
    private static final String STTY = "/bin/stty";
    /** The other screen, no cursor, and lines that are cut and not wrapped. */
    private static final String TAKE_SCREEN = "\033[?1049h\033[?25l\033[?7l";

    private static final String RETURN_SCREEN = "\033[m\033[?7h\033[?25h\033[?1049l";

    /** The terminal that one of this process's streams is. */
    static Optional<String> terminalOf(int stream) {
        try {
            return Optional.of(Files.readSymbolicLink(Path.of("/proc/self/fd/" + stream))
                            .toString())
                    .filter(path -> path.matches("/dev/(pts/|tty|console).*"));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<Window> window() {
        try {
            String[] size = run(STTY, "size").split(" ", 2);
            return Optional.of(new Window(Integer.parseInt(size[0]), Integer.parseInt(size[1])));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public void onResize(Runnable action) {
        ProcessSignals.handle(Signal.WINCH, action);
    }

    @Override
    public Closeable rawMode() throws IOException {
        String saved = run(STTY, "-g");
        String raw = run("/bin/sh", "-c", "$0 raw -echo -iexten && $0 -g", STTY);
        String terminal = Files.readSymbolicLink(Path.of("/proc/self/fd/0")).toString();
        // A shell that has taken the terminal back has set it as it likes.
        Closeable will = leave(
                List.of(
                        "/bin/sh",
                        "-c",
                        "[ \"$($0 -F \"$1\" -g)\" = $2 ] && $0 -F \"$1\" $3",
                        STTY,
                        terminal,
                        raw,
                        saved),
                Environment.EMPTY);
        return () -> {
            try (will) {
                run(STTY, saved);
            } catch (IOException e) {
                // The terminal has been closed, so nothing is left to restore.
            }
        };
    }

    @Override
    public boolean hasScreen() {
        return terminalOf(0).isPresent() && terminalOf(1).isPresent();
    }

    @Override
    public Closeable fullScreen(PrintStream out) throws IOException {
        String terminal = terminalOf(1).orElseThrow();
        Closeable will =
                leave(List.of("/bin/sh", "-c", "printf %s \"$1\" >\"$0\"", terminal, RETURN_SCREEN), Environment.EMPTY);
        Closeable mode = rawMode();
        out.print(TAKE_SCREEN);
        return () -> {
            try (will;
                    mode) {
                out.print(RETURN_SCREEN);
                out.flush();
            }
        };
    }

    @Override
    public Closeable onDeath(List<String> words, Environment variables) throws IOException {
        return leave(
                Stream.concat(Stream.of(launcher().toString()), words.stream()).toList(), variables);
    }

    /** The command runs when a pipe from this process ends. Its own session shields it from the terminal. */
    private static Closeable leave(List<String> command, Environment variables) throws IOException {
        var waiter = new ProcessBuilder("/usr/bin/setsid", "/bin/sh", "-c", "read -r line; exec \"$@\"", "sh")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        waiter.command().addAll(command);
        set(waiter, variables);
        Process waiting = waiter.start();
        return () -> {
            waiting.toHandle().destroyForcibly();
            var _ = waiting.onExit().join();
        };
    }

    @Override
    public Process start(List<String> command, Environment environment, String dir, boolean withSrun)
            throws IOException {
        var program = new ProcessBuilder("/usr/bin/env", "--")
                .directory(new File(dir))
                .inheritIO();
        // Through env, so that the program is looked for on the PATH that it gets.
        program.command().addAll(command);
        program.environment().keySet().removeIf(name -> environment.get(name).isEmpty());
        set(program, environment);
        if (!withSrun) {
            return program.start();
        }
        Path folder = Files.createTempDirectory("karve-salloc-");
        Files.createSymbolicLink(folder.resolve("srun"), launcher());
        var _ = leave(List.of("/bin/rm", "-r", folder.toString()), Environment.EMPTY);
        program.environment().merge("PATH", folder.toString(), (path, first) -> first + ":" + path);
        return program.start();
    }

    /** What is inherited keeps its bytes, which a String would not, so only the differences are set. */
    private static void set(ProcessBuilder program, Environment environment) {
        for (String name : environment.names()) {
            String value = environment.get(name).orElseThrow();
            if (!value.equals(program.environment().get(name))) {
                program.environment().put(name, value);
            }
        }
    }

    @Override
    public void signal(Process process, int signal) {
        try {
            if (process.isAlive()) {
                run("/bin/sh", "-c", "kill -" + signal + " " + process.pid());
            }
        } catch (IOException e) {
            // It has just ended.
        }
    }

    private static Path launcher() {
        return Path.of(System.getProperty("java.class.path"))
                .resolveSibling("../bin/kubectl-karve")
                .normalize();
    }

    private static String run(String... command) throws IOException {
        Process program = new ProcessBuilder(command)
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectErrorStream(true)
                .start();
        try (var output = program.getInputStream()) {
            String printed = new String(output.readAllBytes(), UTF_8).strip();
            if (program.onExit().join().exitValue() != 0) {
                throw new IOException(printed);
            }
            return printed;
        }
    }
}
