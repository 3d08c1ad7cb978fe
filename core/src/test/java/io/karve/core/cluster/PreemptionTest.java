package io.karve.core.cluster;

import static io.karve.core.job.Preemption.Mode.CANCEL;
import static io.karve.core.job.Preemption.Mode.REQUEUE;
import static io.karve.core.job.Preemption.Mode.SUSPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Attempt;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.node.Timing;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.Limits;
import io.karve.core.site.Preemptible;
import io.karve.core.site.QosConfig;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreemptionTest {
    private Scenario lab;

    /** Nodes of 4 cores, on which partition high preempts main. */
    private void site(int nodes, Preemption.Mode mode, int grace) {
        lab = new Scenario(IntStream.rangeClosed(1, nodes)
                .mapToObj(i -> Sites.node("n" + i).cores(4).gpus("v100"))
                .toArray(Sites.NodeBuilder[]::new));
        String all = "n[1-" + nodes + "]";
        lab.put(Sites.partition("main", all).priority(1).preemptible(mode, grace));
        lab.put(Sites.partition("high", all).priority(2));
        lab.put(Sites.partition("plain", all).priority(1));
        lab.configure(new Event.SettingsPut(Settings.DEFAULT.withLicenses(Licenses.parse("cfd:1"))));
    }

    /** A minute apart, so that the last has done the least. */
    private List<JobId> submit(int count, String fields) {
        return IntStream.range(0, count)
                .mapToObj(_ -> {
                    lab.pass(60);
                    return lab.submit("memory=100 " + fields);
                })
                .toList();
    }

    private JobId high(String fields) {
        return lab.submit("partition=high memory=100 " + fields);
    }

    private List<String> phases(List<JobId> jobs) {
        return jobs.stream().map(job -> lab.report(job).status().phase().code()).toList();
    }

    private String explain(JobId job) {
        return String.join("\n", lab.explain(job));
    }

    @ParameterizedTest
    @ValueSource(strings = {"main", "high"})
    void equalJobsRunInTwoWavesWithNoEviction(String partition) {
        site(3, REQUEUE, 0);
        List<JobId> jobs = submit(24, "partition=" + partition);
        for (List<JobId> wave : List.of(jobs.subList(0, 12), jobs.subList(12, 24))) {
            assertThat(phases(wave)).containsOnly("R");
            wave.forEach(job -> lab.finish(job, 0));
        }
        assertThat(jobs).allSatisfy(job -> assertThat(lab.records(job)).containsExactly(Phase.COMPLETED));
    }

    @Test
    void aJobThatCannotFitAnywayHasNoVictimAndOneThatNeedsACoreHasTheYoungest() {
        site(2, REQUEUE, 0);
        lab.submit("partition=plain nodeList=n2 tasks=4");
        List<JobId> low = submit(4, "");
        high("tasks=5");
        assertThat(phases(low)).containsOnly("R");

        JobId small = high("");
        assertThat(phases(low)).containsExactly("R", "R", "R", "CG");
        assertThat(explain(small)).contains("It preempts job " + low.getLast());
        lab.stopped(low.getLast());
        assertThat(lab.state(small)).isEqualTo("R");
        assertThat(phases(low)).containsExactly("R", "R", "R", "PD");
    }

    @Test
    void aRequeuedVictimFinishesWithBothAttemptsOnRecord() {
        site(1, REQUEUE, 0);
        JobId low = lab.submit("tasks=4");
        JobId urgent = high("");
        lab.stopped(low);
        assertThat(explain(low)).contains("It was preempted for job " + urgent + ", and requeued");
        lab.finish(urgent, 0);
        lab.finish(low, 0);
        assertThat(lab.records(low)).containsExactly(Phase.PREEMPTED, Phase.COMPLETED);
    }

    @Test
    void jobsThatListBothPartitionsDoNotPreemptEachOtherInTurn() {
        site(1, REQUEUE, 0);
        JobId low = lab.submit("tasks=4");
        List<JobId> both = submit(2, "partition=main,high tasks=4");
        lab.stopped(low);
        assertThat(phases(both)).containsExactly("R", "PD");
    }

    @Test
    void nothingIsPreemptedUnlessConfigured() {
        site(1, REQUEUE, 0);
        JobId plain = lab.submit("partition=plain tasks=4");
        assertThat(phases(List.of(plain, high("")))).containsExactly("R", "PD");
    }

    @Test
    void oneLargeVictimIsFewerThanTwoSmallOnes() {
        site(2, CANCEL, 0);
        List<JobId> jobs = new ArrayList<>(submit(2, "nodeList=n1 tasks=2"));
        jobs.addAll(submit(4, "nodeList=n2"));
        high("nodes=1 tasks=2");
        assertThat(phases(jobs)).containsExactly("R", "CG", "R", "R", "R", "R");
    }

    @Test
    void theVictimIsTheOneThatHoldsWhatIsShort() {
        site(2, CANCEL, 0);
        JobId gpu = submit(1, "gpusPerNode=1 nodeList=n1").getFirst();
        JobId licensed = submit(1, "licenses=cfd nodeList=n2").getFirst();
        List<JobId> others = submit(6, "");
        JobId urgent = high("gpusPerNode=1 nodeList=n1 licenses=cfd");
        assertThat(phases(others)).containsOnly("R");
        lab.stopped(gpu);
        assertThat(phases(List.of(urgent))).containsExactly("PD");
        lab.stopped(licensed);
        assertThat(phases(List.of(gpu, licensed, urgent))).containsExactly("PR", "PR", "R");
    }

    @Test
    void aLicenceOrALimitThatNoVictimFreesMeansNoVictim() {
        site(1, CANCEL, 60);
        lab.put(Sites.partition("high", "n1").priority(2).mostRunning(1));
        lab.submit("partition=plain licenses=cfd");
        List<JobId> low = submit(3, "");
        high("licenses=cfd");
        assertThat(low).extracting(lab::state).containsOnly("R");

        high("timeLimit=10");
        high("timeLimit=10");
        assertThat(low).extracting(lab::state).containsExactly("R", "R", "R Preempted");
    }

    @Test
    void theGraceBeginsWithANoticeAndEvenACleanExitInItCountsAsPreempted() {
        site(1, REQUEUE, 120);
        List<JobId> low = submit(2, "tasks=2");
        JobId urgent = high("tasks=4");
        assertThat(lab.all(Effect.Send.class).stream().flatMap(send -> Scenario.ordersIn(send.message()).stream()))
                .filteredOn(order -> order.timing() != null && order.timing().yields() == Timing.Yield.AFTER_GRACE)
                .hasSize(2);
        assertThat(explain(low.getFirst())).contains("It must make way for job " + urgent);
        assertThat(lab.estimates().get(urgent).start()).isEqualTo(lab.now().plusSeconds(150));

        lab.pass(119);
        lab.finish(low.getFirst(), 0);
        assertThat(lab.records(low.getFirst())).containsExactly(Phase.PREEMPTED);
        assertThat(phases(low)).containsExactly("PD", "R");
        lab.pass(1);
        assertThat(lab.orders(low.getLast())).endsWith("STOP n1");
    }

    @Test
    void theFreedRoomIsThePreemptorsAndARestartPicksNoSecondSet() {
        site(2, CANCEL, 60);
        List<JobId> low = submit(8, "");
        JobId older = lab.submit("partition=plain memory=100 timeLimit=1 nice=-100000000");
        JobId urgent = high("nodes=1 tasks=2");
        lab.restart();
        lab.connect("n1");
        lab.pass(5);
        lab.connect("n2");
        assertThat(low).filteredOn(job -> lab.state(job).equals("R")).isEqualTo(low.subList(0, 6));

        lab.pass(55);
        lab.stopped(low.get(6));
        lab.restart("n1", "n2");
        assertThat(phases(List.of(older, urgent))).containsOnly("PD");
        lab.stopped(low.get(7));
        assertThat(phases(List.of(older, urgent))).containsExactly("PD", "R");
        assertThat(low.subList(0, 6)).extracting(lab::state).containsOnly("R");
    }

    @Test
    void aSuspendedVictimLendsItsCoresOnlyOnceThatIsStoredAndGoesOnAheadOfOthers() {
        site(1, SUSPEND, 0);
        JobId low = submit(1, "tasks=4").getFirst();
        JobId waiting = lab.submit("partition=plain memory=100");
        lab.pauseWrites(low);
        JobId urgent = high("");
        assertThat(phases(List.of(urgent))).containsExactly("PD");
        lab.landWrites();
        lab.restart("n1");
        JobId second = high("tasks=3");
        assertThat(phases(List.of(low, waiting, urgent, second))).containsExactly("S", "PD", "R", "R");
        assertThat(lab.shares(urgent).getFirst().overlaps(lab.shares(second).getFirst()))
                .isFalse();
        assertThat(explain(low)).contains("lend its cores to job " + urgent).doesNotContain("scontrol resume");
        assertThat(lab.command(low, Event.JobChange.RESUME).orElseThrow()).contains("goes on by itself");

        lab.finish(second, 0);
        assertThat(phases(List.of(low, waiting))).containsExactly("S", "PD");
        lab.finish(urgent, 0);
        assertThat(List.of(lab.state(low), lab.state(waiting))).containsExactly("R", "PD Resources");
    }

    @ParameterizedTest
    @ValueSource(strings = {"memory=0", "gpusPerNode=1", "licenses=cfd"})
    void aSuspensionFreesNothingButCores(String wish) {
        site(1, SUSPEND, 0);
        JobId low = submit(1, "tasks=4 gpusPerNode=1 licenses=cfd").getFirst();
        assertThat(phases(List.of(low, lab.submit("partition=high " + wish)))).containsExactly("R", "PD");
    }

    @Test
    void aSuspendedVictimGoesOnIfItsPreemptorIsCancelledBeforeItStarts() {
        site(1, SUSPEND, 0);
        JobId low = submit(1, "tasks=4").getFirst();
        lab.pauseWrites(low);
        lab.command(high(""), Event.JobChange.CANCEL);
        lab.landWrites();
        assertThat(lab.state(low)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource({"interactive=true, an interactive job cannot be requeued", "requeue=false, has --no-requeue"})
    void aJobThatCannotRunAgainIsCancelledInstead(String field, String words) {
        site(1, REQUEUE, 0);
        JobId low = lab.submit("tasks=4 " + field);
        high("");
        lab.stopped(low);
        assertThat(lab.report(low).status().phase()).isEqualTo(Phase.PREEMPTED);
        assertThat(explain(low)).contains(words);
    }

    @Test
    void tasksOfArraysPreemptAndArePreemptedOneByOne() {
        site(1, REQUEUE, 0);
        lab.submit("array=0-3 memory=100");
        List<JobId> tasks =
                lab.on("n1").keySet().stream().map(Attempt::job).sorted().toList();
        JobId array = high("array=0-1");
        lab.restart("n1");
        lab.stopped(tasks.get(3));
        lab.stopped(tasks.get(2));
        assertThat(phases(tasks)).containsExactly("R", "R", "PD", "PD");
        assertThat(lab.machine().tasksOf(array).orElseThrow().active()).hasSize(2);
        assertThat(lab.records(tasks.get(3))).containsExactly(Phase.PREEMPTED);
    }

    private void qos(String name, Preemptible terms, String... preempts) {
        lab.configure(new Event.QosPut(new QosConfig(name, 0, List.of(preempts), Limits.NONE, null, terms)));
    }

    @Test
    void aQosPreemptsThoseThatItListsUnlessTheyListItInTurn() {
        lab = new Scenario(Sites.node("n1").cores(4));
        lab.configure(new Event.AccountPut(new AccountConfig(
                AccountConfig.ROOT,
                "",
                1,
                Map.of(),
                Set.of(),
                Set.of(),
                false,
                List.of("normal", "urgent", "spare"),
                null,
                Limits.NONE,
                null)));
        qos("spare", new Preemptible(CANCEL, Duration.ZERO), "urgent");
        qos("urgent", null, "spare");
        List<JobId> jobs = new ArrayList<>(submit(2, "qos=spare"));
        jobs.addAll(submit(2, ""));
        JobId urgent = lab.submit("qos=urgent memory=100");
        assertThat(phases(jobs)).containsOnly("R");

        qos("spare", new Preemptible(CANCEL, Duration.ZERO));
        lab.stopped(jobs.get(1));
        assertThat(phases(jobs)).containsExactly("R", "PR", "R", "R");
        assertThat(lab.state(urgent)).isEqualTo("R");
    }
}
