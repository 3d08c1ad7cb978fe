package io.karve.core.cluster;

import static io.karve.core.site.Sites.ADA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.karve.core.job.Owner;
import io.karve.core.job.Priority.Factor;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.Limits;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.core.site.Shareholders;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under the default settings, on one node of 8 cores. */
class PredictionTest {
    private static final Owner BOB = new Owner("bob", 1001, 1001, "bob");
    private static final Owner CY = new Owner("cy", 1002, 1002, "cy");
    private static final String QUICK = "tasks=8 timeLimit=600";
    private static final String SLOW = "tasks=8 timeLimit=599";
    private static final long HOUR = 3600;

    private final Scenario lab = Scenario.lab(1);

    private void run(Owner owner, String fields, long seconds) {
        JobId job = lab.submit(owner, fields);
        lab.pass(seconds);
        lab.finish(job, 0);
    }

    private void learnWhichAreQuick() {
        run(ADA, SLOW, 3 * HOUR);
        run(ADA, QUICK, 10);
    }

    private void allowHighQos() {
        lab.feed(
                new Event.QosPut(Shareholders.qos("high", 1)),
                new Event.AccountPut(new AccountConfig(
                        "root",
                        "",
                        1,
                        Map.of(),
                        Set.of(),
                        Set.of(),
                        false,
                        List.of("normal", "high"),
                        null,
                        Limits.NONE,
                        null)));
    }

    private double factorOf(JobId id) {
        return lab.machine()
                .priorities()
                .queue(job -> job.id().equals(id), lab.now())
                .getFirst()
                .priority()
                .factors()
                .get(Factor.RUN_TIME);
    }

    @Test
    void aJobLikeThoseThatWereQuickGoesFirstAndMayStillRunToItsLimit() {
        learnWhichAreQuick();
        JobId running = lab.submit(BOB, "tasks=8");
        JobId slow = lab.submit(SLOW);
        lab.pass(HOUR);
        JobId quick = lab.submit(QUICK);

        assertThat(factorOf(slow)).isCloseTo(0.086, within(0.001));
        assertThat(factorOf(quick)).isCloseTo(0.466, within(0.001));
        lab.finish(running, 0);
        lab.pass(9 * HOUR);
        assertThat(lab.state(quick)).isEqualTo("R");
        assertThat(lab.report(quick).timeLimit().seconds()).isEqualTo(10 * HOUR);
    }

    @Test
    void anEndReordersTheJobsThatWaitAlreadyButNeverIdenticalOnes() {
        JobId running = lab.submit(QUICK);
        JobId shorterLimit = lab.submit("tasks=8 timeLimit=60");
        JobId first = lab.submit(QUICK);
        assertThat(factorOf(first)).isLessThan(factorOf(shorterLimit));
        lab.finish(running, 0);
        lab.pass(HOUR);
        JobId second = lab.submit(QUICK);
        JobId other = lab.submit("tasks=8 timeLimit=60");
        lab.finish(shorterLimit, 0);

        assertThat(lab.state(first)).isEqualTo("R");
        lab.finish(first, 0);
        assertThat(List.of(second, other)).extracting(lab::state).containsExactly("R", "PD Resources");
    }

    @Test
    void anAttemptLostToANodeTeachesNothing() {
        lab.submit(QUICK);
        lab.reboot("n1");
        lab.resume("n1");
        lab.submit(BOB, "tasks=8");

        assertThat(factorOf(lab.submit(QUICK))).isEqualTo(factorOf(lab.submit(CY, QUICK)));
    }

    @ParameterizedTest
    @ValueSource(ints = {20_160, 100})
    void onePointOfQosOutranksAnyPredictionWhateverItsWeight(int weight) {
        var weights = new HashMap<>(PriorityConfig.DEFAULT.weights());
        weights.put(Factor.QOS, weight);
        lab.feed(new Event.SettingsPut(Settings.DEFAULT.withPriority(new PriorityConfig(weights, Duration.ZERO))));
        allowHighQos();
        learnWhichAreQuick();
        JobId running = lab.submit(BOB, "tasks=8");
        lab.submit(QUICK);
        JobId high = lab.submit(SLOW + " qos=high");
        lab.finish(running, 0);

        assertThat(lab.state(high)).isEqualTo("R");
    }

    @Test
    void backfillGoesByTheLimitHoweverQuickAJobIsPredictedToBe() {
        allowHighQos();
        learnWhichAreQuick();
        lab.submit("tasks=4 timeLimit=60");
        lab.submit(SLOW + " qos=high");

        assertThat(lab.state(lab.submit("timeLimit=600"))).isEqualTo("PD Priority");
        assertThat(lab.state(lab.submit("timeLimit=59"))).isEqualTo("R");
    }

    @ParameterizedTest
    @ValueSource(longs = {71, 73})
    void onlyTrulyShortJobsPassALongOneThatIsOverdue(long hours) {
        JobId running = lab.submit(BOB, "tasks=8");
        JobId old = lab.submit(SLOW);
        lab.pass(hours * HOUR);
        JobId newer = lab.submit("tasks=8 timeLimit=5");
        lab.finish(running, 0);

        assertThat(lab.state(hours > 72 ? old : newer)).isEqualTo("R");
    }

    @Test
    void aNewUsersLongJobGoesAheadOfAFloodOfQuickOnes() {
        run(ADA, QUICK, 10);
        JobId running = lab.submit(QUICK);
        IntStream.range(0, 100).forEach(_ -> lab.submit(QUICK));
        lab.pass(10);
        JobId newcomer = lab.submit(BOB, "tasks=8 timeLimit=10000");
        lab.finish(running, 0);

        assertThat(lab.state(newcomer)).isEqualTo("R");
    }
}
