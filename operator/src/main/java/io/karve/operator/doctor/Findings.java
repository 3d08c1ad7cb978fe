package io.karve.operator.doctor;

import io.karve.jobspec.value.HostList;
import io.karve.protocol.gateway.GatewayCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers problems, each once with all the nodes that have it. */
final class Findings {
    private record Problem(String problem, String fix) {}

    private final Map<Problem, List<String>> nodes = new LinkedHashMap<>();

    void ofCluster(String problem, String fix) {
        nodes.putIfAbsent(new Problem(problem, fix), new ArrayList<>());
    }

    void ofNode(String node, String problem, String fix) {
        nodes.computeIfAbsent(new Problem(problem, fix), _ -> new ArrayList<>()).add(node);
    }

    List<GatewayCall.Finding> list() {
        return nodes.entrySet().stream()
                .map(found -> new GatewayCall.Finding(
                        HostList.sorted(found.getValue()).names(),
                        found.getKey().problem(),
                        found.getKey().fix()))
                .toList();
    }
}
