package io.karve.node.keeper.inspection;

import io.karve.node.keeper.launch.Errand;
import io.karve.node.keeper.launch.Place;
import io.karve.node.keeper.launch.ShellScript;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the nodes whose names the host cannot resolve. MPI and scripts take the names from the job's variables, and
 * Kubernetes does not put its nodes in DNS.
 */
public final class NodeNames {
    private static final Duration REMEMBERED = Duration.ofMinutes(10);
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]*");
    private static final String RESOLVING = "for name; do getent hosts \"$name\" >/dev/null && echo \"$name\"; done";

    private record Known(boolean resolves, Instant until) {}

    private final Map<String, Known> known = new ConcurrentHashMap<>();

    /**
     * Those of the nodes that did not resolve in time, with their agents' addresses. Nodes on loopback are left out,
     * since MPI would take them all for this one.
     */
    public Map<String, InetAddress> unresolved(Map<String, String> agents, Duration patience) throws IOException {
        var nodes = new TreeMap<String, InetAddress>();
        agents.forEach((node, agent) -> address(agent)
                .filter(address -> NAME.matcher(node).matches() && !address.isLoopbackAddress())
                .ifPresent(address -> nodes.put(node, address)));
        Instant now = Instant.now();
        List<String> unknown = nodes.keySet().stream()
                .filter(node -> !known.containsKey(node)
                        || Objects.requireNonNull(known.get(node)).until().isBefore(now))
                .toList();
        if (!unknown.isEmpty()) {
            Set<String> resolving = resolving(unknown, patience);
            unknown.forEach(node -> known.put(node, new Known(resolving.contains(node), now.plus(REMEMBERED))));
        }
        nodes.keySet().removeIf(node -> Objects.requireNonNull(known.get(node)).resolves());
        return nodes;
    }

    private static Set<String> resolving(List<String> names, Duration patience) throws IOException {
        var script = ShellScript.asKeeper()
                .line(
                        "timeout -s KILL " + patience.toMillis() / 1000.0 + " sh -c %s sh " + String.join(" ", names),
                        RESOLVING);
        Errand lookUp = Errand.run(Place.BESIDE_KEEPER, script, patience.plusMinutes(1), "looking up the nodes' names");
        return lookUp.output().text().lines().collect(Collectors.toSet());
    }

    private static Optional<InetAddress> address(String agent) {
        try {
            return Optional.ofNullable(URI.create("//" + agent).getHost()).map(InetAddress::ofLiteral);
        } catch (IllegalArgumentException name) {
            return Optional.empty();
        }
    }
}
