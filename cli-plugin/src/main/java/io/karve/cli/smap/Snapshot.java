package io.karve.cli.smap;

import io.karve.cli.command.Gateway;
import io.karve.core.job.Phase;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.QueuePage;
import io.karve.protocol.overview.NodeMap;
import io.karve.protocol.overview.NodeTile;
import java.util.List;

/** The cluster at one moment, with one page of its queue. */
record Snapshot(String cluster, Question question, NodeMap map, QueuePage queue) {
    /**
     * What is asked of the gateway.
     *
     * @param partition empty for all
     * @param users empty for all
     */
    record Question(String partition, List<String> users, int firstJob) {}

    static Snapshot take(String cluster, Question question, Gateway gateway) {
        List<String> partitions = question.partition().isEmpty() ? List.of() : List.of(question.partition());
        var filter = JobFilter.ALL.ofUsers(question.users()).inPartitions(partitions);
        return new Snapshot(
                cluster,
                question,
                gateway.call(new GatewayCall.MapNodes(question.partition())),
                gateway.call(new GatewayCall.PageQueue(
                        filter,
                        "",
                        Phase.LIVE,
                        "",
                        QueuePage.QueueOrder.TURN,
                        false,
                        question.firstJob(),
                        QueuePage.MOST_LINES)));
    }

    List<NodeTile> nodes() {
        return map.racks().stream().flatMap(rack -> rack.nodes().stream()).toList();
    }
}
