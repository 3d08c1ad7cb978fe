package io.karve.core.cluster;

import static io.karve.core.site.Sites.node;
import static io.karve.core.site.Sites.partition;
import static io.karve.core.site.Sites.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Outlook;
import io.karve.core.job.Job;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackfillTest {
    @Test
    void fortyJobsFillThirtyTwoCoresAndTheRestStartInOrder() {
        var lab = Scenario.lab(4);
        List<JobId> jobs = IntStream.range(0, 40).mapToObj(_ -> lab.submit("")).toList();

        assertThat(jobs.subList(0, 32)).extracting(lab::state).containsOnly("R");
        assertThat(jobs.subList(32, 35))
                .extracting(lab::state)
                .containsExactly("PD Resources", "PD Priority", "PD Priority");
        lab.finish(jobs.get(5), 0);
        assertThat(jobs.subList(32, 35)).extracting(lab::state).containsExactly("R", "PD Resources", "PD Priority");
    }

    @Test
    void shortJobBackfillsWithoutDelayingTheWideOne() {
        var lab = Scenario.lab(2);
        JobId running = lab.submit("exclusive=true timeLimit=10");
        JobId wide = lab.submit("nodes=2 exclusive=true timeLimit=10");
        JobId longer = lab.submit("timeLimit=10:01");
        JobId shorter = lab.submit("timeLimit=10");

        assertThat(List.of(wide, longer, shorter))
                .extracting(lab::state)
                .containsExactly("PD Resources", "PD Priority", "R");
        assertThat(lab.estimates())
                .containsEntry(wide, new Estimate(lab.now().plusSeconds(630), "main", List.of("n1", "n2"), 16, true));
        lab.pass(630);
        lab.finish(running, 0);
        lab.finish(shorter, 0);
        assertThat(List.of(wide, longer)).extracting(lab::state).containsExactly("R", "PD Resources");
    }

    @ParameterizedTest
    @CsvSource({"4, ''", "2, ''", "4, timeLimit=1"})
    void aWideJobStartsThoughSmallOnesKeepArriving(int width, String small) {
        var site = new Scenario(node("n1").cores(4));
        List<JobId> first =
                IntStream.range(0, 4).mapToObj(_ -> site.submit(small)).toList();
        JobId wide = site.submit("cpusPerTask=" + width);

        for (JobId job : first.subList(0, width)) {
            site.pass(10);
            JobId later = site.submit(small);
            site.finish(job, 0);
            assertThat(site.state(later)).isIn("PD Priority", "PD Resources");
        }
        assertThat(site.state(wide)).isEqualTo("R");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " timeLimit=10"})
    void aCpuJobStartsAtOnceWhileGpuJobsWaitForBusyGpus(String limit) {
        var lab = Scenario.lab(1);
        lab.submit("gpusPerNode=2" + limit);
        List<JobId> waiting = IntStream.range(0, 20)
                .mapToObj(_ -> lab.submit("gpusPerNode=1" + limit))
                .toList();

        assertThat(lab.state(lab.submit("cpusPerTask=4"))).isEqualTo("R");
        assertThat(lab.state(waiting.getFirst())).isEqualTo("PD Resources");
    }

    /** Every node but the last has a job that never ends, and the oldest jobs are those that a plan expects to end first. */
    @ParameterizedTest
    @CsvSource({"3, 1", "4, 2", "6, 1"})
    void aWideJobIsNotKeptWaitingForEverByJobsThatNeverEnd(int nodes, int width) {
        var lab = Scenario.lab(nodes).firstCome();
        IntStream.rangeClosed(1, nodes - width).forEach(node -> lab.submit("nodeList=n" + node));
        var small = new ArrayList<JobId>();
        while (small.isEmpty() || lab.state(small.getLast()).equals("R")) {
            lab.pass(2);
            small.add(lab.submit(""));
        }
        JobId wide = lab.submit("exclusive=true nodes=" + width);

        for (int turn = 0; turn < 40 * nodes && !lab.state(wide).equals("R"); turn++) {
            lab.pass(2);
            small.add(lab.submit(""));
            small.stream().filter(job -> lab.state(job).equals("R")).findFirst().ifPresent(job -> lab.finish(job, 0));
        }
        assertThat(lab.state(wide)).isEqualTo("R");
    }

    @Test
    void aJobThatLacksGpusNeverComesToHoldTheCoresOfOtherNodes() {
        var lab = Scenario.lab(2);
        lab.submit("nodes=2 gpusPerNode=2");
        lab.submit("gpusPerNode=1 cpusPerTask=8");

        for (int turn = 0; turn < 20; turn++) {
            lab.pass(2);
            JobId job = lab.submit("cpusPerTask=7");
            assertThat(lab.state(job)).isEqualTo("R");
            lab.finish(job, 0);
        }
    }

    @Test
    void roughEstimatesDeepInTheQueueOfALargeClusterAreNeverEarlyAndStayClose() {
        var lab = Scenario.lab(100);
        List<JobId> jobs = IntStream.range(0, 2000)
                .mapToObj(_ -> lab.submit("exclusive=true timeLimit=70s"))
                .toList();

        Map<JobId, Estimate> estimates = lab.estimates();
        for (int i = 100; i < jobs.size(); i++) {
            Instant exact = lab.now().plusSeconds(i / 100 * 100L);
            assertThat(estimates.get(jobs.get(i)).start()).isBetween(exact, exact.plusSeconds(100 + i / 10));
        }
    }

    /** Trying each of these shapes on each node, at each event, would take minutes. */
    @Test
    @Timeout(30)
    void freeCoresThatNoWaitingJobCanUseAreNotTriedForEachShape() {
        var lab = Scenario.lab(1000);
        lab.submit("nodes=1000 memory=7000");
        lab.feed(IntStream.range(0, 5000)
                .mapToObj(i -> new Event.JobPut(
                        new Job(new JobId(1000 + i), Sites.ADA, request("memory=" + (2000 + i)), lab.now(), false),
                        null))
                .toArray(Event[]::new));

        assertThat(IntStream.range(0, 600).mapToObj(_ -> lab.submit("memory=1")).toList())
                .extracting(lab::state)
                .containsOnly("R");
    }

    @Test
    void nothingOfATwoNodeJobStartsWithOneNodeFree() {
        var lab = Scenario.lab(2);
        lab.submit("exclusive=true");
        JobId gang = lab.submit("nodes=2");

        assertThat(lab.state(gang)).isEqualTo("PD Resources");
        assertThat(lab.orders(gang)).isEmpty();
    }

    @Test
    void aReservationSurvivesWhileNodesFindARestartedOperator() {
        var lab = Scenario.lab(2).firstCome();
        lab.submit("exclusive=true timeLimit=10");
        JobId wide = lab.submit("nodes=2");
        JobId behind = lab.submit("exclusive=true");

        lab.restart("n2");
        assertThat(lab.state(behind)).isEqualTo("PD Priority");
        lab.pass(30);
        assertThat(List.of(wide, behind)).extracting(lab::state).containsExactly("PD ReqNodeNotAvail", "R");
    }

    @Test
    void partitionPriorityAndNiceDecideWhoIsFirstAndAgeOvercomesBoth() {
        var lab = Scenario.lab(1).put(partition("urgent", "n1").priority(1));
        JobId running = lab.submit("exclusive=true");
        JobId old = lab.submit("exclusive=true timeLimit=1");
        lab.pass(Duration.ofDays(15).toSeconds());
        JobId nice = lab.submit("exclusive=true timeLimit=1 nice=10");
        JobId plain = lab.submit("exclusive=true timeLimit=1");
        JobId urgent = lab.submit("exclusive=true timeLimit=1 partition=urgent");

        List<JobId> order = List.of(old, urgent, plain, nice);
        assertThat(order)
                .extracting(
                        job -> lab.report(job).priority() - lab.report(plain).priority())
                .containsExactly(21_600L, 20_160L, 0L, -10L);
        for (JobId next : order) {
            lab.finish(running, 0);
            assertThat(lab.state(next)).isEqualTo("R");
            running = next;
        }
    }

    @Test
    void aPartitionThatIsDownStartsNothingAndOneThatDrainsTakesNothingNew() {
        var lab = Scenario.lab(1).put(partition("main", "n1").state(PartitionConfig.State.DOWN));
        JobId queued = lab.apply("");
        assertThat(lab.state(queued)).isEqualTo("PD PartitionDown");

        lab.put(partition("main", "n1").state(PartitionConfig.State.DRAIN));
        JobId late = lab.apply("");
        lab.restart("n1");
        assertThat(List.of(queued, late)).extracting(lab::state).containsExactly("R", "PD PartitionInactive");
        assertThat(lab.refusal("")).get().asString().contains("draining");

        lab.put(partition("main", "n1"));
        assertThat(lab.state(late)).isEqualTo("R");
    }

    @Test
    void everyWaitingJobGetsAnEstimateAndAForecastChangesNothing() {
        var lab = Scenario.lab(1).firstCome();
        List<JobId> jobs = IntStream.range(0, 21)
                .mapToObj(_ -> lab.submit("exclusive=true timeLimit=70s"))
                .toList();

        assertThat(lab.forecast(""))
                .contains(new Estimate(lab.now().plusSeconds(2100), "main", List.of("n1"), 1, false));
        Map<JobId, Estimate> estimates = lab.estimates();
        assertThat(estimates).hasSize(20);
        for (int i = 1; i <= 20; i++) {
            assertThat(estimates)
                    .containsEntry(
                            jobs.get(i),
                            new Estimate(lab.now().plusSeconds(100L * i), "main", List.of("n1"), 8, i <= 8));
        }
    }

    @Test
    void estimatesGoByUsualRunTimesAndReservedStartsByLimits() {
        var lab = Scenario.lab(1);
        JobId earlier = lab.submit("exclusive=true timeLimit=60");
        lab.pass(600);
        lab.finish(earlier, 0);
        List<JobId> jobs = IntStream.range(0, 12)
                .mapToObj(_ -> lab.submit("exclusive=true timeLimit=60"))
                .toList();

        assertThat(lab.estimates().get(jobs.get(1)).start()).isEqualTo(lab.now().plusSeconds(3630));
        assertThat(lab.estimates().get(jobs.get(11)).start())
                .isEqualTo(lab.now().plusSeconds(11 * 600));
    }

    @Test
    void jobsStartAndEndBetweenTheSlicesOfAnOutlook() {
        var lab = Scenario.lab(4);
        List<JobId> jobs = IntStream.range(0, 2500)
                .mapToObj(_ -> lab.submit("exclusive=true timeLimit=10"))
                .toList();
        Map<JobId, Estimate> whole = lab.estimates();
        Outlook sliced = lab.machine().outlook(lab.now());

        assertThat(sliced.advance()).isTrue();
        lab.finish(jobs.getFirst(), 0);
        lab.command(jobs.getLast(), Event.JobChange.CANCEL);
        assertThat(lab.state(jobs.get(4))).isEqualTo("R");
        assertThat(sliced.estimates()).containsOnlyKeys(whole.keySet());
    }

    @Test
    void aSubmissionOrCancellationThatCannotMatterBringsOnNoPass() {
        var lab = Scenario.lab(1).firstCome();
        IntStream.range(0, 10).forEach(_ -> lab.submit("tasks=7 timeLimit=10"));
        long passes = lab.machine().effort().passes();

        lab.command(lab.submit("cpusPerTask=2 timeLimit=5"), Event.JobChange.CANCEL);
        assertThat(lab.machine().effort().passes()).isEqualTo(passes);
        assertThat(lab.state(lab.submit("timeLimit=5"))).isEqualTo("R");
    }

    @Test
    void aStartBehindAJobWithoutALimitIsNotKnown() {
        var lab = Scenario.lab(1);
        lab.submit("exclusive=true");

        assertThat(lab.forecast("")).contains(new Estimate(null, "main", List.of("n1"), 1, true));
    }

    /** Walking the whole queue for each of these events would take minutes. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Timeout(30)
    void aLongQueueDrainsInTimeThatGrowsWithItsLength(boolean eachOfItsOwnShape) {
        var lab = Scenario.lab(4).firstCome();
        List<JobId> jobs = IntStream.range(0, 10_000)
                .mapToObj(i -> lab.submit("timeLimit=" + (eachOfItsOwnShape ? 60 + i : 60) + "s"))
                .toList();

        assertThat(lab.estimates()).hasSize(10_000 - 32);
        jobs.forEach(job -> lab.finish(job, 0));
        assertThat(lab.all(Effect.WriteJob.class)).hasSize(20_000);
    }

    @Test
    @Timeout(30)
    void idleNodesKeptForAWideJobAreNotTriedForEachJobThatIsTooLong() {
        var lab = Scenario.lab(200);
        lab.submit("timeLimit=1");
        JobId wide = lab.submit("nodes=200 exclusive=true");
        lab.feed(IntStream.range(0, 10_000)
                .mapToObj(i -> new Event.JobPut(
                        new Job(new JobId(1000 + i), Sites.ADA, request("timeLimit=" + (100 + i)), lab.now(), false),
                        null))
                .toArray(Event[]::new));

        assertThat(IntStream.range(0, 200)
                        .mapToObj(_ -> lab.submit("timeLimit=1"))
                        .toList())
                .extracting(lab::state)
                .containsOnly("R");
        assertThat(lab.state(wide)).isEqualTo("PD Resources");
    }
}
