package io.karve.operator.power;

import io.karve.crds.cluster.PowerSettings;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.HostList;
import io.karve.operator.agents.Agents;
import io.karve.operator.site.Nodes;
import io.karve.protocol.keeper.HostCall;
import java.util.Map;
import java.util.Optional;

/** Has another node's keeper run the admin's command. The operator's own container has no tools, and no privileges. */
record ByCommand(Errand errand, Agents agents, PowerSettings.Commands commands, String cluster) {
    void run() throws InterruptedException {
        var call = new HostCall.RunScript(
                errand.power().since(),
                "the command to power " + errand.node() + (errand.isUp() ? " up" : " down"),
                errand.isUp() ? commands.up() : commands.down(),
                Environment.of(Map.of("KARVE_NODE", errand.node(), "SLURM_CLUSTER_NAME", cluster)),
                errand.limit());
        try {
            while (!(errand.isUp() && errand.agentResponds()) && !ran(call) && errand.pause()) {
                // After a failover no agent is connected yet.
            }
        } catch (SwitchException e) {
            errand.failed(e);
        }
    }

    private boolean ran(HostCall.RunScript call) throws SwitchException {
        Optional<String> runner = errand.ask(this::runner);
        if (runner.isEmpty() || (!errand.isUp() && errand.isLate())) {
            return false;
        }
        errand.confirm();
        Optional<HostCall.ScriptRun> run = HostCall.ScriptRun.await(() -> agents.run(runner.get(), call));
        String failure = run.map(HostCall.ScriptRun::failure).orElse(null);
        if (failure != null) {
            throw new SwitchException(failure);
        }
        return run.isPresent();
    }

    /** Where there are login nodes it waits for one, since only they may have the tools and the BMCs' network. */
    private Optional<String> runner() {
        Nodes nodes = errand.nodes();
        boolean anyLogin = nodes.names().stream().anyMatch(nodes::isLogin);
        return nodes.names().stream()
                .filter(node -> nodes.isLogin(node) == anyLogin && nodes.isConnected(node) && !nodes.isDormant(node))
                .min(HostList.NATURAL_ORDER);
    }
}
