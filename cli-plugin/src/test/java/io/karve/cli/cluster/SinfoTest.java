package io.karve.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.nodes.NodeColumn;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.gateway.ClusterView;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinfoTest {
    private final Site site = new Site();

    private String sinfo(String... args) {
        return new Terminal(site).output(new Sinfo(Site.CLOCK), args);
    }

    @Test
    void groupsNodesByPartitionAndState() {
        site.partitions.add(Site.partition("very-long-one", "n[3-4]", "2-0", false));
        assertThat(sinfo()).isEqualTo("""
                PARTITION     AVAIL  TIMELIMIT  NODES  STATE NODELIST
                main*            up   infinite      1  drain n4
                main*            up   infinite      1    mix n1
                main*            up   infinite      2  alloc n[2-3]
                short            up      30:00      1    mix n1
                short            up      30:00      1  alloc n2
                very-long-one    up 2-00:00:00      1  drain n4
                very-long-one    up 2-00:00:00      1  alloc n3
                """);
    }

    @Test
    void aNodeWhoseCoresDifferInThreadsHasTheCpusThatJobsCanGet() {
        site.nodes.add(Site.node("hybrid", List.of(IndexSet.of(0, 1), IndexSet.of(2), IndexSet.of(3)), 0, true, null));
        site.partitions.add(Site.partition("threads", "hybrid", "0", true));
        assertThat(sinfo("-h", "-p", "threads", "-o", "%c %Z")).isEqualTo("3 1\n");
    }

    @Test
    void longAndSummaryListings() {
        assertThat(sinfo("-lpshort")).isEqualTo("""
                Sat Jan 02 09:23:58 2027
                PARTITION AVAIL  TIMELIMIT   JOB_SIZE ROOT OVERSUBS     GROUPS  NODES       STATE NODELIST
                short        up      30:00 1-infinite   no       NO        all      1       mixed n1
                short        up      30:00 1-infinite   no       NO        all      1   allocated n2
                """);
        assertThat(sinfo("-s")).isEqualTo("""
                PARTITION AVAIL  TIMELIMIT   NODES(A/I/O/T) NODELIST
                main*        up   infinite          3/0/1/4 n[1-4]
                short        up      30:00          2/0/0/2 n[1-2]
                """);
    }

    @Test
    void byNodeHasALineForEachNodeInEachPartition() {
        assertThat(sinfo("-N", "-n", "n[2,4]")).isEqualTo("""
                NODELIST   NODES PARTITION STATE\s
                n2             1     main* alloc\s
                n2             1     short alloc\s
                n4             1     main* drain\s
                """);
        assertThat(sinfo("-Nlh", "-nn4"))
                .isEqualTo(
                        "n4             1     main*     drained 8       1:8:2  32000        0      1   (null) bad disk in the seco\n");
    }

    @Test
    void listsReasonsOfDrainedDownAndSilentNodes() {
        site.nodes.set(
                0,
                Site.node(
                        "n1",
                        8,
                        0,
                        true,
                        new ClusterView.Outage(true, "\u001b]0;x\u0007", "ada", Site.START.plusSeconds(7))));
        site.nodes.set(1, Site.node("n2", 8, 8, false, null));
        assertThat(sinfo("-R")).isEqualTo("""
                REASON               USER      TIMESTAMP           NODELIST
                Not responding       Unknown   Unknown             n2
                bad disk in the seco root      2027-01-02T09:23:53 n4
                ?]0;x?               ada       2027-01-02T09:24:00 n1
                """);
        assertThat(sinfo("-ho%t %T %N"))
                .isEqualTo("alloc* allocated* n2\ndrain drained n4\nalloc allocated n3\ndown down n1\n");
    }

    @Test
    void aPartitionWithNoMatchingNodeKeepsALine() {
        assertThat(sinfo("-t", "drain")).isEqualTo("""
                PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST
                main*        up   infinite      1  drain n4
                short        up      30:00      0    n/a\s
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            -tidle; n4
            -talloc; n[1-3]
            -tMIX,drained; n[1,4]
            -tidle&drain; n4
            -tdraining; ''
            -tmaint; ''
            -d; ''
            -r; n[1-4]
            -pshort; n[1-2]
            -pnope; ''
            """)
    void filtersNodes(String option, String nodes) {
        assertThat(sinfo("-ho%N", option).strip()).isEqualTo(nodes);
    }

    @Test
    void aNodeInTwoPartitionsCountsOnce() {
        assertThat(sinfo("-aho %F/%C")).isEqualTo(" 3/0/1/4/18/6/8/32\n");
        assertThat(sinfo("-o", "%P")).isEqualTo("PARTITION\nmain*\nshort\n");
    }

    @Test
    void countsOfALargeClusterAreNeverCut() {
        for (int i = 5; i <= 10_000; i++) {
            site.nodes.add(Site.node("n" + i, 8, i % 2, true, null));
        }
        site.partitions.set(0, Site.partition("main", "n[1-10000]", "0", false));
        assertThat(sinfo("-shpmain")).isEqualTo("main*        up   infinite 5001/4998/1/10000 n[1-10000]\n");
    }

    @Test
    void sizesShareALineUnlessExact() {
        site.nodes.set(2, Site.node("n3", 16, 0, true, null));
        assertThat(sinfo("-ho%c %m %z %N")).isEqualTo("8+ 32000+ 1:8+:2 n[1-4]\n");
        assertThat(sinfo("-eho%c %m %N", "-S-c")).isEqualTo("16 64000 n3\n8 32000 n[1-2,4]\n");
    }

    @Test
    void aPartitionThatCountsThreadsHasMoreCpus() {
        site.partitions.add(Site.partition("smt", "n1", "0", true));
        assertThat(sinfo("-hpsmt", "-o%c %C")).isEqualTo("16 4/12/0/16\n");
    }

    @Test
    void showsGpusInUseByName() {
        assertThat(sinfo("-ahNO", "nodehost:4,gres:12,gresused:20,statelong:", "-n", "n[3-4]"))
                .isEqualTo(
                        "n3  gpu:v100:2  gpu:v100:1(IDX:0)   allocated\nn4  gpu:v100:2  gpu:v100:0(IDX:N/A) drained\n");
    }

    @Test
    void everyColumnPrintsAndSortsWithAndWithoutNodes() {
        for (NodeColumn column : NodeColumn.ALL) {
            String name = column.label().names().split(" ", -1)[0];
            assertThat(sinfo("-tdrain", "-O", name + ":|,partition:", "-S", name)
                            .lines())
                    .hasSize(3)
                    .startsWith(column.label().header() + "|PARTITION");
        }
    }

    @ParameterizedTest
    @CsvSource({"-o%k, specification: k", "-Ocolour, specification: colour", "-tfoo, Bad state string"})
    void refusesByName(String word, String complaint) {
        assertThatThrownBy(() -> sinfo(word))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(complaint);
    }
}
