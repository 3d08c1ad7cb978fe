package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.job.Reason;
import io.karve.core.maintenance.Equipment;
import io.karve.core.maintenance.Power.Stage;
import io.karve.core.maintenance.Reboot;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.AfterReboot;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.site.Policies;
import io.karve.core.site.PowerPolicy;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nodes of 8 cores go off after 10 minutes and boot in 5. n1 is a login node, and in no partition. */
class PowerSavingTest {
    private static final int IDLE = 600;
    private static final int BOOT = 300;
    private static final int WAKE_TIMEOUT = 900;
    private static final int SHUTDOWN = 60;
    private static final String WHOLE = "tasks=8";

    private final Scenario lab = Scenario.lab(5);

    @BeforeEach
    void configure() {
        lab.put(Sites.partition("main", "n[2-5]"));
        lab.configure(new Event.NodeKeptOn("n1", "it is a login node"));
        policy(100, Set.of());
    }

    private void policy(int perMinute, Set<String> kept) {
        lab.configure(new Event.PowerPut(new PowerPolicy(
                Duration.ofSeconds(IDLE),
                Duration.ofSeconds(BOOT),
                Duration.ofSeconds(WAKE_TIMEOUT),
                Duration.ofSeconds(SHUTDOWN),
                perMinute,
                perMinute,
                kept,
                Set.of())));
    }

    private List<String> at(Stage stage) {
        return lab.machine().nodes().stream()
                .filter(node -> node.power() != null && node.power().stage() == stage)
                .map(node -> node.config().name())
                .toList();
    }

    /** Time passes, and then the nodes that were told to go off do. */
    private void pass(int seconds) {
        lab.pass(seconds);
        for (String node : at(Stage.POWERING_DOWN)) {
            lab.disconnect(node);
            lab.feed(new Event.NodeTurned(node, new Turn.SwitchedOff()));
        }
        lab.pass(2);
    }

    private void boot() {
        at(Stage.POWERING_UP).forEach(lab::reboot);
        lab.pass(2);
    }

    private JobId submit(String fields) {
        JobId job = lab.submit(fields);
        lab.pass(2);
        return job;
    }

    private Optional<String> ask(String node, Turn turn) {
        Optional<String> refusal = lab.ask(new Event.ChangeNode(0, node, turn));
        lab.pass(2);
        return refusal;
    }

    @Test
    void idleNodesGoOffAndBusyKeptDrainedAndLoginNodesDoNot() {
        policy(100, Set.of("n3"));
        lab.submit("nodeList=n2");
        lab.drain("n4");

        lab.pass(IDLE - 1);
        assertThat(at(Stage.POWERING_DOWN)).isEmpty();
        pass(2);
        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n5");
        assertThat(lab.machine().nodes()).allMatch(NodeReport::responding);
        lab.pass(SHUTDOWN);
        assertThat(lab.machine().nextWakeUp()).isEmpty();
    }

    @Test
    void aJobRestartsTheIdleTime() {
        lab.pass(IDLE - 10);
        lab.finish(lab.submit("nodeList=n2"), 0);
        pass(20);
        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n3", "n4", "n5");
    }

    @Test
    void aJobWakesOneNodeSaysSoAndStartsWhenItHasBooted() {
        pass(IDLE);
        assertThat(lab.refusal("nodes=4")).isEmpty();
        Instant submitted = lab.now();
        JobId job = lab.apply("");
        lab.pass(2);

        assertThat(at(Stage.POWERING_UP)).hasSize(1);
        assertThat(lab.state(job)).isEqualTo("PD NodesPoweringUp");
        assertThat(lab.all(Effect.ShowReason.class).getLast().status().why().reason())
                .isEqualTo(Reason.NODES_POWERING_UP);
        assertThat(lab.estimates().get(job).start())
                .isBetween(submitted.plusSeconds(BOOT), submitted.plusSeconds(BOOT + 1));
        assertThat(String.join(" ", lab.explain(job))).contains("being woken for it", "It should start within");

        lab.pass(BOOT + 100);
        assertThat(at(Stage.POWERING_UP)).hasSize(1);
        boot();
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(at(Stage.POWERED_DOWN)).hasSize(3);
    }

    @Test
    void nothingWakesForAJobThatAnAwakeNodeCanTakeSooner() {
        policy(100, Set.of("n5"));
        pass(IDLE);
        assertThat(lab.state(submit(WHOLE + " timeLimit=2"))).isEqualTo("R");
        JobId next = submit(WHOLE + " timeLimit=60");
        assertThat(at(Stage.POWERING_UP)).isEmpty();
        assertThat(lab.state(next)).isEqualTo("PD Resources");

        submit(WHOLE + " timeLimit=60");
        assertThat(at(Stage.POWERING_UP)).hasSize(1);
    }

    @Test
    void aGangTakesTheAwakeNodesAndWakesOnlyTheRest() {
        policy(100, Set.of("n4", "n5"));
        pass(IDLE);
        JobId gang = submit("nodes=3");
        assertThat(at(Stage.POWERING_UP)).hasSize(1);
        boot();
        assertThat(lab.state(gang)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource({"'', 20, 3", "array=1-20, 1, 3", "array=1-100%9, 1, 2"})
    void asManyNodesWakeAsTheWholeQueueFills(String fields, int times, int nodes) {
        pass(IDLE);
        IntStream.range(0, times).forEach(_ -> lab.submit(fields));
        lab.pass(30);
        assertThat(at(Stage.POWERING_UP)).hasSize(nodes);
    }

    @ParameterizedTest
    @CsvSource({"'', 40", "array=1-40, 1"})
    void nothingWakesForJobsThatALimitHoldsBack(String fields, int times) {
        lab.feed(Policies.account("lab").limits("total.CORES=10").put());
        pass(IDLE);
        JobId first = lab.submit(fields);
        IntStream.range(1, times).forEach(_ -> lab.submit(fields));
        lab.pass(30);

        assertThat(at(Stage.POWERING_UP)).hasSize(2);
        assertThat(lab.state(first)).isEqualTo("PD NodesPoweringUp");
    }

    @Test
    void nodesSleepUntilABootBeforeTheirReservedStart() {
        JobId running = lab.submit(WHOLE + " timeLimit=120");
        JobId wide = lab.submit("nodes=4 tasksPerNode=8 timeLimit=10");
        Instant reserved = lab.estimates().get(wide).start();
        pass(IDLE);
        assertThat(at(Stage.POWERED_DOWN)).hasSize(3);

        lab.pass(Duration.between(lab.now(), reserved).toSeconds() - BOOT - 1);
        assertThat(at(Stage.POWERING_UP)).isEmpty();
        lab.pass(1);
        assertThat(at(Stage.POWERING_UP)).hasSize(3);
        assertThat(lab.estimates().get(wide).start()).isEqualTo(reserved);
        boot();
        lab.finish(running, 0);
        assertThat(lab.state(wide)).isEqualTo("R");
    }

    @Test
    void aNodeThatIsNeededSoonStaysOn() {
        lab.submit(WHOLE + " timeLimit=20");
        lab.submit("nodes=4 tasksPerNode=8");
        pass(IDLE + 60);
        assertThat(at(Stage.POWERED_DOWN)).isEmpty();
    }

    @Test
    void theNodesOfAReservationAreOnThroughoutItAndTheRateIsAllowedFor() {
        pass(IDLE);
        policy(1, Set.of());
        var start = lab.now().atZone(ZoneOffset.UTC).plusHours(1);
        lab.feed(new Event.ReservationsPut(List.of(new ReservationConfig(
                "course",
                List.of("n2", "n3", "n4"),
                null,
                new Schedule(start, start.plusHours(1), true, null),
                false,
                new ReservationConfig.Guests(List.of("ada"), List.of(), List.of())))));

        lab.pass(3600 - BOOT - 121);
        for (int woken = 0; woken < 3; woken++) {
            assertThat(at(Stage.POWERING_UP)).hasSize(woken);
            lab.pass(60);
        }
        boot();
        pass(3600);
        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n5");
    }

    @Test
    void nodesGoOffNoFasterThanTheRateThroughARestartToo() {
        policy(1, Set.of());
        lab.pass(IDLE + 1);
        assertThat(at(Stage.POWERING_DOWN)).hasSize(1);

        lab.restart("n1", "n2", "n3", "n4");
        assertThat(ask("n2", new Turn.PowerDownAsked(false, "", "root"))).isEmpty();
        lab.pass(50);
        assertThat(at(Stage.REQUESTED)).containsExactly("n2");
        lab.pass(8);
        assertThat(at(Stage.POWERING_DOWN)).contains("n2");
    }

    @Test
    void aNodeThatDoesNotWakeIsMarkedAndItsJobGoesElsewhere() {
        pass(IDLE);
        JobId job = submit("");
        String dud = at(Stage.POWERING_UP).getFirst();

        lab.pass(WAKE_TIMEOUT + 2);
        assertThat(at(Stage.WAKE_FAILED)).containsExactly(dud);
        assertThat(lab.machine().nodes())
                .filteredOn(node -> node.outage() != null)
                .singleElement()
                .matches(node ->
                        node.outage().down() && node.outage().reason().contains("had not connected after 15:00"));
        boot();
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(lab.report(job).nodes()).doesNotContain(dud);

        lab.resume(dud);
        assertThat(at(Stage.POWERED_DOWN)).contains(dud);
    }

    @Test
    void aNodeThatComesLateReturnsByItself() {
        pass(IDLE);
        JobId job = submit("nodeList=n2");
        lab.feed(new Event.NodeTurned("n2", new Turn.SwitchFailed("no BMC")));
        assertThat(lab.state(job)).isEqualTo("PD ReqNodeNotAvail");
        lab.reboot("n2");
        lab.pass(3);
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void theChecksAfterAWakeKeepTheJobWaitingWithoutWakingAnother() {
        pass(IDLE);
        JobId job = submit("");
        String node = at(Stage.POWERING_UP).getFirst();
        lab.feed(new Event.NodeTurned(node, new Turn.Booted(new Equipment(8, 1, 2))));
        boot();
        lab.pass(60);
        assertThat(at(Stage.POWERING_UP)).containsExactly(node);
        assertThat(lab.state(job)).isEqualTo("PD NodesPoweringUp");

        lab.feed(new Event.NodeTurned(node, new Turn.Checked(null)));
        lab.pass(2);
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void aNodeThatMayBeGoingOffTakesNoJobEvenFromANewOperatorAndReturnsIfItStaysOn() {
        lab.pass(IDLE + SHUTDOWN - 1);
        lab.restart("n1", "n2", "n3", "n4", "n5");
        JobId job = lab.submit("");

        lab.pass(SHUTDOWN - 1);
        assertThat(lab.state(job)).startsWith("PD");
        lab.pass(2);
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(at(Stage.STAYED_ON)).hasSize(4);
        lab.pass(3590);
        assertThat(at(Stage.POWERING_DOWN)).isEmpty();
        lab.pass(20);
        assertThat(at(Stage.POWERING_DOWN)).hasSize(3);
    }

    @Test
    void aNodeThatGoesOffTooLateIsWokenForAJob() {
        lab.pass(IDLE + SHUTDOWN + 2);
        assertThat(at(Stage.STAYED_ON)).hasSize(4);
        lab.restart("n1", "n2", "n3", "n4");
        lab.pass(2);
        lab.connect("n5");
        lab.disconnect("n2");
        lab.pass(2);
        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n2");

        submit("nodeList=n2");
        assertThat(at(Stage.POWERING_UP)).containsExactly("n2");
    }

    @Test
    void aNodeStaysOnWhileItAloneKnowsHowAJobEnded() {
        JobId job = lab.submit("nodes=2 nodeList=n[2-3]");
        lab.end(job, "n2", End.Cause.EXITED, new Exit(0, 0));
        pass(IDLE + 2);
        lab.restart(
                at(Stage.POWERED_DOWN).contains("n2") ? new String[] {"n1", "n3"} : new String[] {"n1", "n2", "n3"});
        lab.end(job, "n3", End.Cause.STOPPED, null);
        assertThat(lab.records(job)).containsExactly(Phase.COMPLETED);

        pass(IDLE);
        assertThat(at(Stage.POWERED_DOWN)).hasSize(4);
    }

    @Test
    void sleepersAreWokenAgainOnceThePolicyIsBack() {
        pass(IDLE);
        lab.feed(new Event.NodeTurned("n3", new Turn.PowerUpAsked("root")));
        lab.pass(WAKE_TIMEOUT + 4);
        lab.configure(new Event.PowerPut(null));
        lab.pass(2);
        lab.restart("n1");
        policy(100, Set.of());
        lab.pass(2);
        assertThat(at(Stage.WAKE_FAILED)).containsExactly("n3");

        submit("nodeList=n2");
        assertThat(at(Stage.POWERING_UP)).containsExactly("n2");
    }

    @Test
    void aNodeIsClosedUntilItsWakingIsStored() {
        pass(IDLE);
        JobId job = submit("nodeList=n2");
        List<Effect> effects = lab.machine()
                .on(
                        List.of(
                                new Event.NodeSaid("n2", new FromNode.AllHoldings("new", List.of())),
                                new Event.NodeHealth("n2", null)),
                        lab.now().plusSeconds(5));

        assertThat(effects)
                .contains(new Effect.WriteNode("n2", Upkeep.NONE))
                .noneMatch(Effect.WriteJob.class::isInstance);
        assertThat(lab.state(job)).startsWith("PD");
    }

    @Test
    void aNewOperatorWakesWhatTheLastLeftAsleep() {
        pass(IDLE);
        lab.restart("n1");
        lab.pass(3600);
        submit("nodes=2");
        assertThat(at(Stage.POWERING_UP)).hasSize(2);
    }

    @Test
    void sleepingNodesAreNotMuchOfTheClusterBeingSilent() {
        JobId job = lab.submit("requeue=true nodeList=n2");
        pass(IDLE);
        lab.disconnect("n2");
        lab.pass(301);
        assertThat(lab.records(job)).containsExactly(Phase.NODE_FAIL);
    }

    @Test
    void theLastNodeThatAnswersStaysOn() {
        lab.disconnect("n1");
        pass(IDLE);
        assertThat(at(Stage.POWERED_DOWN)).hasSize(3);
    }

    @Test
    void anAdminsPowerDownWaitsForTheJobsAndPowerUpAndRebootWake() {
        assertThat(ask("n1", new Turn.PowerDownAsked(false, "", "root")))
                .contains("node n1 must stay on: it is a login node");
        JobId job = lab.submit("nodeList=n2");
        ask("n2", new Turn.PowerDownAsked(true, "", "root"));
        JobId barred = submit("nodeList=n2");
        assertThat(lab.state(barred)).isEqualTo("PD ReqNodeNotAvail");
        lab.command(barred, Event.JobChange.CANCEL);
        pass(IDLE);
        assertThat(at(Stage.REQUESTED_ASAP)).containsExactly("n2");
        lab.finish(job, 0);
        pass(2);
        assertThat(at(Stage.POWERED_DOWN)).hasSize(4);

        ask("n2", new Turn.PowerUpAsked("root"));
        ask("n3", new Turn.RebootAsked(new Reboot(true, AfterReboot.UNCHANGED, "", "root", lab.now(), null)));
        assertThat(at(Stage.POWERING_UP)).containsExactly("n2", "n3");
    }

    @Test
    void withoutAPolicyCommandsAreRefusedAndSleepersAreMarkedUntilTheyAreSwitchedOn() {
        pass(IDLE);
        lab.feed(new Event.PowerPut(null));
        assertThat(ask("n2", new Turn.PowerUpAsked("root")).orElseThrow()).contains("set power in the Cluster");
        assertThat(at(Stage.WAKE_FAILED)).hasSize(4);

        lab.reboot("n2");
        assertThat(lab.state(submit(""))).isEqualTo("R");
    }

    @Test
    void aThousandNodesAreWokenForTwentyThousandJobsWithoutALookAtEachPair() {
        var large = Scenario.lab(1000);
        large.configure(new Event.PowerPut(new PowerPolicy(
                Duration.ofSeconds(IDLE),
                Duration.ofSeconds(BOOT),
                Duration.ofSeconds(WAKE_TIMEOUT),
                Duration.ofSeconds(SHUTDOWN),
                1000,
                1000,
                Set.of(),
                Set.of())));
        large.pass(IDLE);
        IntStream.rangeClosed(2, 1000).forEach(node -> large.disconnect("n" + node));
        large.pass(SHUTDOWN + 2);

        IntStream.range(0, 20_000).forEach(_ -> large.submit(""));
        large.pass(1);
        assertThat(large.machine().nodes())
                .filteredOn(node -> node.power() != null)
                .hasSize(999)
                .allMatch(node -> node.power().stage() == Stage.POWERING_UP);
        // The rest before the next look grows with the work of this one.
        assertThat(large.machine().nextWakeUp().orElseThrow())
                .isBefore(large.now().plusSeconds(3));
    }

    @Test
    void theNodesAreReviewedWhileAJobWithALicenseWaitsForItsVictims() {
        lab.configure(new Event.SettingsPut(Settings.DEFAULT.withLicenses(Licenses.parse("cfd:1"))));
        lab.put(Sites.partition("low", "n2").priority(1).preemptible(Preemption.Mode.CANCEL, 2 * IDLE));
        lab.put(Sites.partition("high", "n2").priority(2));
        lab.submit("partition=low " + WHOLE);
        lab.submit("partition=high licenses=cfd");

        pass(IDLE + 1);

        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n3", "n4", "n5");
    }

    @Test
    void aJobIsJudgedByTheSmallNodeThatItsLimitAllowsThoughOnlyALargeOneIsAwake() {
        lab.put(Sites.node("n2").cores(16)).put(Sites.node("n3").cores(4)).put(Sites.node("n4"));
        lab.put(Sites.partition("main", "n[2-4]"));
        lab.feed(Policies.account("lab").limits("total.CORES=12").put());
        policy(100, Set.of("n2"));
        pass(IDLE + 2);
        pass(SHUTDOWN);

        JobId job = lab.submit("exclusive=true nodes=2");
        pass(2);
        boot();

        assertThat(lab.report(job).nodes()).containsExactly("n3", "n4");
    }
}
