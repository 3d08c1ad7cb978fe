package io.karve.core.cluster;

import static io.karve.core.site.Policies.account;
import static io.karve.core.site.Policies.limits;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.allocation.Host;
import io.karve.core.allocation.Site;
import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Scheduler;
import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.HetPart;
import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.Preemption;
import io.karve.core.job.Price;
import io.karve.core.job.Size;
import io.karve.core.job.Start;
import io.karve.core.site.Limits;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeterogeneousTest {
    /** Two nodes of main, and then one of gpu, which both have. */
    private static final String COUPLED = "nodes=2 tasks=16 furtherParts={partition=gpu&gpusPerNode=1&tasks=2}";

    private final Scenario lab = new Scenario(Sites.node("n1").gpus("v100"), Sites.node("n2"), Sites.node("n3"))
            .firstCome()
            .put(Sites.partition("gpu", "n1"));

    @Test
    void oneWriteStartsAllPartsAndTheScriptRunsOnTheFirstOnceAllHold() {
        JobId job = lab.submit(COUPLED);

        assertThat(lab.all(Effect.WriteJob.class)).hasSize(1);
        assertThat(lab.orders(job)).containsExactly("HOLD n2", "HOLD n3", "HOLD n1", "RUN n2");
        JobReport report = lab.report(job);
        assertThat(report.partition()).isEqualTo("main,gpu");
        assertThat(report.parts())
                .containsExactly(
                        new HetPart("main", new Size(2, 16, 16, new Memory(16000), 0), Price.of(16)),
                        new HetPart("gpu", new Size(1, 2, 2, new Memory(2000), 1), Price.of(2)));
        assertThat(report.price()).isEqualTo(Price.of(18));
    }

    @Test
    void noPartStartsAloneAndEachKeepsItsReservedNodesFromJobsOfAnyPartition() {
        JobId running = lab.submit("nodeList=n2 timeLimit=60");
        JobId job = lab.submit(COUPLED + " timeLimit=10");
        JobId tooLong = lab.submit("partition=gpu gpusPerNode=1 timeLimit=90");
        JobId brief = lab.submit("partition=gpu gpusPerNode=1 timeLimit=30");

        assertThat(lab.orders(job)).isEmpty();
        assertThat(lab.state(tooLong)).startsWith("PD");
        assertThat(lab.state(brief)).isEqualTo("R");
        assertThat(lab.estimates().get(job).reserved()).isTrue();
        assertThat(String.join("\n", lab.explain(job)))
                .contains(
                        "Part 0 needs 2 nodes in partition main",
                        "There is no room for it now.",
                        "That start is reserved");
        lab.finish(brief, 0);
        lab.finish(running, 0);
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void withALeastTimeItGetsTheLongestLimitThatSuitsAllParts() {
        lab.submit("nodeList=n1 gpusPerNode=1 timeLimit=60");
        lab.submit("nodeList=n1 exclusive=true timeLimit=10");
        JobId job = lab.submit("timeMin=5 timeLimit=600 furtherParts={partition=gpu}");
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(lab.report(job).timeLimit().seconds()).isEqualTo(3600);
    }

    @Test
    void aStreamOfJobsWithNoLimitDoesNotStarveIt() {
        var running = new ArrayDeque<>(List.of(lab.submit("nodeList=n1 gpusPerNode=1"), lab.submit("nodeList=n2")));
        JobId job = lab.submit(COUPLED);
        while (!running.isEmpty()) {
            lab.pass(60);
            lab.submit("partition=gpu gpusPerNode=1");
            lab.submit("");
            lab.finish(running.remove(), 0);
        }
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        furtherParts={memory=9G}                    | part 1: --mem=9G is more than any node
        furtherParts={partition=none}               | part 1: there is no partition none
        nodes=2 furtherParts={nodes=2}              | need 2 + 2 of them, which cannot all be had of the 3 nodes that would do (n[1-3])
        gpusPerNode=1 furtherParts={partition=gpu}  | need 1 + 1 of them, which cannot all be had of the 1 node that would do (n1)
        nodeList=n2 furtherParts={nodeList=n2}      | share no node
        """)
    void oneThatCouldNeverRunIsRefusedWithTheNumbers(String fields, String refusal) {
        assertThat(lab.refusal(fields).orElseThrow()).contains(refusal);
    }

    @Test
    void itWaitsWhileTheNodesInServiceAreTooFewForAllParts() {
        lab.drain("n3");
        JobId job = lab.submit("nodes=2 furtherParts={}");
        assertThat(lab.state(job)).isEqualTo("PD ReqNodeNotAvail");
        lab.resume("n3");
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void anAccountCountsAllPartsAndAPartitionThoseInIt() {
        lab.put(Sites.partition("gpu", "n1")
                .terms(new PartitionTerms(Set.of(), Set.of(), Set.of(), limits("total.CORES=3"))));
        lab.configure(account("lab").limits("total.CORES=20").put());
        assertThat(lab.refusal("furtherParts={partition=gpu&tasks=4}").orElseThrow())
                .contains("4 cores", "partition gpu");
        assertThat(lab.refusal("tasks=16 furtherParts={tasks=5}").orElseThrow()).contains("21 cores", "account lab");

        lab.submit(COUPLED);
        lab.restart("n1", "n2", "n3");
        assertThat(Stream.of("partition=gpu", "partition=gpu", "", "")
                        .map(lab::submit)
                        .map(lab::state)
                        .map(state -> state.substring(0, 1)))
                .containsExactly("R", "P", "R", "P");
    }

    @Test
    void itNeedsLeaveToUseEveryPartitionAndHasTheShortestDefaultTime() {
        lab.put(Sites.partition("gpu", "n1").times("5", "10"));
        assertThat(lab.refusal(COUPLED + " timeLimit=11").orElseThrow()).contains("part 1: --time=11:00");
        assertThat(lab.report(lab.submit(COUPLED)).timeLimit().seconds()).isEqualTo(300);

        lab.put(Sites.partition("gpu", "n1")
                .terms(new PartitionTerms(Set.of(), Set.of(), Set.of("high"), Limits.NONE)));
        assertThat(lab.refusal(COUPLED).orElseThrow()).contains("partition gpu is open only to");
    }

    @Test
    void itPreemptsNobodyAndIsAVictimOnlyIfEveryPartMayBe() {
        lab.put(Sites.partition("main", "n[1-3]").preemptible(Preemption.Mode.CANCEL, 0))
                .put(Sites.partition("high", "n[1-3]").priority(2));
        JobId shielded = lab.submit(COUPLED);
        JobId urgent = lab.submit("partition=high nodeList=n2");
        assertThat(lab.state(shielded)).isEqualTo("R");
        lab.finish(shielded, 0);
        lab.finish(urgent, 0);

        JobId exposed = lab.submit("tasks=16 furtherParts={tasks=8}");
        lab.submit("partition=high furtherParts={partition=high}");
        assertThat(lab.state(exposed)).isEqualTo("R");
        lab.submit("partition=high");
        assertThat(lab.state(exposed)).startsWith("CG");
    }

    @Test
    @Timeout(60)
    void wideOnesArePlannedAmongAThousandBusyNodes() {
        var site = new Site();
        var scheduler = new Scheduler(site);
        IntStream.rangeClosed(1, 1000)
                .forEach(node -> site.setService(
                        site.put(Sites.node("n" + node).cores(8 + node % 3 * 8).build()), Host.Service.OPEN, "boot"));
        site.put(Sites.partition("main", "n[1-1000]").build());
        int id = 0;
        for (Host host : site.hosts()) {
            for (int core = 0; core < host.offered().cores(); core += 2) {
                var share = new Share(
                        host.name(), "boot", IndexSet.of(core, core + 1), 2, new Memory(2000), IndexSet.EMPTY, 1);
                site.occupy(
                        new JobId(++id),
                        new Start(
                                Instant.EPOCH,
                                "main",
                                new TimeLimit(60 + id * 7919L % 50_000),
                                new Allocation(List.of(share))));
            }
        }
        JobId job = new JobId(++id);
        scheduler.add(new Job(
                job,
                Sites.ADA,
                Sites.request("tasks=6000 timeLimit=10 furtherParts={tasks=6000}{nodes=100&tasks=2400}"),
                Instant.EPOCH,
                false));

        Estimate planned = scheduler.outlook(Instant.EPOCH).estimates().get(job);
        assertThat(planned.cpus()).isEqualTo(14_400);
        assertThat(planned.nodes()).doesNotHaveDuplicates();
    }
}
