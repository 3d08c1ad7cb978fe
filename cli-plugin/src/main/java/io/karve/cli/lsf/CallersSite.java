package io.karve.cli.lsf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.OwnJobs;
import io.karve.jobspec.lsf.LsfConf;
import io.karve.jobspec.lsf.Surroundings;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.ClusterView;
import io.karve.protocol.gateway.GatewayCall;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What bsub and bmod find around them. Each thing is fetched once, and only if an option needs it. */
final class CallersSite implements Surroundings {
    private static final int MOST_CONF_BYTES = 1 << 20;

    private final Caller caller;
    private final Gateway gateway;
    private final Map<String, List<String>> jobs = new HashMap<>();
    private @Nullable LsfConf conf;
    private @Nullable List<String> hosts;

    CallersSite(Caller caller, Gateway gateway) {
        this.caller = caller;
        this.gateway = gateway;
    }

    @Override
    public LsfConf conf() {
        if (conf == null) {
            String path = caller.environment()
                            .get("LSF_ENVDIR")
                            .or(() -> caller.environment().get("LSF_CONFDIR"))
                            .orElse("/etc")
                    + "/lsf.conf";
            try {
                String text = new String(caller.read(path, MOST_CONF_BYTES), UTF_8);
                conf = InvalidInputException.at(path, () -> LsfConf.parse(text));
            } catch (IOException _) {
                conf = LsfConf.NONE;
            }
        }
        return conf;
    }

    @Override
    public List<String> jobsNamed(String name) {
        return jobs.computeIfAbsent(
                name,
                _ -> OwnJobs.named(name, caller, gateway).stream()
                        .map(JobId::toString)
                        .toList());
    }

    @Override
    public List<String> hosts() {
        if (hosts == null) {
            hosts = gateway.call(new GatewayCall.DescribeCluster()).nodes().stream()
                    .map(ClusterView.Node::name)
                    .toList();
        }
        return hosts;
    }
}
