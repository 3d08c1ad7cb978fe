package io.karve.core.cluster;

import static io.karve.core.site.Sites.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpusAndResourcesTest {
    private static Sites.NodeBuilder withGpus(String name) {
        return node(name).gpus("v100", "v100", "v100", "v100");
    }

    private static Sites.NodeBuilder first() {
        return withGpus("n1").gres("scratch", 100L << 30).devices("fpga", "/dev/f0", "/dev/f1");
    }

    private final Scenario site = new Scenario(first(), withGpus("n2"));

    private String shares(JobId job) {
        return site.shares(job).stream()
                .map(share -> "%s t%d c%d m%d g%d"
                        .formatted(
                                share.node(),
                                share.tasks(),
                                share.cpus(),
                                share.memory().megabytes(),
                                share.gpus().size()))
                .collect(Collectors.joining(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpus=3                                       | n1 t1 c1 m1000 g3
            gpus=6                                       | n1 t1 c1 m1000 g3, n2 t1 c1 m1000 g3
            gpus=3 nodes=2                               | n1 t1 c1 m1000 g2, n2 t1 c1 m1000 g1
            gpus=4 gpusPerNode=2                         | n1 t1 c1 m1000 g2, n2 t1 c1 m1000 g2
            gpus=4 tasks=3 nodes=1                       | n1 t3 c3 m3000 g4
            gpus=8 tasks=3                               | n1 t2 c2 m2000 g4, n2 t1 c1 m1000 g4
            gpus=2 tasks=12                              | n1 t6 c6 m6000 g1, n2 t6 c6 m6000 g1
            gpus=6 tasksPerNode=2                        | n1 t2 c2 m2000 g3, n2 t2 c2 m2000 g3
            tasks=3 gpusPerTask=v100:2                   | n1 t2 c2 m2000 g4, n2 t1 c1 m1000 g2
            gpus=4 gpusPerTask=2                         | n1 t2 c2 m2000 g4
            nodes=2 tasksPerNode=2 gpusPerTask=1         | n1 t2 c2 m2000 g2, n2 t2 c2 m2000 g2
            gpus=2 tasksPerGpu=2                         | n1 t4 c4 m4000 g2
            tasks=5 tasksPerGpu=2                        | n1 t5 c5 m5000 g3
            gpusPerNode=2 tasksPerGpu=3                  | n1 t6 c6 m6000 g2
            gpusPerNode=2 cpusPerGpu=3 memoryPerGpu=1G   | n1 t1 c6 m2048 g2
            gpus=4 cpusPerGpu=4                          | n1 t1 c8 m8000 g2, n2 t1 c8 m8000 g2
            """)
    void optionsMeanWhatTheyDoInSlurm(String fields, String shares) {
        assertThat(site.refusal(fields)).isEmpty();
        assertThat(shares(site.submit(fields))).isEqualTo(shares);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpus=9                         | 9 GPUs (--gpus=9) are more than fit on 2 nodes in partition main (most: 8 GPUs)
            gpus=6 tasks=1                 | 6 GPUs on one node, from --gpus=6, is more than any node in partition main has (most: 4;
            gpus=1 nodes=2                 | --gpus=1 cannot be shared out
            gpus=3 gpusPerNode=2           | cannot be shared out
            gpus=4 gpusPerTask=1 tasks=2   | does not add up
            gpus=a:1 gpusPerTask=b:1       | more than one model
            cpusPerGpu=2                   | --cpus-per-gpu=2 needs GPUs
            gpusPerNode=3 cpusPerGpu=3     | 9 CPUs on one node is more than
            gpusPerNode=2 memoryPerGpu=5G  | 10G on one node, from --mem-per-gpu=5G, is more than
            gres=scratch:1T                | --gres=scratch:1T is more than any node in partition main has (most: 100G)
            gres=scrach:1                  | (most: 0; resources there: fpga, scratch)
            gres=fpga nodes=2              | (--gres=fpga:1), and only 1 of the 2 in partition main would do
            """)
    void aJobThatCouldNeverRunIsToldTheNumbers(String fields, String message) {
        assertThat(site.refusal(fields).toString()).contains(message);
    }

    @Test
    void eachDeviceFileGoesToOneJobAlsoAfterARestartAndARenaming() {
        JobId one = site.submit("gres=fpga");
        site.restart("n1", "n2");
        site.put(withGpus("n1").devices("card", "/dev/f0", "/dev/f1"));
        JobId two = site.submit("gres=card");
        JobId three = site.submit("gres=card");
        assertThat(site.shares(one).getFirst().devices()).containsExactly("/dev/f0");
        assertThat(site.shares(two).getFirst().devices()).containsExactly("/dev/f1");
        assertThat(site.state(three)).startsWith("PD");
        site.finish(one, 0);
        assertThat(site.shares(three).getFirst().devices()).containsExactly("/dev/f0");
    }

    @Test
    void backfillUsesAResourceOnlyUntilItsReservation() {
        site.submit("gres=scratch:60G timeLimit=10");
        JobId whole = site.submit("gres=scratch:100G timeLimit=10");
        assertThat(site.state(site.submit("gres=scratch:40G timeLimit=60"))).startsWith("PD");
        assertThat(site.state(site.submit("gres=scratch:30G timeLimit=5"))).isEqualTo("R");
        assertThat(String.join("\n", site.explain(whole)))
                .contains("scratch:100G on each node", "is free on one of them is 10G", "It is short of scratch.");
    }

    @Test
    void aFailedGpuLeavesThePoolAndJobsThatNeedItWaitForItsReturn() {
        JobId holder = site.submit("nodeList=n1 gpusPerNode=1");
        site.put(first().failed(0, 1));
        JobId rest = site.submit("nodeList=n1 gpusPerNode=2");
        assertThat(site.shares(rest).getFirst().gpus()).hasToString("2-3");
        assertThat(site.refusal("gpus=8")).isEmpty();
        JobId all = site.submit("gpus=8");
        site.finish(holder, 0);
        site.finish(rest, 0);
        assertThat(site.report(all).status().why().message()).contains("GPUs that it needs have failed");
        site.put(first());
        assertThat(site.state(all)).isEqualTo("R");
    }
}
