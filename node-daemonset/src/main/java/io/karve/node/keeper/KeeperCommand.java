package io.karve.node.keeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** How a keeper is started. */
public final class KeeperCommand {
    private KeeperCommand() {}

    /** From this JVM's runtime and class path. */
    public static List<String> words() {
        return words(Path.of(System.getProperty("java.home")), System.getProperty("java.class.path"));
    }

    /** The words that start a small JVM. */
    public static List<String> words(Path runtime, String classPath) {
        var words = new ArrayList<>(List.of(runtime.resolve("bin/java").toString()));
        words.addAll(sharedOptions());
        words.addAll(List.of(
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisableAttachMechanism",
                "-Xms24m",
                "-Xmx1g",
                "-Xmn16m",
                // Room for the input and output in flight, which would otherwise pile up dead in the old generation.
                "-XX:SurvivorRatio=2",
                "-XX:-ShrinkHeapInSteps",
                "-XX:TrimNativeHeapInterval=15000",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                "io.karve.node.keeper.Keeper"));
        return words;
    }

    private static List<String> sharedOptions() {
        try (InputStream file = Objects.requireNonNull(KeeperCommand.class.getResourceAsStream("/latency.options"))) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("-"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
