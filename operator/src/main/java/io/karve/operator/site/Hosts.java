package io.karve.operator.site;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.karve.operator.loop.Feed;
import io.karve.operator.loop.Loop;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Kubernetes Nodes and the pods on them. Only the loop calls this. */
public final class Hosts {
    private record Resident(
            String node, Load load, @Nullable Guard guard, boolean lodges) {}

    private final String namespace;
    private final Feed<Node> feed;
    private final Feed<Pod> podFeed;
    private final Map<String, Host> hosts = new HashMap<>();
    private final Map<String, Resident> pods = new HashMap<>();
    private final Map<String, Load> podLoads = new HashMap<>();
    private final Map<String, Guard> guards = new HashMap<>();
    private final Map<String, NavigableSet<String>> lodgers = new HashMap<>();
    private Consumer<String> changed = _ -> {};

    /** Only pods of the operator's own namespace can be guards. */
    public Hosts(Loop loop, String namespace) {
        this.namespace = namespace;
        feed = new Feed<>(
                loop, node -> setHost(node.getMetadata().getName(), Host.of(node)), name -> setHost(name, null));
        podFeed = new Feed<>(
                loop, pod -> setPod(Cache.metaNamespaceKeyFunc(pod), residentOf(pod)), key -> setPod(key, null));
    }

    /** Takes out the bulk of what is never read, since all of a kind are in memory at once when the operator starts. */
    public static void trim(Node node) {
        if (node.getStatus() != null) {
            node.getStatus().setImages(List.of());
        }
    }

    public static void trim(Pod pod) {
        pod.getMetadata().setAnnotations(Map.of());
        pod.getSpec().setVolumes(List.of());
        pod.getSpec().setAffinity(null);
        Stream.concat(pod.getSpec().getContainers().stream(), pod.getSpec().getInitContainers().stream())
                .forEach(container -> {
                    container.setEnv(List.of());
                    container.setArgs(List.of());
                    container.setCommand(List.of());
                    container.setVolumeMounts(List.of());
                });
    }

    public Feed<Node> feed() {
        return feed;
    }

    public Feed<Pod> podFeed() {
        return podFeed;
    }

    void onChange(Consumer<String> listener) {
        changed = listener;
    }

    /** With those that are gone and have left a guard behind. */
    Set<String> names() {
        var names = new HashSet<>(hosts.keySet());
        names.addAll(guards.keySet());
        return names;
    }

    public Optional<Host> find(String name) {
        return Optional.ofNullable(hosts.get(name));
    }

    Load podLoad(String name) {
        return podLoads.getOrDefault(name, Load.NONE);
    }

    /** A pod that would be missed if the node went off. */
    Optional<String> lodger(String name) {
        return Optional.ofNullable(lodgers.get(name)).map(NavigableSet::first);
    }

    public @Nullable Guard guard(String name) {
        return guards.get(name);
    }

    /** Closes the node to jobs before its guard's deletion is sent, which no uncordon can call back. */
    public void retireGuard(String name) {
        Guard guard = guards.get(name);
        if (guard != null && guard.stage() != Guard.Stage.SPENT) {
            guards.put(name, guard.spent());
            changed.accept(name);
        }
    }

    private void setHost(String name, @Nullable Host host) {
        if (!Objects.equals(host, host == null ? hosts.remove(name) : hosts.put(name, host))) {
            changed.accept(name);
        }
    }

    private @Nullable Resident residentOf(Pod pod) {
        String node = pod.getSpec().getNodeName();
        if (node == null) {
            return null;
        }
        String phase = pod.getStatus() == null ? null : pod.getStatus().getPhase();
        boolean ended = "Succeeded".equals(phase) || "Failed".equals(phase);
        boolean guard = namespace.equals(pod.getMetadata().getNamespace())
                && pod.getMetadata().getLabels().containsKey(Guard.LABEL);
        return new Resident(
                node,
                ended ? Load.NONE : Load.of(pod.getSpec()),
                guard ? Guard.of(pod, ended) : null,
                !ended && !servesOnlyItsNode(pod));
    }

    /** Agents and guards share an account. A static pod's owner is its Node. */
    private boolean servesOnlyItsNode(Pod pod) {
        if (namespace.equals(pod.getMetadata().getNamespace())
                && "karve-agent".equals(pod.getSpec().getServiceAccountName())) {
            return true;
        }
        return !"control-plane".equals(pod.getMetadata().getLabels().get("tier"))
                && pod.getMetadata().getOwnerReferences().stream()
                        .anyMatch(owner -> Set.of("DaemonSet", "Node").contains(owner.getKind()));
    }

    private void setPod(String key, @Nullable Resident now) {
        Resident before = now == null ? pods.remove(key) : pods.put(key, now);
        if (Objects.equals(before, now)) {
            return;
        }
        // A pod never moves.
        String node = Objects.requireNonNullElse(now, before).node();
        podLoads.put(
                node,
                podLoad(node)
                        .minus(before == null ? Load.NONE : before.load())
                        .plus(now == null ? Load.NONE : now.load()));
        if (now != null && now.lodges()) {
            lodgers.computeIfAbsent(node, _ -> new TreeSet<>()).add(key);
        } else {
            lodgers.computeIfPresent(node, (_, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
        }
        if (now != null && now.guard() != null) {
            guards.merge(
                    node,
                    now.guard(),
                    (old, seen) -> old.stage() == Guard.Stage.SPENT && old.uid().equals(seen.uid()) ? old : seen);
        } else if (before != null && before.guard() != null) {
            guards.remove(node);
        }
        changed.accept(node);
    }
}
