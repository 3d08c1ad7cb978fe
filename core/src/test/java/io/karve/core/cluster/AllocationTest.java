package io.karve.core.cluster;

import static io.karve.core.site.Sites.node;
import static io.karve.core.site.Sites.partition;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Share;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
    private final Scenario site = new Scenario(
                    node("g1").gpus("v100-sxm2", "v100-sxm2", "a100", "a100"),
                    node("n1"),
                    node("n2").features("ib"),
                    node("n3").features("ib").tmpDisk(2048),
                    node("n10").cores(16).threads(2))
            .put(partition("threads", "n10").countingThreads().memoryPerCpu(100))
            .put(partition("short", "n[1-3]").times("5", "10").nodesPerJob(1, 2).mostPerNode(4, 3000))
            .put(partition("wide", "n[1-3]").nodesPerJob(2, 3))
            .put(partition("empty", "absent"));

    private static String describe(List<Share> shares) {
        return shares.stream()
                .map(share -> share.node() + " t" + share.tasks() + " c" + share.cpus() + " m"
                        + share.memory().megabytes() + (share.gpus().isEmpty() ? "" : " g" + share.gpus()))
                .collect(Collectors.joining(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                     | n1 t1 c1 m1000
            cpusPerTask=4 memory=100               | n1 t1 c4 m100
            tasks=3 cpusPerTask=2 memoryPerCpu=10  | n1 t3 c6 m60
            memory=0                               | n1 t1 c1 m8000
            tasks=12                               | n10 t12 c12 m12000
            tasks=20                               | n1 t8 c8 m8000, n10 t12 c12 m12000
            tasks=3 memoryPerCpu=5000 exclude=n10  | n1 t1 c1 m5000, n2 t1 c1 m5000, n3 t1 c1 m5000
            nodes=2                                | n1 t1 c1 m1000, n2 t1 c1 m1000
            nodes=3 tasks=6                        | n1 t2 c2 m2000, n2 t2 c2 m2000, n3 t2 c2 m2000
            nodes=2 tasks=5                        | n1 t3 c3 m3000, n2 t2 c2 m2000
            nodes=3 tasks=2                        | n1 t1 c1 m1000, n2 t1 c1 m1000
            nodes=2 tasksPerNode=3                 | n1 t3 c3 m3000, n2 t3 c3 m3000
            tasks=4 tasksPerNode=2                 | n1 t2 c2 m2000, n2 t2 c2 m2000
            nodes=1-4 constraint=ib                | n2 t1 c1 m1000, n3 t1 c1 m1000
            nodeList=n10,n2                        | n2 t1 c1 m1000, n10 t1 c1 m1000
            nodeList=n3 nodes=2                    | n1 t1 c1 m1000, n3 t1 c1 m1000
            nodeList=n[2-3] nodes=1                | n2 t1 c1 m1000
            exclude=n[1-2]                         | n3 t1 c1 m1000
            exclusive=true                         | n1 t1 c8 m8000
            exclusive=true memory=50 gpusPerNode=1 | g1 t1 c8 m50 g0-3
            gpusPerNode=a100:2                     | g1 t1 c1 m1000 g2-3
            gpusPerNode=V100:1                     | g1 t1 c1 m1000 g0
            partition=threads cpusPerTask=3        | n10 t1 c4 m400
            partition=threads threadsPerCore=1     | n10 t1 c1 m100
            partition=short memory=0               | n1 t1 c1 m3000
            minCpus=3                              | n1 t1 c3 m3000
            tasks=4 minCpus=2                      | n1 t4 c4 m4000
            tasks=40 overcommit=true               | n1 t40 c1 m1000
            nodes=2-4 useMinNodes=true             | n1 t1 c1 m1000, n2 t1 c1 m1000
            tasks=3 spread=true                    | n1 t1 c1 m1000, n2 t1 c1 m1000, n3 t1 c1 m1000
            prefer=ib                              | n2 t1 c1 m1000
            prefer=ib nodes=3                      | n1 t1 c1 m1000, n2 t1 c1 m1000, n3 t1 c1 m1000
            prefer=zen4                            | n1 t1 c1 m1000
            tmpDisk=2G                             | n3 t1 c1 m1000
            coresPerSocket=5                       | n10 t1 c1 m1000
            threadsPerCore=2                       | n10 t1 c1 m1000
            tasks=2 tasksPerSocket=2               | n1 t2 c2 m2000
            tasks=4 tasksPerSocket=1               | n1 t2 c8 m8000, n2 t2 c8 m8000
            socketsPerNode=2 tasksPerSocket=3      | n1 t6 c8 m8000
            partition=threads tasksPerCore=1       | n10 t1 c1 m100
            partition=wide                         | n1 t1 c1 m1000, n2 t1 c1 m1000
            """)
    void optionsMeanWhatTheyDoInSlurm(String fields, String shares) {
        assertThat(site.refusal(fields)).isEmpty();
        assertThat(describe(site.shares(site.submit(fields)))).isEqualTo(shares);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            partition=nope                       | there is no partition nope; choose with --partition from: empty, main, short, threads, wide
            partition=empty                      | there are no nodes in partition empty yet; partition main would fit
            partition=short timeLimit=11         | --time=11:00 is more than a job may have in partition short (most: 10:00); partition main would fit
            partition=short timeLimit=0          | --time=UNLIMITED is more than a job may have in partition short (most: 10:00); partition main would fit
            partition=short nodes=3              | 3 nodes is more than a job may have in partition short (most: 2); partition main would fit
            partition=wide nodes=1               | 1 node is fewer than a job must have in partition wide (least: 2); partition main would fit
            partition=short cpusPerTask=5        | 5 CPUs on one node is more than any node in partition short gives a job (most: 4 CPUs); partition main would fit
            partition=short exclusive=true       | --exclusive is more than any node in partition short gives a job (most: 4 CPUs); partition main would fit
            memory=900G                          | --mem=900G is more than any node in partition main has for a job (most: 16000M)
            cpusPerTask=2 memoryPerCpu=9G        | 18G on one node, from --mem-per-cpu=9G, is more than any node in partition main has for a job (most: 16000M)
            nodes=1 tasks=33                     | 33 CPUs on one node is more than any node in partition main gives a job (most: 16 CPUs)
            nodes=6                              | it needs 6 nodes, and partition main has only 5
            nodes=2 gpusPerNode=1                | it needs 2 nodes with 1 CPU each (--gres=gpu:1), and only 1 of the 5 in partition main would do
            nodes=2 memory=9G                    | it needs 2 nodes with 1 CPU each (--mem=9G), and only 1 of the 5 in partition main would do
            nodes=3 constraint=ib                | it needs 3 nodes, and --constraint=ib allows only 2 of the 5 in partition main
            nodes=2 tasks=8 tasksPerNode=3       | --ntasks=8 is more than --ntasks-per-node=3 allows on 2 nodes (most: 6)
            tasks=9 memoryPerCpu=5000            | 9 tasks of 1 CPU (--mem-per-cpu=5000M) are more than fit on 5 nodes in partition main (most: 7)
            cpusPerTask=32                       | 32 CPUs on one node is more than any node in partition main gives a job (most: 16 CPUs; a CPU there is a whole core, not a thread); partition threads would fit
            gpusPerNode=1 cpusPerTask=9          | 9 CPUs on one node is more than any node in partition main with those GPUs gives a job (most: 8 CPUs)
            gpusPerNode=1 memory=9G              | --mem=9G is more than any node in partition main with those GPUs has for a job (most: 8000M)
            cpusPerTask=9 memory=20G             | --mem=20G is more than any node in partition main with 9 CPUs has for a job (most: 16000M)
            tasks=49                             | 49 tasks of 1 CPU are more than fit on 5 nodes in partition main (most: 48)
            gpusPerNode=a100:3                   | --gres=gpu:a100:3 is more than any node in partition main has (most: 2; models: a100, v100-sxm2)
            constraint=zen4                      | no node in partition main meets --constraint=zen4 (features there: ib)
            tmpDisk=3G                           | no node in partition main meets --tmp=3G
            socketsPerNode=4                     | no node in partition main meets --sockets-per-node=4
            nodes=2 tmpDisk=1G                   | it needs 2 nodes, and --tmp=1G allows only 1 of the 5 in partition main
            nodes=2 noKill=true                  | --no-kill cannot be met on several nodes, since a job ends when any of them is lost; leave it out
            tasks=17 noKill=true                 | 17 CPUs on one node is more than any node in partition main gives a job (most: 16 CPUs; a CPU there is a whole core, not a thread); --no-kill keeps it to one node; partition threads would fit
            nodeList=n9                          | --nodelist names n9, but the nodes in partition main are g1,n[1-3,10]
            nodeList=n1 exclude=n1               | --nodelist names n1, which --exclude or --constraint rules out
            nodeList=n1,g1 gpusPerNode=1         | --gres=gpu:1 is more than node n1 has (most: 0; models: none)
            exclude=g1,n[1-10]                   | --exclude=g1,n[1-10] leaves no node that would do in partition main
            """)
    void aJobThatCouldNeverRunIsRefusedWithTheNumbers(String fields, String refusal) {
        assertThat(site.refusal(fields)).contains(refusal);
    }

    @Test
    void aJobTooWideForItsStatusIsRefusedWithTheLimit() {
        assertThat(site.refusal("nodes=5001").orElseThrow())
                .contains("5001 nodes is more than any job may have (most: 5000)");
    }

    @Test
    void theLargestAcceptedNumbersAreRefusedAndShownWithoutOverflow() {
        String fields = "nodes=5000 tasksPerNode=10000000 cpusPerTask=10000000 memoryPerCpu=1024T nice=2147483645";
        JobId job = site.apply(fields);

        assertThat(site.state(job)).isEqualTo("PD BadConstraints");
        assertThat(site.report(job).size().cpus()).isEqualTo(Integer.MAX_VALUE);
        assertThat(site.report(job).priority()).isEqualTo(1);
    }

    @Test
    void aRangeWithALongerNodeListStartsOnTheFewestNodesOfTheRange() {
        site.submit("nodeList=n[1-2] exclusive=true");

        assertThat(site.report(site.submit("nodes=1-2 nodeList=n[1-3]")).nodes())
                .containsExactly("n3");
    }

    @Test
    void aNodeWhoseGpusHaveMovedUnderAJobTakesNoOtherUntilThatHasEnded() {
        var lab = new Scenario(node("n1").gpus("v100", "a100"));
        JobId running = lab.submit("gpusPerNode=a100:1");

        lab.put(node("n1").gpus("a100"));
        JobId next = lab.submit("gpusPerNode=a100:1");
        assertThat(lab.state(next)).isEqualTo("PD Resources");
        lab.restart("n1");
        assertThat(lab.state(next)).isEqualTo("PD Resources");

        lab.finish(running, 0);
        assertThat(lab.state(next)).isEqualTo("R");
    }

    @Test
    void aLargerReserveLeavesRunningJobsAloneAndNoAmountBelowNothing() {
        var lab = new Scenario(node("n1"));
        JobId running = lab.submit("exclusive=true");
        lab.put(node("n1").reserve(2, 5000));

        assertThat(lab.state(running)).isEqualTo("R");
        NodeReport node = lab.machine().nodes().getFirst();
        assertThat(node.allocated()).isEqualTo(node.offered());
    }

    @Test
    void aPartitionSuppliesTheTimeLimit() {
        assertThat(site.report(site.submit("partition=short")).timeLimit()).isEqualTo(new TimeLimit(300));
        assertThat(site.report(site.submit("")).timeLimit()).isEqualTo(TimeLimit.UNLIMITED);
    }

    @Test
    void smallJobsArePackedOntoOneNodeAndOneNumaNode() {
        site.submit("cpusPerTask=3");

        assertThat(site.shares(site.submit("cpusPerTask=2")).getFirst())
                .extracting(Share::node, Share::cores)
                .containsExactly("n1", IndexSet.parse("4-5"));
        assertThat(site.shares(site.submit("")).getFirst())
                .extracting(Share::node, Share::cores)
                .containsExactly("n1", IndexSet.of(3));
    }

    @Test
    void coresLieNextToTheirGpus() {
        assertThat(site.shares(site.submit("gpusPerNode=a100:1 cpusPerTask=2"))
                        .getFirst()
                        .cores())
                .isEqualTo(IndexSet.parse("4-5"));
        assertThat(site.shares(site.submit("gpusPerNode=1 cpusPerTask=3")).getFirst())
                .extracting(Share::gpus, Share::cores)
                .containsExactly(IndexSet.of(0), IndexSet.parse("0-2"));
    }

    @Test
    void theSystemsReserveIsNeverGivenOut() {
        var reserved = new Scenario(node("n1").reserve(2, 5000));

        assertThat(reserved.shares(reserved.submit("exclusive=true")).getFirst())
                .extracting(Share::cores, Share::memory)
                .containsExactly(IndexSet.parse("2-7"), new Memory(3000));
        assertThat(reserved.refusal("cpusPerTask=7")).isPresent();
    }

    @Test
    void drainedAndSilentNodesStillCountForAdmission() {
        site.drain("n1");
        site.disconnect("n2");

        assertThat(site.refusal("nodes=5")).isEmpty();
        assertThat(site.state(site.submit("nodes=5"))).isEqualTo("PD ReqNodeNotAvail");
        assertThat(site.state(site.submit("nodes=3"))).isEqualTo("R");
    }
}
