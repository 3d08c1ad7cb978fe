package io.karve.core.allocation;

import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Whether a job could start on an idle cluster, and if not, which number is in the way. */
public final class Admission {
    private final Site site;
    private final Demand demand;

    private final PartitionConfig partition;
    private final String inPartition;

    private Admission(Demand demand, Site site) {
        this.site = site;
        this.demand = demand;

        partition = demand.partition();
        inPartition = " in partition " + partition.name();
    }

    /** Present if the job's partition takes no new jobs. */
    public static Optional<Why> draining(Demand demand) {
        if (demand.isHeterogeneous()) {
            return demand.parts().stream()
                    .flatMap(part -> draining(part).stream())
                    .findFirst();
        }
        return demand.partition().state() == PartitionConfig.State.DRAIN
                ? Optional.of(new Why(
                        Reason.PARTITION_INACTIVE,
                        "partition " + demand.partition().name()
                                + " is draining and takes no new jobs; choose another with --partition"))
                : Optional.empty();
    }

    static Optional<Why> standing(Demand demand, Site site) {
        if (!demand.pool().exists()) {
            return Optional.of(noPartition(demand.partition().name(), site));
        }
        var admission = new Admission(demand, site);
        return admission
                .refusal()
                .map(why -> new Why(why.reason(), why.message() + admission.alternative()))
                .or(admission::outage);
    }

    private static Why noPartition(String name, Site site) {
        String names = site.partitions().stream().map(PartitionConfig::name).collect(Collectors.joining(", "));
        String problem =
                name.isEmpty() ? "no partition is named and none is the default" : "there is no partition " + name;
        return new Why(
                Reason.PARTITION_CONFIG,
                problem
                        + (names.isEmpty()
                                ? "; an admin must create one"
                                : "; choose with --partition from: " + names));
    }

    private String alternative() {
        return site.partitions().stream()
                .filter(other -> other.state() == PartitionConfig.State.UP
                        && new Admission(site.demand(demand.shape().in(other.name())), site)
                                .refusal()
                                .isEmpty())
                .findFirst()
                .map(other -> "; partition " + other.name() + " would fit")
                .orElse("");
    }

    private Optional<Why> outage() {
        if (partition.state() == PartitionConfig.State.DOWN) {
            return Optional.of(new Why(
                    Reason.PARTITION_DOWN,
                    "Partition " + partition.name() + " is down. It starts no job until an admin sets it up."));
        }
        if (Gang.fits(demand, demand.sample(host -> host.service() != Host.Service.OUT), Host::offered)) {
            return Optional.empty();
        }
        if (Gang.fits(demand, demand.sample(host -> host.service() != Host.Service.OUT), Host::installed)) {
            return Optional.of(new Why(
                    Reason.REQ_NODE_NOT_AVAIL, "GPUs that it needs have failed. See sinfo -R for which, and why."));
        }
        return Optional.of(new Why(
                Reason.REQ_NODE_NOT_AVAIL,
                "Nodes that it needs are drained, down or not responding. See sinfo -R for which, and why."));
    }

    private Optional<Why> refusal() {
        Optional<String> objection = demand.shape().gpus().objection();
        if (objection.isPresent()) {
            return Optional.of(new Why(Reason.BAD_CONSTRAINTS, objection.get()));
        }
        if (demand.shape().particulars().noKill() && demand.maxNodes() > 1) {
            return Optional.of(
                    new Why(
                            Reason.BAD_CONSTRAINTS,
                            "--no-kill cannot be met on several nodes, since a job ends when any of them is lost; leave it out"));
        }
        Optional<Why> unlicensed = site.licenses().refusal(demand.shape().licenses());
        if (unlicensed.isPresent()) {
            return unlicensed;
        }
        TimeLimit limit = demand.timeLimit();
        TimeLimit most = partition.maxTime();
        if (limit.exceeds(most)) {
            return Optional.of(new Why(
                    Reason.PARTITION_TIME_LIMIT,
                    "--time=" + limit.compact() + " is more than a job may have" + inPartition + " (most: "
                            + most.compact() + ")"));
        }
        if (partition.maxNodes() != null && demand.minNodes() > partition.maxNodes()) {
            return Optional.of(new Why(
                    Reason.PARTITION_NODE_LIMIT,
                    Count.of(demand.minNodes(), "node") + " is more than a job may have" + inPartition + " (most: "
                            + partition.maxNodes() + ")"));
        }
        if (demand.minNodes() > NodeCounts.MOST) {
            return Optional.of(NodeCounts.tooMany(demand.minNodes()));
        }
        if (demand.maxNodes() < partition.minNodes()) {
            return Optional.of(new Why(
                    Reason.PARTITION_NODE_LIMIT,
                    Count.of(demand.maxNodes(), "node") + " is fewer than a job must have" + inPartition + " (least: "
                            + partition.minNodes() + ")"));
        }
        if (demand.pool().hosts().isEmpty()) {
            return Optional.of(new Why(Reason.PARTITION_CONFIG, "there are no nodes" + inPartition + " yet"));
        }
        return Gang.fits(demand, demand.sample(_ -> true), Host::installed)
                ? Optional.empty()
                : Optional.of(new Why(Reason.BAD_CONSTRAINTS, misfit()));
    }

    private String misfit() {
        Demand unreserved = site.demand(demand.shape().unreserved());
        return demand.leeway()
                .own()
                .filter(_ -> Gang.fits(unreserved, unreserved.sample(_ -> true), Host::installed))
                .map(own -> "it does not fit on the nodes that reservation " + own.name() + " has" + inPartition + " ("
                        + nodesOf(own) + ")")
                .orElseGet(() -> new Misfit(unreserved).describe());
    }

    private String nodesOf(Booking own) {
        List<String> nodes = partition.nodes().stream()
                .filter(Set.copyOf(own.config().nodes())::contains)
                .toList();
        return nodes.isEmpty() ? "none" : new HostList(nodes).toString();
    }
}
