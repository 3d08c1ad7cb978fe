package io.karve.operator.site;

import io.karve.core.site.PowerPolicy;
import io.karve.crds.cluster.PowerSettings;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.InvalidInputException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** What the Cluster's power settings mean for the core, and for one node. */
final class PowerForms {
    private PowerForms() {}

    /** With a list of kept nodes that cannot be read, nodes still wake, and none goes off by itself. */
    static PowerPolicy policy(PowerSettings settings) {
        boolean valid = problem(settings).isEmpty();
        return new PowerPolicy(
                Duration.ofSeconds(valid ? settings.idleSeconds() : 0),
                Duration.ofSeconds(settings.bootSeconds()),
                Duration.ofSeconds(settings.wakeTimeoutSeconds()),
                Duration.ofSeconds(settings.shutdownSeconds()),
                settings.downPerMinute(),
                settings.upPerMinute(),
                valid ? keptNodes(settings) : Set.of(),
                Set.copyOf(settings.keepPartitions()));
    }

    static Optional<String> problem(PowerSettings settings) {
        try {
            keptNodes(settings);
            return Optional.empty();
        } catch (InvalidInputException e) {
            return Optional.of("power.keepNodes: " + e.getMessage());
        }
    }

    private static Set<String> keptNodes(PowerSettings settings) {
        return settings.keepNodes() == null
                ? Set.of()
                : Set.copyOf(HostList.parse(settings.keepNodes()).names());
    }

    static Optional<String> bmc(PowerSettings settings, NodeEntry node) {
        return Optional.ofNullable(node.spec.bmc())
                .or(() -> Optional.ofNullable(settings.redfish())
                        .map(PowerSettings.Redfish::address)
                        .map(address -> address.replace("{node}", node.name)));
    }

    static Optional<String> whyKeptOn(PowerSettings settings, NodeEntry node, Hosts hosts) {
        if (node.login) {
            return Optional.of("it is a login node");
        }
        if (!node.compute) {
            return Optional.of("it is not a compute node");
        }
        if (hosts.find(node.name).filter(Host::isControlPlane).isPresent()) {
            return Optional.of("it is in Kubernetes' control plane");
        }
        return hosts.lodger(node.name)
                .map(pod -> "it runs the pod " + pod)
                .or(() -> settings.redfish() != null && bmc(settings, node).isEmpty()
                        ? Optional.of("its BMC is not known")
                        : Optional.empty());
    }
}
