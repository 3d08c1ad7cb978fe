package io.karve.operator.doctor;

import io.karve.operator.agents.Agents;
import io.karve.operator.agents.UnixUsers;
import io.karve.operator.identity.Caller;
import io.karve.operator.identity.Policy;
import io.karve.operator.loop.Loop;
import io.karve.operator.outbox.Outbox;
import io.karve.operator.site.Site;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.keeper.HostCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Answers karve doctor: the loop's survey, the users that the Cluster names, and every agent's look at its host. */
public record Doctor(Loop loop, Survey survey, Site site, UnixUsers users, Agents agents, Outbox hook, Outbox mail) {
    /** Each node tries the next few, so that all are tried and the cost stays linear. */
    private static final int PEERS = 3;

    public GatewayCall.Diagnosis diagnose(Caller caller) {
        caller.requireAdmin("diagnose the cluster");
        var findings = new Findings();
        List<Survey.Connected> nodes = loop.ask(() -> survey.take(findings));
        hook.problem()
                .ifPresent(problem -> findings.ofCluster(
                        "The completion hook fails: " + problem + ".",
                        "Check its server, and completionHook in the Cluster. Ends are kept for three days."));
        mail.problem()
                .ifPresent(problem -> findings.ofCluster(
                        "Mail cannot be sent: " + problem + ".",
                        "Check its server, and mail in the Cluster. Letters are kept for three days."));
        var inspections = new LinkedHashMap<String, Future<HostCall.Findings>>();
        var lookups = new TreeMap<String, Future<?>>();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < nodes.size(); i++) {
                Survey.Connected node = nodes.get(i);
                var call = new HostCall.Inspect(node.compute(), peers(nodes, i));
                inspections.put(node.name(), threads.submit(() -> agents.ask(node.name(), call)));
            }
            if (!nodes.isEmpty()) {
                Policy policy = site.policy();
                policy.tenants()
                        .forEach((namespace, user) -> lookups.put(
                                "the namespace " + namespace,
                                threads.submit(() -> policy.requireMayRunJobs(users.find(user)))));
                policy.people()
                        .forEach((person, user) -> lookups.put(
                                "the user " + person,
                                threads.submit(() -> policy.requireMayRunJobs(users.find(user)))));
            }
        }
        lookups.forEach((who, lookup) -> {
            if (lookup.state() == Future.State.FAILED) {
                findings.ofCluster(
                        "No job of " + who + " can run: "
                                + lookup.exceptionNow().getMessage(),
                        "Give it an ordinary Unix user that every node knows, in the Cluster resource.");
            }
        });
        int inspected = 0;
        for (var inspection : inspections.entrySet()) {
            String node = inspection.getKey();
            if (inspection.getValue().state() == Future.State.SUCCESS) {
                inspected++;
                inspection
                        .getValue()
                        .resultNow()
                        .findings()
                        .forEach(found -> findings.ofNode(node, found.problem(), found.fix()));
            } else {
                findings.ofNode(
                        node,
                        "It could not be inspected: "
                                + inspection.getValue().exceptionNow().getMessage(),
                        "Read the log of its agent's pod, and keeper.log on the host.");
            }
        }
        return new GatewayCall.Diagnosis(inspected, findings.list());
    }

    /** The node itself is among them, since MPI looks its own name up too. */
    private static Map<String, String> peers(List<Survey.Connected> nodes, int first) {
        return IntStream.rangeClosed(0, PEERS)
                .mapToObj(i -> nodes.get((first + i) % nodes.size()))
                .distinct()
                .collect(Collectors.toMap(Survey.Connected::name, Survey.Connected::address));
    }
}
