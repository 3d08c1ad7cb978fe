package io.karve.operator.site;

import io.karve.core.cluster.Event;
import io.karve.core.health.Quarantine;
import io.karve.crds.cluster.HealthSettings;
import io.karve.crds.node.NodeStatus;
import io.karve.operator.loop.Loop;
import io.karve.protocol.agent.Checks;
import io.karve.protocol.agent.ToOperator;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Tells agents what to check, and takes the nodes that fail out of service. An admin's drain is another mark. On the loop. */
final class Ward {
    private final Loop loop;
    private final Site site;
    private final Caretaker caretaker;
    private final Map<String, NodeEntry> nodes;
    private final Quarantine quarantine = new Quarantine();
    private final Set<String> compute = new HashSet<>();

    Ward(Loop loop, Site site, Caretaker caretaker, Map<String, NodeEntry> nodes) {
        this.loop = loop;
        this.site = site;
        this.caretaker = caretaker;
        this.nodes = nodes;
    }

    Checks checksOf(NodeEntry node) {
        HealthSettings settings = site.spec().health();
        String command = settings.script();
        return new Checks(
                Stream.concat(site.spec().mounts().stream(), node.spec.mounts().stream())
                        .distinct()
                        .toList(),
                command == null || !node.compute
                        ? null
                        : new Checks.Script(
                                command,
                                caretaker.variablesOf(node),
                                Duration.ofSeconds(settings.intervalSeconds()),
                                Duration.ofSeconds(settings.timeoutSeconds())),
                Duration.ofSeconds(settings.unkillableSeconds()),
                node.resumed);
    }

    /** Otherwise a new operator would drain whichever of the failing nodes found it first. */
    void restore(String name, NodeStatus stored) {
        if (stored.reason() != null && stored.reason().startsWith(Checks.Script.TITLE)) {
            quarantine.restore(name);
        }
    }

    void count(NodeEntry node) {
        if (node.selectable != null) {
            compute.add(node.name);
        } else {
            compute.remove(node.name);
        }
    }

    void remove(String name) {
        compute.remove(name);
        quarantine.note(name, false);
        settle();
    }

    void hear(NodeEntry node, ToOperator.Health health) {
        node.healthKnown = true;
        node.health = health;
        quarantine.note(node.name, health.scriptFailure() != null);
        settle();
        conclude(node);
    }

    void settle() {
        quarantine.settle(compute.size(), site.spec().health().maxDrainedPercent()).stream()
                .flatMap(name -> Stream.ofNullable(nodes.get(name)))
                .filter(node -> node.healthKnown)
                .forEach(this::conclude);
    }

    private void conclude(NodeEntry node) {
        node.problem = node.health.problem() == null && quarantine.drains(node.name)
                ? node.health.scriptFailure()
                : node.health.problem();
        loop.tell(new Event.NodeHealth(node.name, node.problem));
        node.publishIfChanged();
        caretaker.review(node);
    }
}
