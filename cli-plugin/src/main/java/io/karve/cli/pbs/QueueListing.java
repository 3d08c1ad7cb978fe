package io.karve.cli.pbs;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Version;
import io.karve.core.job.Phase;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.pbs.PbsId;
import io.karve.jobspec.pbs.Units;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Partitions as PBS's queues, and the cluster as its server. */
final class QueueListing {
    private final List<PartitionConfig> partitions;
    private final GatewayCall.Jobs live;

    /** By queue, and then by the state's letter. Those of all queues are under the empty name. */
    private final Map<String, Map<Character, Integer>> counts = new HashMap<>();

    QueueListing(Gateway gateway) {
        partitions = gateway.call(new GatewayCall.DescribeCluster()).partitions();
        live = gateway.call(new GatewayCall.ListJobs(JobFilter.ALL.inPhases(Phase.LIVE), false, true));
        for (JobView job : live.all()) {
            for (String queue : List.of("", job.partition().split(",", 2)[0])) {
                counts.computeIfAbsent(queue, _ -> new HashMap<>())
                        .merge(PbsJob.stateOf(job), ArrayViews.countOf(job), Integer::sum);
            }
        }
    }

    List<String> names() {
        return partitions.stream().map(PartitionConfig::name).toList();
    }

    void print(CommandLine line, Caller caller) throws IOException {
        PrintStream out = caller.out();
        boolean ofServer = line.has(Qstat.SERVER);
        List<PartitionConfig> queues = partitions.stream()
                .filter(queue -> line.operands().isEmpty() || line.operands().contains(queue.name()))
                .toList();
        Stream<Stanza> stanzas =
                ofServer ? Stream.of(server()) : queues.stream().map(this::attributes);
        if (line.has(Stanza.FORMAT)) {
            Stanza.printJson(out, ofServer ? "Server" : "Queue", stanzas.iterator(), live.now());
        } else if (line.has(Qstat.FULL)) {
            stanzas.forEach(stanza -> stanza.print(out, ofServer ? "Server: " : "Queue: ", 4));
        } else if (ofServer) {
            var grid = new Grid(
                    "Server:16",
                    "Max:.5",
                    "Tot:.6",
                    "Que:.6",
                    "Run:.5",
                    "Hld:.6",
                    "Wat:.5",
                    "Trn:.5",
                    "Ext:.5",
                    "Status:11");
            grid.printHeader(out);
            grid.printRow(out, row(PbsId.SERVER, "", List.of(), "Active"));
        } else if (line.has(Qstat.QUEUES)) {
            var grid = new Grid(
                    "Queue:16",
                    "Max:.5",
                    "Tot:.6",
                    "Ena:3",
                    "Str:3",
                    "Que:.6",
                    "Run:.5",
                    "Hld:.6",
                    "Wat:.5",
                    "Trn:.5",
                    "Ext:.5",
                    "Type:4");
            grid.printHeader(out);
            queues.forEach(queue -> grid.printRow(
                    out,
                    row(
                            queue.name(),
                            queue.name(),
                            List.of(isEnabled(queue) ? "yes" : "no", isStarted(queue) ? "yes" : "no"),
                            "Exec")));
        } else {
            printLimits(queues, out);
        }
    }

    private List<String> row(String name, String queue, List<String> switches, String last) {
        var cells = new ArrayList<>(List.of(name, "0", Integer.toString(count(queue, "QRSHWE"))));
        cells.addAll(switches);
        Stream.of("Q", "RS", "H", "W", "T", "E").forEach(states -> cells.add(Integer.toString(count(queue, states))));
        cells.add(last);
        return cells;
    }

    private void printLimits(List<PartitionConfig> queues, PrintStream out) {
        var grid = new Grid(
                "Queue:16", "Memory:6", "CPU Time:8", "Walltime:9", "Node:.4", "Run:.5", "Que:.6", "Lm:.4+", "State:5");
        out.println("\nserver: " + PbsId.SERVER + "\n");
        grid.printHeader(out);
        for (PartitionConfig queue : queues) {
            grid.printRow(
                    out,
                    List.of(
                            queue.name(),
                            "--",
                            "--",
                            Objects.requireNonNullElse(walltime(queue.maxTime()), "--"),
                            Objects.toString(queue.maxNodes(), "--"),
                            Integer.toString(count(queue.name(), "RS")),
                            Integer.toString(count(queue.name(), "QHW")),
                            "--",
                            (isEnabled(queue) ? "E " : "D ") + (isStarted(queue) ? "R" : "S")));
        }
        Function<String, String> total = states -> Integer.toString(
                queues.stream().mapToInt(queue -> count(queue.name(), states)).sum());
        grid.printAbove(out, "-----", "------", "", "");
        grid.printAbove(out, total.apply("RS"), total.apply("QHW"), "", "");
    }

    private Stanza attributes(PartitionConfig queue) {
        return withCounts(new Stanza(queue.name()).set("queue_type", "Execution"), queue.name())
                .set("Priority", queue.priority())
                .set("resources_max.nodect", queue.maxNodes())
                .set("resources_max.walltime", walltime(queue.maxTime()))
                .set("resources_default.walltime", walltime(queue.defaultTime()))
                .set("enabled", Stanza.truth(isEnabled(queue)))
                .set("started", Stanza.truth(isStarted(queue)));
    }

    private Stanza server() {
        return withCounts(
                        new Stanza(PbsId.SERVER).set("server_state", "Active").set("scheduling", Stanza.truth(true)),
                        "")
                .set(
                        "default_queue",
                        partitions.stream()
                                .filter(PartitionConfig::isDefault)
                                .map(PartitionConfig::name)
                                .findFirst()
                                .orElse(null))
                .set("pbs_version", Version.ofKarve());
    }

    private Stanza withCounts(Stanza stanza, String queue) {
        return stanza.set("total_jobs", count(queue, "QRSHWE"))
                .set(
                        "state_count",
                        "Transit:0 Queued:%d Held:%d Waiting:%d Running:%d Exiting:%d"
                                .formatted(
                                        count(queue, "Q"),
                                        count(queue, "H"),
                                        count(queue, "W"),
                                        count(queue, "RS"),
                                        count(queue, "E")));
    }

    private int count(String queue, String states) {
        Map<Character, Integer> byState = counts.getOrDefault(queue, Map.of());
        return states.chars()
                .map(state -> byState.getOrDefault((char) state, 0))
                .sum();
    }

    private static @Nullable String walltime(@Nullable TimeLimit limit) {
        return limit == null || limit.isUnlimited() ? null : Units.length(limit.seconds());
    }

    private static boolean isEnabled(PartitionConfig queue) {
        return queue.state() != PartitionConfig.State.DRAIN;
    }

    private static boolean isStarted(PartitionConfig queue) {
        return queue.state() != PartitionConfig.State.DOWN;
    }
}
