package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.multicluster.Tour;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;

/** Slurm's options that pick among clusters and partitions, for a site with no federation and nothing hidden. */
public final class Clusters {
    public static final String VARIABLE = "SLURM_CLUSTERS";
    public static final Flag NAMED =
            Flag.of("-M, --clusters, --cluster=LIST", "these clusters or kubeconfig contexts, or all");
    public static final Flag FEDERATION = Flag.of("--federation", "the clusters of the federation; there is none");
    public static final Flag LOCAL = Flag.of("--local", "leave out the federation; there is none");
    public static final Flag SIBLING = Flag.of("--sibling", "jobs' siblings on other clusters; there are none");
    public static final Flag HIDDEN_TOO = Flag.of("-a, --all", "include hidden partitions; none is hidden");
    public static final Flag HIDE = Flag.of("--hide", "leave out hidden partitions; none is hidden");

    private Clusters() {}

    public static Tour tour(String command, CommandLine line, Caller caller, Gateway gateway) {
        return Tour.of(command, Lists.words(line, NAMED), caller, gateway);
    }

    /** For srun and salloc, whose steps go where their later commands look for them. */
    public static void requireOwn(String command, CommandLine line, Gateway gateway) {
        List<String> names = Lists.words(line, NAMED);
        if (names.isEmpty() || names.stream().anyMatch(Tour::meansAll)) {
            return;
        }
        String cluster = name(gateway);
        if (names.stream().noneMatch(cluster::equalsIgnoreCase)) {
            throw new InvalidInputException("--clusters: " + command + " runs on this cluster, " + cluster
                            + "; for another, use kubectl karve --context NAME " + command)
                    .asRefusal();
        }
    }

    public static String name(Gateway gateway) {
        return gateway.call(new GatewayCall.DescribeSettings()).cluster();
    }
}
