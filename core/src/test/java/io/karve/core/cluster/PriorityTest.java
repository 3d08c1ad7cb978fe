package io.karve.core.cluster;

import static io.karve.core.site.Shareholders.account;
import static io.karve.core.site.Sites.ADA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.karve.core.charges.Spell;
import io.karve.core.charges.Unknown;
import io.karve.core.job.Association;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Priority.Factor;
import io.karve.core.priority.Standing;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.core.site.Shareholders;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PriorityTest {
    private static final Owner BOB = new Owner("bob", 1001, 1001, "bob");
    private static final Owner CY = new Owner("cy", 1002, 1002, "cy");
    private static final long DAY = 86_400;

    private final Scenario lab = Scenario.lab(1);

    private void use(PriorityConfig config) {
        lab.feed(new Event.SettingsPut(Settings.DEFAULT.withPriority(config)));
    }

    private void halfLife(long seconds) {
        use(new PriorityConfig(PriorityConfig.DEFAULT.weights(), Duration.ofSeconds(seconds)));
    }

    private Standing standing(String user) {
        return lab.machine().priorities().shares(List.of(user), lab.now()).stream()
                .map(PriorityReports.Shares::standing)
                .filter(standing -> standing.user().equals(user))
                .findFirst()
                .orElseThrow();
    }

    private void run(Owner owner, String fields, long seconds) {
        JobId job = lab.submit(owner, fields);
        lab.pass(seconds);
        lab.finish(job, 0);
    }

    private void byAdmin(JobId job, Event.JobChange change) {
        lab.ask(new Event.ChangeJob(0, job, change, 0L, true, ""));
    }

    @Test
    void aJobIsChargedAsItRunsButNotWhileItIsSuspended() {
        halfLife(0);
        JobId job = lab.submit("tasks=4");
        lab.pass(100);
        assertThat(standing("ada").use()).isCloseTo(400, within(1e-6));

        byAdmin(job, Event.JobChange.SUSPEND);
        lab.pass(1000);
        byAdmin(job, Event.JobChange.RESUME);
        lab.pass(50);
        lab.finish(job, 0);
        lab.pass(1000);

        assertThat(standing("ada").use()).isCloseTo(600, within(1e-6));
    }

    @Test
    void anAttemptLostToANodeIsFreeAndARequeuedOneIsNot() {
        halfLife(0);
        JobId job = lab.submit("tasks=2 requeue=true");
        lab.pass(100);
        lab.reboot("n1");
        assertThat(lab.records(job)).containsExactly(Phase.NODE_FAIL);
        assertThat(standing("ada").use()).isZero();

        lab.resume("n1");
        lab.pass(30);
        lab.command(job, Event.JobChange.REQUEUE_HOLD);
        lab.stopped(job);
        lab.pass(100);
        assertThat(standing("ada").use()).isCloseTo(60, within(1e-6));
    }

    @Test
    void useHalvesInEachHalfLifeAlsoWhenThatChangesUnderARunningJob() {
        run(ADA, "tasks=8", 100);
        double used = standing("ada").use();
        lab.pass(14 * DAY);
        assertThat(standing("ada").use()).isCloseTo(used / 4, within(1e-6));

        lab.submit(BOB, "tasks=8");
        lab.pass(DAY);
        halfLife(60);
        lab.pass(DAY);
        assertThat(standing("bob").use()).isCloseTo(8 * 60 / Math.log(2), within(1e-3));
        lab.reboot("n1");
        assertThat(standing("bob").use()).isZero();
    }

    @Test
    void anIdleUserOfABusyAccountStandsBehindEveryoneInAQuietOne() {
        lab.feed(
                new Event.AccountPut(account("science", "root", 1)),
                new Event.AccountPut(account("physics", "science", 1, "ada", "bob")),
                new Event.AccountPut(account("arts", "root", 1, "cy")));
        halfLife(0);
        run(ADA, "tasks=3", 100);
        run(CY, "tasks=1", 100);

        assertThat(Stream.of("cy", "bob", "ada").map(user -> standing(user).factor()))
                .usingElementComparator(Comparator.comparingLong(factor -> Math.round(factor * 1e7)))
                .containsExactly(0.9640625, 0.928125, 0.6421875);
    }

    @Test
    void eachFactorGivesItsWeightedPoints() {
        use(new PriorityConfig(
                Map.of(Factor.AGE, 2, Factor.FAIR_SHARE, 1000, Factor.SIZE, -400, Factor.PARTITION, 30, Factor.QOS, 7),
                Duration.ZERO));
        lab.put(Sites.partition("fast", "n1").priority(2));
        lab.feed(new Event.QosPut(Shareholders.qos("high", 3)));
        lab.submit("exclusive=true");
        JobId job = lab.submit("tasks=2 partition=fast qos=high nice=5");
        lab.submit("hold=true");
        lab.pass(600);

        assertThat(lab.machine().priorities().queue(_ -> true, lab.now()))
                .singleElement()
                .extracting(line -> line.priority().points())
                .isEqualTo(Map.of(
                        Factor.AGE,
                        20L,
                        Factor.FAIR_SHARE,
                        500L,
                        Factor.SIZE,
                        -100L,
                        Factor.RUN_TIME,
                        0L,
                        Factor.PARTITION,
                        60L,
                        Factor.QOS,
                        21L));
        assertThat(lab.report(job).priority()).isEqualTo(10_000 + 501 - 5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void firstComeIsOneSettingAway(boolean firstCome) {
        use(firstCome ? PriorityConfig.DEFAULT.firstCome() : PriorityConfig.DEFAULT);
        JobId running = lab.submit("exclusive=true");
        JobId earlier = lab.submit("exclusive=true");
        lab.pass(60);
        JobId later = lab.submit(BOB, "exclusive=true");

        lab.finish(running, 0);

        assertThat(lab.state(firstCome ? earlier : later)).isEqualTo("R");
    }

    @Test
    void theHeaviestUsersWideJobStartsInTheEndAmongEndlessNewcomers() {
        run(ADA, "tasks=8", 30 * DAY);
        var running = new ArrayDeque<JobId>(List.of(lab.submit(BOB, "tasks=4 timeLimit=2880")));
        JobId wide = lab.submit("tasks=8 timeLimit=60");
        int days = 0;
        for (; !lab.state(wide).equals("R") && days < 30; days++) {
            running.add(lab.submit(new Owner("u" + days, 2000 + days, 1, "g"), "tasks=4 timeLimit=2880"));
            lab.pass(DAY);
            lab.finish(running.remove(), 0);
        }

        assertThat(days).isBetween(3, 16);
    }

    @Test
    void aJobStartsWhenUseAloneHasMovedItAheadAndNothingIsWrittenUntilThen() {
        halfLife(0);
        run(BOB, "tasks=8", 1000);
        lab.submit("tasks=4 timeLimit=600");
        lab.apply("tasks=8 timeLimit=600");
        JobId small = lab.submit(BOB, "tasks=4 timeLimit=1000");
        int effects = lab.all(Effect.class).size();

        lab.pass(1950);
        assertThat(lab.state(small)).isEqualTo("PD Priority");
        assertThat(lab.all(Effect.class)).hasSize(effects);

        lab.pass(350);
        assertThat(lab.state(small)).isEqualTo("R");
    }

    @Test
    void nothingWakesTheSchedulerOfAFullCluster() {
        lab.submit("tasks=8");
        lab.submit("tasks=4");
        lab.submit(BOB, "tasks=4");
        lab.pass(3600);

        assertThat(lab.machine().nextWakeUp()).isEmpty();
    }

    @Test
    void afterARestartStoredJobsCountAtOnceAndAccountingOnlyOnce() {
        Instant began = lab.now();
        JobId ended = lab.submit("tasks=1");
        JobId running = lab.submit("tasks=2");
        lab.pass(100);
        lab.finish(ended, 0);

        lab.restart("n1");
        halfLife(0);
        Unknown unknown = lab.machine().unknownUse().orElseThrow();
        assertThat(unknown.known()).extracting(Unknown.Run::job).containsExactlyInAnyOrder(ended, running);
        assertThat(standing("ada").use()).isCloseTo(300, within(0.1));

        var past = new Event.UseRecalled(
                List.of(new Spell("ada", Association.NONE, began.minusSeconds(50), began, new Spell.Rate(8, 8, 0))));
        lab.feed(past, past);
        lab.pass(100);
        lab.finish(running, 0);

        assertThat(lab.machine().unknownUse()).isEmpty();
        assertThat(standing("ada").use()).isCloseTo(900, within(0.1));
    }
}
