package io.karve.node.agent.uplink;

import io.karve.node.agent.discovery.HardwareWatch;
import io.karve.node.agent.health.HostChecks;
import io.karve.node.agent.keeping.Keepers;
import io.karve.protocol.agent.Checks;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.link.Link;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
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
    private final HostChecks host;
    private final @Nullable String unenforced;
    private final BlockingQueue<ToAgent.Configure> configurations = new LinkedBlockingQueue<>();
    private ToAgent.@Nullable Configure latest;
    private volatile @Nullable String refusal;

    /** {@code unenforced} is why limits are not enforced, where that is to keep jobs off the node. */
    HealthWatch(Keepers keeper, HardwareWatch hardware, HostChecks host, @Nullable String unenforced) {
        this.keeper = keeper;
        this.hardware = hardware;
        this.host = host;
        this.unenforced = unenforced;
    }

    /** For why the node will not obey this operator. */
    void refuse(String why) {
        refusal = why;
        recheck();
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
                configuration = watch(configuration.checks(), operator);
            }
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "no longer watching the node's health");
        }
    }

    /** Returns the configuration that follows. */
    private ToAgent.Configure watch(Checks checks, Link operator) throws InterruptedException {
        ToOperator.Health reported = null;
        ToAgent.Configure next = null;
        while (next == null) {
            Optional<ToOperator.Health> ofHost = host.look(checks, keeper, this::recheck);
            ToOperator.Health health = objection()
                    .map(problem -> new ToOperator.Health(
                            problem,
                            ofHost.map(ToOperator.Health::scriptFailure).orElse(null)))
                    .or(() -> ofHost)
                    .orElse(reported);
            if (health != null && !health.equals(reported)) {
                if (health.problem() != null) {
                    LOG.log(Level.WARNING, "taking no jobs: " + health.problem());
                }
                operator.send(health);
                reported = health;
            }
            next = configurations.poll(RECHECK.toMillis(), TimeUnit.MILLISECONDS);
        }
        return next;
    }

    private Optional<String> objection() {
        if (refusal != null) {
            return Optional.of(refusal);
        }
        if (unenforced != null) {
            return Optional.of("limits cannot be enforced (" + unenforced
                    + "); set KARVE_ALLOW_UNENFORCED=true to run jobs without them");
        }
        return hardware.isStale() ? Optional.of("its GPUs are yet to be looked at after a drain") : Optional.empty();
    }
}
