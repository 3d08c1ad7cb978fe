package io.karve.node.agent.sampling;

import io.karve.core.hardware.Hardware;
import io.karve.node.agent.held.HeldJobs;
import io.karve.node.agent.keeping.Keepers;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.keeper.GpuLoad;
import io.karve.protocol.link.Link;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Sends the operator a sample of the node and its jobs once a period. */
public final class Sampler {
    /** The root is the folder in which the host's /sys and /proc are. */
    public record Host(Path root, Duration period, Supplier<Hardware> hardware, HeldJobs jobs) {}

    private final Host host;
    private final GpuLoads loads = new GpuLoads();
    private final Storage storage;

    public Sampler(Host host) {
        this.host = host;
        storage = new Storage(host.root(), Storage.Space::of);
    }

    public void gpusSampled(Map<Integer, GpuLoad> now) {
        loads.hear(now);
    }

    /** Until it is interrupted. The thread is a real one, since a driver may take its time over a counter. */
    public Thread start(Keepers keeper, Link operator) {
        return Thread.ofPlatform().daemon().name("sampler").start(() -> {
            try {
                sample(keeper, operator);
            } catch (InterruptedException _) {
                // The stream has ended.
            }
        });
    }

    private void sample(Keepers keeper, Link operator) throws InterruptedException {
        var sampling = new Sampling(host, keeper);
        var _ = storage.look(Instant.now());
        storage.tellAgain();
        long period = host.period().toMillis();
        // Nodes that connect together would otherwise send together for good.
        long pause = ThreadLocalRandom.current().nextLong(period / 10, period + period / 10);
        while (true) {
            Thread.sleep(pause);
            pause = period;
            try {
                operator.send(new ToOperator.Sampled(sampling.next(loads, storage)));
            } catch (RuntimeException e) {
                System.getLogger(Sampler.class.getName()).log(Level.WARNING, "passing over a sample: " + e);
            }
        }
    }
}
