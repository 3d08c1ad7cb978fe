package io.karve.node.agent.uplink;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.agent.identity.Tls;
import io.karve.node.agent.keeping.KeeperLink;
import io.karve.node.agent.network.Endpoint;
import io.karve.protocol.keeper.HostCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Adds to the keeper's findings what only the agent can tell, since the keeper has no network. */
public record Inspector(KeeperLink keeper, Tls tls, Supplier<List<HostCall.Finding>> ofCommands) {
    HostCall.Findings inspect(HostCall.Inspect call) {
        var silent = new TreeMap<String, String>();
        var findings = new ArrayList<HostCall.Finding>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            var shared = Collections.synchronizedMap(silent);
            call.agents()
                    .forEach((node, address) -> threads.execute(() -> {
                        try {
                            tls.dialNode(Endpoint.parse(address), node).close();
                        } catch (IOException | InvalidInputException e) {
                            shared.put(node, address + ": " + e.getMessage());
                        }
                    }));
            findings.addAll(keeper.call(call).findings());
        }
        silent.forEach((node, cause) -> findings.add(new HostCall.Finding(
                "the agent of " + node + " cannot be reached (" + cause + "), so srun cannot start tasks there",
                "open that TCP port between the nodes, in the hosts' firewalls and the network's")));
        findings.addAll(ofCommands.get());
        return new HostCall.Findings(findings);
    }
}
