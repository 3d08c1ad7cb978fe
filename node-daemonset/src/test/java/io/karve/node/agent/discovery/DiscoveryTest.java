package io.karve.node.agent.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Hardware.Core;
import io.karve.core.hardware.Share;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.node.keeper.linux.Processes;
import io.karve.protocol.keeper.ToKeeper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiscoveryTest {
    @TempDir
    Path root;

    private Hardware discover() throws IOException {
        return new Discovery(root).hardware();
    }

    /** Two sockets of two cores of two threads, numbered across the sockets as many servers do. */
    private HostTree server(String online) throws IOException {
        var tree = new HostTree(root)
                .online(online)
                .memory(8 << 20)
                .numa(0, "0,2,4,6")
                .numa(1, "1,3,5,7")
                .numa(2, "");
        for (int cpu : IndexSet.parse(online).stream().toArray()) {
            tree.cpu(cpu, cpu % 2, cpu % 4 / 2, cpu % 4 + "," + (cpu % 4 + 4));
        }
        return tree;
    }

    private static Share share(String cores, String gpus) {
        return new Share("n1", HostTree.BOOT, IndexSet.parse(cores), 1, new Memory(1), IndexSet.parse(gpus), 1);
    }

    @Test
    void threadsFoldIntoCoresListedSocketBySocket() throws IOException {
        server("0-7");
        assertThat(discover().cores())
                .containsExactly(
                        new Core(0, 0, IndexSet.of(0, 4)), new Core(0, 0, IndexSet.of(2, 6)),
                        new Core(1, 1, IndexSet.of(1, 5)), new Core(1, 1, IndexSet.of(3, 7)));
        assertThat(discover().memory()).isEqualTo(new Memory(8192));
    }

    @Test
    void offlineCpusAreLeftOut() throws IOException {
        server("0-2,5-6");
        assertThat(discover().cores())
                .containsExactly(
                        new Core(0, 0, IndexSet.of(0)),
                        new Core(0, 0, IndexSet.of(2, 6)),
                        new Core(1, 1, IndexSet.of(1, 5)));
    }

    @Test
    void coresWithOneIdOnDifferentDiesStayApart() throws IOException {
        new HostTree(root).online("0-1").memory(1 << 20).cpu(0, -1, 0, "0").cpu(1, -1, 0, "1");
        assertThat(discover().cores()).containsExactly(new Core(0, 0, IndexSet.of(0)), new Core(0, 0, IndexSet.of(1)));
    }

    @Test
    void aShareGetsAllThreadsOfItsCores() throws IOException {
        server("0-7");
        Hardware hardware = discover();
        assertThat(Confiner.of(() -> hardware).confine(share("0-1", "")))
                .isEqualTo(new ToKeeper.Confinement(IndexSet.of(0, 2, 4, 6), List.of(), 0.5));
    }

    @Test
    void aLabsCoresFoldOntoTheRealCpus() throws IOException {
        IndexSet real = Processes.ownCpus();
        HostTree.plain(root, 2 * real.size());
        Hardware hardware = discover();
        var confiner = Confiner.folded(() -> hardware);
        assertThat(confiner.confine(share("0-" + (2 * real.size() - 1), "")).cpus())
                .isEqualTo(real);
        assertThat(confiner.confine(share(Integer.toString(real.size()), "")).cpus())
                .isEqualTo(IndexSet.of(real.stream().limit(1)));
    }

    @Test
    void thisMachineHasEveryCpuThatTheTestRunsOnInOneCoreEach() throws IOException {
        var discovery = new Discovery(Path.of("/"));
        Hardware real = discovery.hardware();
        assertThat(real.cores().stream().flatMap(core -> core.threads().stream().boxed()))
                .doesNotHaveDuplicates()
                .containsAll(Processes.ownCpus().stream().boxed().toList());
        assertThat(real.memory().bytes()).isGreaterThan(Runtime.getRuntime().totalMemory());
        assertThat(UUID.fromString(discovery.bootId())).hasToString(discovery.bootId());
    }
}
