package io.karve.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A program that was run to its end. */
public record Ran(int status, String out, String err) {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    public static Ran of(ProcessBuilder program, String input) throws IOException, InterruptedException {
        // Files, not pipes: a daemon that the program leaves behind would keep a pipe open.
        Path dir = Files.createTempDirectory("karve-run");
        Path in = Files.writeString(dir.resolve("in"), input);
        Path out = dir.resolve("out");
        Path err = dir.resolve("err");
        try {
            Process process = program.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            if (!process.waitFor(PATIENCE)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new LabException(String.join(" ", program.command()) + " did not end in " + PATIENCE.toSeconds()
                        + " s\n" + text(out) + text(err));
            }
            return new Ran(process.exitValue(), text(out), text(err));
        } finally {
            for (Path made : List.of(in, out, err, dir)) {
                Files.deleteIfExists(made);
            }
        }
    }

    public static Ran of(String... command) throws IOException, InterruptedException {
        return of(new ProcessBuilder(command), "");
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }

    public boolean succeeded() {
        return status == 0;
    }

    /** The output, less its last line end, of a program that must have succeeded. */
    public String orFail() {
        if (!succeeded()) {
            throw new LabException("a command exited with " + status + ":\n" + out + err);
        }
        return out.stripTrailing();
    }
}
