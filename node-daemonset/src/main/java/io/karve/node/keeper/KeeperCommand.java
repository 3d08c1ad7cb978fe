package io.karve.node.keeper;

import java.nio.file.Path;
import java.util.List;

/** How a keeper is started. */
public final class KeeperCommand {
    private KeeperCommand() {}

    /** The words that start a small JVM, from this one's runtime and class path. */
    public static List<String> words() {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisableAttachMechanism",
                "-Xms16m",
                "-Xmx1g",
                "-Xmn8m",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                "io.karve.node.keeper.Keeper");
    }
}
