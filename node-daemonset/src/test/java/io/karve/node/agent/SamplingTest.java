package io.karve.node.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.node.keeper.linux.ThisProcess;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.samples.JobFigures;
import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.NodeSample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SamplingTest {
    private static Map<Metric, Double> next(OperatorEnd.NodeStream stream, Launch job, Predicate<NodeSample> wanted)
            throws InterruptedException {
        while (true) {
            NodeSample sample = stream.samples.take();
            for (JobFigures figures : sample.jobs()) {
                if (figures.attempt().equals(job.attempt()) && wanted.test(sample)) {
                    return figures.figures();
                }
            }
        }
    }

    @Test
    void aJobHasItsOwnFiguresAndTheNodesTrafficOnlyWhileItIsAlone(@TempDir Path dir) throws Exception {
        assumeTrue(ThisProcess.IS_ROOT, "only root has cgroups here");
        try (var site = new TestSite(dir)) {
            var node = new TestNode(dir, "n1", site.operator);
            Path card = Files.createDirectories(node.dir.resolve("host/sys/class/net/eth0/device"))
                    .getParent();
            Files.createSymbolicLink(card.resolve("statistics"), Path.of("/sys/class/net/lo/statistics"));
            node.variables.put("KARVE_SAMPLE_SECONDS", "1");
            site.add(node.start());
            var stream = site.operator.stream("n1");
            assertThat(stream.samples.take().figures()).containsOnlyKeys(Metric.NETWORK_IN, Metric.NETWORK_OUT);

            Launch busy = site.run(0, "exec nice perl -e 'vec($m, 50 << 20, 8) = 1; 1 while 1'");
            Map<Metric, Double> alone = next(
                    stream,
                    busy,
                    sample -> sample.jobs().getFirst().figures().getOrDefault(Metric.MEMORY, 0.0) > 50 << 20);
            assertThat(alone.get(Metric.CPU)).isPositive().isLessThan(1.1);
            assertThat(alone)
                    .containsKey(Metric.NETWORK_IN)
                    .doesNotContainKeys(Metric.GPU, Metric.POWER, Metric.INFINIBAND_IN);

            Launch idle = site.run(1, "sleep 1000");
            next(stream, idle, _ -> true);
            assertThat(next(stream, idle, _ -> true))
                    .containsEntry(Metric.CPU, 0.0)
                    .doesNotContainKey(Metric.NETWORK_IN);
            site.clear();
        }
    }
}
