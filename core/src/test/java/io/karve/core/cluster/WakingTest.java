package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Preemption;
import io.karve.core.job.Reason;
import io.karve.core.maintenance.Power.Stage;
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
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which nodes the queue wakes or keeps on. */
class WakingTest extends SleepyLab {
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
