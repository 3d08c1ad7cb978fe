package io.karve.node.keeper;

import java.nio.file.Path;
import java.util.List;

/** How a keeper is started. */
public final class KeeperCommand {
    private KeeperCommand() {}

    /** From this JVM's runtime and class path. */
    public static List<String> words() {
        return words(Path.of(System.getProperty("java.home")), System.getProperty("java.class.path"));
    }

    /** The words that start a small JVM. */
    public static List<String> words(Path runtime, String classPath) {
        return List.of(
                runtime.resolve("bin/java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // So that the rehearsal compiles a job's path.
                "-XX:Tier3InvocationThreshold=4",
                "-XX:Tier3MinInvocationThreshold=2",
                "-XX:Tier3CompileThreshold=200",
                "-XX:Tier0InvokeNotifyFreqLog=2",
                "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1",
                "-Djdk.pollerMode=1",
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
                "io.karve.node.keeper.Keeper");
    }
}
