package io.karve.node.agent.uplink;

import io.karve.node.agent.discovery.HardwareWatch;
import io.karve.node.agent.keeping.Keepers;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells the operator whether the node is fit for jobs: after each configuration, and whenever that changes. */
final class HealthWatch {
    private static final System.Logger LOG = System.getLogger(HealthWatch.class.getName());
    private static final Duration RECHECK = Duration.ofSeconds(3);

    private final Keepers keeper;
    private final HardwareWatch hardware;
    private final @Nullable String unenforced;
    private final BlockingQueue<ToAgent.Configure> configurations = new LinkedBlockingQueue<>();
    private ToAgent.@Nullable Configure latest;
    private volatile @Nullable String refusal;

    /** {@code unenforced} is why limits are not enforced, where that is to keep jobs off the node. */
    HealthWatch(Keepers keeper, HardwareWatch hardware, @Nullable String unenforced) {
        this.keeper = keeper;
        this.hardware = hardware;
        this.unenforced = unenforced;
    }

    /** For why the node will not obey this operator. It comes before the first report. */
    void refuse(String why) {
        refusal = why;
    }

    synchronized void configure(ToAgent.Configure configuration) {
        latest = configuration;
        recheck();
    }

    synchronized void recheck() {
        if (latest != null) {
            configurations.add(latest);
        }
    }

    /** Runs until it is interrupted. */
    void reportTo(Link operator) {
        try {
            ToAgent.Configure configuration = configurations.take();
            while (configuration != null) {
                configuration = watch(configuration.mounts(), operator);
            }
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "no longer watching the node's health");
        }
    }

    /** Returns the configuration that follows. */
    private ToAgent.Configure watch(List<String> mounts, Link operator) throws InterruptedException {
        ToOperator.Health reported = null;
        ToAgent.Configure next = null;
        while (next == null) {
            var health = new ToOperator.Health(problem(mounts));
            if (!health.equals(reported)) {
                if (health.problem() != null) {
                    LOG.log(Level.WARNING, "taking no jobs: " + health.problem());
                }
                operator.send(health);
                reported = health;
            }
            next = mounts.isEmpty()
                    ? configurations.take()
                    : configurations.poll(RECHECK.toMillis(), TimeUnit.MILLISECONDS);
        }
        return next;
    }

    private @Nullable String problem(List<String> mounts) {
        if (refusal != null) {
            return refusal;
        }
        if (unenforced != null) {
            return "limits cannot be enforced (" + unenforced
                    + "); set KARVE_ALLOW_UNENFORCED=true to run jobs without them";
        }
        if (hardware.isStale()) {
            return "its GPUs are yet to be looked at after a drain";
        }
        if (mounts.isEmpty()) {
            return null;
        }
        try {
            List<String> missing =
                    keeper.call(new HostCall.MissingMounts(mounts)).paths();
            return missing.isEmpty() ? null : "not mounted: " + String.join(", ", missing);
        } catch (CallException e) {
            return "the mounts cannot be checked: " + e.getMessage();
        }
    }
}
