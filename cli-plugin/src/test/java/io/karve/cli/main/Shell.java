package io.karve.cli.main;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A user's shell, with the built commands on its PATH and the locale C. */
record Shell(Path folder) {
    static final Path DIST = Path.of("target/dist").toAbsolutePath();

    record Result(int code, String out, String err) {}

    Path socket() {
        return folder.resolve("socket");
    }

    Process start(String script) throws IOException {
        Files.writeString(folder.resolve(".script"), script);
        var builder = new ProcessBuilder("bash", ".script")
                .directory(folder.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(folder.resolve(".out").toFile())
                .redirectError(folder.resolve(".err").toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH",
                        DIST + "/bin:" + System.getenv("PATH"),
                        "HOME",
                        folder.toString(),
                        "LANG",
                        "C",
                        "KARVE_SOCKET",
                        socket().toString()));
        return builder.start();
    }

    Result finish(Process process) throws IOException, InterruptedException {
        try {
            assertThat(process.waitFor(40, TimeUnit.SECONDS))
                    .as("the script ends")
                    .isTrue();
            return new Result(process.exitValue(), read(".out"), read(".err"));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    Result run(String script) throws IOException, InterruptedException {
        return finish(start(script));
    }

    String read(String name) throws IOException {
        return new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
    }
}
