package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Flag;
import io.karve.core.job.Meter;
import io.karve.jobspec.value.JobId;
import io.karve.operator.monitoring.Vitals;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Codec;
import io.karve.protocol.samples.FileSystem;
import io.karve.protocol.samples.JobFigures;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeFigures;
import io.karve.protocol.samples.NodeSample;
import io.karve.protocol.samples.Series;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SamplesTest extends Rig {
    private static final Duration PERIOD = Duration.ofSeconds(15);
    private static final Duration HOUR = Duration.ofHours(1);

    private static void send(TestAgent node, Map<Metric, Double> figures, FileSystem... shared) {
        node.link.send(new ToOperator.Sampled(new NodeSample(PERIOD, figures, List.of(), List.of(shared))));
    }

    /** Returns once the operator has taken it in. */
    private static void send(TestAgent node, Attempt attempt, Map<Metric, Double> figures) {
        var job = new JobFigures(attempt, PERIOD, figures);
        node.link.send(new ToOperator.Sampled(new NodeSample(PERIOD, Map.of(), List.of(job), List.of())));
        node.relay(ADA, new GatewayCall.ListJobs(JobFilter.ALL, false));
    }

    private GatewayCall.JobSeries curve(JobId id) {
        return n1.relay(BOB, new GatewayCall.ReadJobSeries(id));
    }

    private static double last(Series series, Metric metric) {
        return series.columns().get(metric).at(series.points() - 1).orElseThrow();
    }

    @Test
    void theLatestFiguresLeaveOutWhatANodeLacksAndCountASharedVolumeOnce() throws IOException {
        send(
                n1,
                Map.of(Metric.CPU, 1.5, Metric.POWER, 200.0),
                new FileSystem("nas:/home/ada", "nfs", "/home/ada", 1000, 400));
        send(
                n2,
                Map.of(Metric.CPU, 0.0, Metric.MEMORY, Double.NaN),
                new FileSystem("nas:/home/bob", "nfs", "/home/bob", 1000, 401),
                new FileSystem("mds@o2ib:/work", "lustre", "/work", 1000, 400));
        NodeFigures latest = await().until(
                        () -> n1.relay(BOB, new GatewayCall.ReadNodeFigures(List.of())),
                        figures ->
                                figures.nodes().size() == 2 && figures.shared().size() == 2);

        assertThat(latest.columns()).containsOnlyKeys(Metric.CPU, Metric.POWER);
        assertThat(latest.columns().get(Metric.CPU).at(latest.nodes().indexOf("n2")))
                .hasValue(0);
        assertThat(new String(Codec.json().encode(latest.columns().get(Metric.POWER)), UTF_8))
                .isEqualTo(latest.nodes().getFirst().equals("n1") ? "[200.0,null]" : "[null,200.0]");
        assertThat(latest.shared()).extracting(FileSystem::mountPoint).containsExactly("/home/ada", "/work");
        assertThat(n1.relay(BOB, new GatewayCall.ReadNodeFigures(List.of(Metric.CPU)))
                        .columns())
                .containsOnlyKeys(Metric.CPU);
        assertRefused(
                CallException.Kind.NOT_FOUND,
                "no node n9",
                () -> n1.relay(BOB, new GatewayCall.ReadNodeSeries("n9", HOUR)));
    }

    @Test
    void aJobsCurveIsTheSumOverItsOwnNodesAndOutlivesItAndTheOperator() throws Exception {
        JobId id = submit(ADA, Map.of("nodes", "2", "tasks", "4"));
        Attempt attempt = n1.awaitStart(id).launch().attempt();
        awaitRecordedAsRunning(id);
        send(n1, attempt, Map.of(Metric.CPU, 2.0, Metric.POWER, 90.0));
        assertThat(curve(id).series().points()).isZero();
        send(n2, new Attempt(id, attempt.number() + 1), Map.of(Metric.CPU, 9.0));
        send(n2, attempt, Map.of(Metric.CPU, 1.0));
        send(n2, Map.of(Metric.LOAD, 3.0));

        GatewayCall.JobSeries running =
                await().until(() -> curve(id), read -> read.series().points() > 0);
        assertThat(running.request()).containsEntry(Metric.CPU, 4.0);
        assertThat(running.series().columns()).containsOnlyKeys(Metric.CPU);
        assertThat(last(running.series(), Metric.CPU)).isEqualTo(3);

        Series cluster = await().until(
                        () -> n1.relay(BOB, new GatewayCall.ReadClusterSeries(HOUR)), series -> series.points() > 0);
        assertThat(last(cluster, Metric.CORES_OFFERED)).isEqualTo(4);
        operator.close();
        start();
        assertThat(last(n1.relay(BOB, new GatewayCall.ReadClusterSeries(Duration.ofDays(300))), Metric.NODES))
                .isEqualTo(2);
        assertThat(last(n1.relay(BOB, new GatewayCall.ReadNodeSeries("n2", HOUR)), Metric.LOAD))
                .isEqualTo(3);
        send(n1, attempt, Map.of(Metric.MEMORY, 10.0));
        send(n2, attempt, Map.of(Metric.MEMORY, 20.0));
        n1.exit(attempt, Exit.SUCCESS);
        awaitEnd(id);
        operator.close();
        start();

        Series ended = curve(id).series();
        assertThat(ended.columns().get(Metric.CPU).known().boxed()).containsOnly(3.0);
        assertThat(last(ended, Metric.MEMORY)).isEqualTo(30);
    }

    @Test
    void aGangIsIdleOnlyWhenEachNodeSaysSoAndIsThenCounted() throws IOException {
        apply("Partition", "name: main", "{default: true, idle: {flagAfter: 1s}}");
        JobId id = submit(ADA, Map.of("nodes", "2", "tasks", "4"));
        Attempt attempt = n1.awaitStart(id).launch().attempt();
        var rest = Map.of(Metric.CPU, 0.0, Metric.DISK_READ, 0.0, Metric.DISK_WRITE, 0.0);
        var question = new GatewayCall.ReadWaste(List.of(id));
        await().during(Duration.ofMillis(1200)).until(() -> {
            send(n1, attempt, rest);
            send(n2, attempt, Map.of());
            return n1.relay(BOB, question).jobs().isEmpty();
        });
        await().until(() -> {
            send(n1, attempt, rest);
            send(n2, attempt, rest);
            return !n1.relay(BOB, question).jobs().isEmpty();
        });
        assertThat(Vitals.scrape())
                .contains(
                        "karve_jobs_flagged{flag=\"idle\",partition=\"main\"} 1.0",
                        "karve_cpus_wasted{partition=\"main\"} 4.0");
    }

    @Test
    void aHeterogeneousJobIsFlaggedOnTheTermsThatWouldEndIt() {
        apply("Partition", "name: main", "{default: true, idle: {flagAfter: 1s}}");
        apply("Partition", "name: other", "{}");
        await().until(() ->
                n1.relay(ADA, new GatewayCall.DescribeCluster()).partitions().size() == 2);
        JobId id = submit(ADA, Map.of("nodeList", "n1", "furtherParts", "{partition=other}"));
        Attempt attempt = n1.awaitStart(id).launch().attempt();
        var rest = Map.of(Metric.CPU, 0.0, Metric.DISK_READ, 0.0, Metric.DISK_WRITE, 0.0);
        await().until(() -> {
            send(n1, attempt, rest);
            send(n2, attempt, rest);
            return !n1.relay(ADA, new GatewayCall.ReadWaste(List.of(id))).jobs().isEmpty();
        });
    }

    @Test
    void aJobHasItsFlagsAsSoonAsAccountingShowsItsEnd() {
        apply("Partition", "name: main", "{default: true, idle: {flagAfter: 1s}}");
        JobId id = submit(ADA, Map.of("nodeList", "n1"));
        Attempt attempt = n1.awaitStart(id).launch().attempt();
        api.fault = MockApiServer.Fault.REFUSE_JOB_STATUS;
        n1.exitHavingUsed(attempt, Map.of(Meter.USER_CPU, 0L, Meter.SYSTEM_CPU, 0L, Meter.DISK_READ, 0L));
        await().until(() -> history(id).getLast().job().phase().isFinal());

        assertThat(n1.relay(ADA, new GatewayCall.ReadWaste(List.of(id))).jobs())
                .flatExtracting(GatewayCall.Waster::flags)
                .extracting(Flag::kind)
                .containsExactly(Flag.WasteKind.IDLE);
    }

    @Test
    void aNodeHasNoSayInAJobThatIsNotOnIt() {
        JobId id = submit(ADA, Map.of("nodeList", "n2"));
        Attempt attempt = n2.awaitStart(id).launch().attempt();
        send(n1, attempt, Map.of(Metric.CPU, 0.0));
        assertThat(curve(id).series().points()).isZero();
        send(n2, attempt, Map.of(Metric.CPU, 1.0));
        assertThat(last(await().until(() -> curve(id).series(), series -> series.points() > 0), Metric.CPU))
                .isEqualTo(1);
    }
}
