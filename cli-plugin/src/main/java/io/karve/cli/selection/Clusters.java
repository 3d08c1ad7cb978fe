package io.karve.cli.selection;

import io.karve.cli.command.Gateway;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import java.util.Optional;

/** Slurm's options that pick among clusters and partitions, for a site with one cluster and nothing hidden. */
public final class Clusters {
    public static final String VARIABLE = "SLURM_CLUSTERS";
    public static final Flag NAMED = Flag.of("-M, --clusters, --cluster=LIST", "all, or this cluster's name");
    public static final Flag FEDERATION =
            Flag.of("--federation", "the clusters of the federation; there is only this one");
    public static final Flag LOCAL = Flag.of("--local", "only this cluster, as always");
    public static final Flag SIBLING = Flag.of("--sibling", "jobs' siblings on other clusters; there are none");
    public static final Flag HIDDEN_TOO = Flag.of("-a, --all", "include hidden partitions; none is hidden");
    public static final Flag HIDE = Flag.of("--hide", "leave out hidden partitions; none is hidden");

    private Clusters() {}

    /** The cluster's name if any was asked for. Refuses another cluster's. */
    public static Optional<String> named(CommandLine line, Gateway gateway) {
        if (!line.has(NAMED)) {
            return Optional.empty();
        }
        String cluster = name(gateway);
        for (String name : Lists.words(line, NAMED)) {
            if (!name.equalsIgnoreCase(cluster) && !name.equalsIgnoreCase("all") && !name.equals("-1")) {
                throw new InvalidInputException("--clusters: the only cluster here is " + cluster).asRefusal();
            }
        }
        return Optional.of(cluster);
    }

    public static String name(Gateway gateway) {
        return gateway.call(new GatewayCall.DescribeSettings()).cluster();
    }
}
