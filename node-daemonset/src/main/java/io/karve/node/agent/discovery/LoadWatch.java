package io.karve.node.agent.discovery;

import io.karve.jobspec.value.Memory;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.NodeLoad;
import io.karve.protocol.link.Link;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Tells the operator the host's load, which is only shown. */
public final class LoadWatch {
    private static final System.Logger LOG = System.getLogger(LoadWatch.class.getName());
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private LoadWatch() {}

    /** Runs until it is interrupted. */
    public static void reportTo(Link operator) {
        try {
            while (true) {
                operator.send(new ToOperator.Load(read(Path.of("/proc"))));
                Thread.sleep(INTERVAL);
            }
        } catch (IOException | InterruptedException e) {
            LOG.log(Level.DEBUG, "no longer reporting the node's load: " + e);
        }
    }

    static NodeLoad read(Path proc) throws IOException {
        long[] load = Stream.of(KernelFiles.read(proc.resolve("loadavg")).split(" ", -1))
                .limit(3)
                .mapToLong(average -> Math.round(100 * Double.parseDouble(average)))
                .toArray();
        long kilobytes = Long.parseLong(
                KernelFiles.field(proc.resolve("meminfo"), "MemAvailable").split(" ", -1)[0]);
        return new NodeLoad(load[1], load[0], load[2], new Memory(kilobytes / 1024));
    }
}
