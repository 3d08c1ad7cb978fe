package io.karve.operator.power;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.core.maintenance.Power;
import io.karve.crds.cluster.PowerSettings;
import io.karve.operator.agents.Agents;
import io.karve.operator.election.Tenure;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Nodes;
import io.karve.operator.site.Site;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Gives each node whose stored stage calls for a switch a thread that makes it. On the loop. */
public final class Switchboard implements AutoCloseable {
    private final Loop loop;
    private final Site site;
    private final Nodes nodes;
    private final Agents agents;
    private final Tenure tenure;
    private final BmcAccess access;
    private final ExecutorService threads =
            Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("power").factory());
    private final Map<String, Errand> errands = new HashMap<>();

    public Switchboard(
            Loop loop,
            Site site,
            Nodes nodes,
            Agents agents,
            KubernetesClient client,
            String namespace,
            Tenure tenure) {
        this.loop = loop;
        this.site = site;
        this.nodes = nodes;
        this.agents = agents;
        this.tenure = tenure;
        access = new BmcAccess(client, namespace);
        nodes.onChange(this::review);
    }

    private void review(String node) {
        PowerSettings settings = site.spec().power();
        Power power = settings == null
                ? null
                : nodes.power(node)
                        .filter(now -> now.isSwitching() || Vigil.isOwed(now))
                        .orElse(null);
        Errand last = errands.get(node);
        if (settings == null || power == null) {
            errands.remove(node);
        } else if (last == null || !last.isCurrent()) {
            var errand = new Errand(loop, nodes, tenure, node, power, settings, Instant.now());
            errands.put(node, errand);
            nodes.whenStored(node, () -> loop.execute(() -> begin(errand)));
        }
    }

    private void begin(Errand errand) {
        if (errand.isCurrent() && !threads.isShutdown()) {
            Optional<Bmc> bmc = bmcOf(errand.node());
            var _ = threads.submit(() -> {
                carryOut(errand, bmc);
                return null;
            });
        }
    }

    private Optional<Bmc> bmcOf(String node) {
        return Optional.ofNullable(site.spec().power())
                .map(PowerSettings::redfish)
                .flatMap(redfish -> nodes.bmc(node)
                        .map(address -> new Bmc(new RedfishService(
                                access, address, Boolean.TRUE.equals(redfish.insecureSkipTlsVerify())))));
    }

    private void carryOut(Errand errand, Optional<Bmc> bmc) throws InterruptedException {
        PowerSettings.Commands commands = errand.settings().commands();
        if (Vigil.isOwed(errand.power())) {
            new Vigil(errand, () -> bmcOf(errand.node())).keep();
        } else if (commands != null) {
            new ByCommand(errand, agents, commands, site.spec().name()).run();
        } else if (bmc.isPresent() && errand.isUp()) {
            new ByRedfish(errand, bmc.get()).up();
        } else if (bmc.isPresent()) {
            new ByRedfish(errand, bmc.get()).down();
        } else if (!errand.agentResponds()) {
            errand.failed(new SwitchException("its BMC is not known; set the Node's bmc"));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        access.close();
    }
}
