package io.karve.core.cluster;

import static io.karve.core.site.Policies.account;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Owner;
import io.karve.core.job.Preemption;
import io.karve.core.site.Policies;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What limits, budgets, licences and restarts must not cost a job that is ahead. */
class NobodyStarvesTest {
    private static final Owner BOB = new Owner("bob", 1001, 1001, "bob");

    private final Scenario lab = Scenario.lab(2);

    NobodyStarvesTest() {
        lab.configure(new Event.SettingsPut(Settings.DEFAULT
                .withPriority(PriorityConfig.DEFAULT.firstCome())
                .withLicenses(Licenses.parse("cad:2"))));
    }

    @ParameterizedTest
    @CsvSource({
        "perUser.RUNNING_JOBS=1, 30, R",
        "perUser.RUNNING_JOBS=1, 90, PD",
        "perUser.CORES=8, 90, PD",
        "perUser.CORES=9, 90, R"
    })
    void aBackfilledJobLeavesItsOwnersLimitToTheReservedStart(String limit, int minutes, String state) {
        lab.feed(account("lab").of("ada", "bob").limits(limit).put());
        JobId running = lab.submit(BOB, "nodeList=n1 tasks=8 timeLimit=60");
        JobId ahead = lab.submit("nodeList=n1 tasks=8 timeLimit=60");
        JobId behind = lab.submit("timeLimit=" + minutes);
        assertThat(lab.state(behind)).startsWith(state);

        lab.pass(3600);
        if (minutes < 60) {
            lab.finish(behind, 0);
        }
        lab.finish(running, 0);
        assertThat(lab.state(ahead)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource({"60, R", "61, PD"})
    void aBackfilledJobLeavesTheBudgetToTheReservedStart(int minutes, String state) {
        lab.feed(
                account("lab").budget(9L, null, Instant.EPOCH).put(),
                account("other").of("bob").put());
        JobId running = lab.submit(BOB, "nodeList=n1 tasks=8 timeLimit=600");
        JobId ahead = lab.submit("nodeList=n1 tasks=8 timeLimit=60");

        assertThat(lab.state(lab.submit("timeLimit=" + minutes))).startsWith(state);
        lab.finish(running, 0);
        assertThat(lab.state(ahead)).isEqualTo("R");
    }

    @ParameterizedTest
    @ValueSource(strings = {"timeLimit=10", ""})
    void smallJobsDoNotKeepPassingOneThatALimitHoldsBack(String time) {
        lab.feed(account("lab").limits("total.CORES=4").put());
        var small = new ArrayDeque<>(List.of(lab.submit(time), lab.submit(time)));
        JobId large = lab.submit("tasks=4 timeLimit=10");

        for (int round = 0; round < 2; round++) {
            lab.pass(250);
            small.add(lab.submit(time));
            assertThat(lab.state(small.getLast())).isEqualTo("PD AssocGrpCpuLimit");
            lab.finish(small.remove(), 0);
        }
        assertThat(lab.state(large)).isEqualTo("R");
    }

    @Test
    void aJobThatEndsInTimeStillPassesOneThatALimitHoldsBack() {
        lab.feed(account("lab").limits("total.CORES=4").put());
        lab.submit("timeLimit=60");
        lab.submit("tasks=4 timeLimit=10");

        assertThat(lab.state(lab.submit("timeLimit=60"))).isEqualTo("R");
        assertThat(lab.report(lab.submit("timeLimit=61")).status().why().message())
                .isEqualTo(
                        "The limit for account lab is 4 cores at once, and what is left of that is kept for a job ahead.");
    }

    @ParameterizedTest
    @CsvSource({"30, R Preempted", "120, R"})
    void aPreemptorLeavesTheLicencesThatAreReservedForAJobAhead(int minutes, String victim) {
        lab.put(Sites.partition("main", "n[1-2]").priority(1).preemptible(Preemption.Mode.CANCEL, 600))
                .put(Sites.partition("high", "n[1-2]").priority(2));
        lab.submit("partition=high nodeList=n1 tasks=8 licenses=cad timeLimit=60");
        JobId low = lab.submit("tasks=8 timeLimit=600");
        lab.submit("partition=high nodeList=n1 licenses=cad:2 timeLimit=60");

        lab.submit("partition=high licenses=cad timeLimit=" + minutes);

        assertThat(lab.state(low)).isEqualTo(victim);
    }

    /** A wide job of the lab waits for one to end, and a long one of another account waits behind it. */
    private List<JobId> restartWithAWideJobWaiting(Policies.AccountBuilder own) {
        lab.configure(own.put());
        lab.configure(account("other").of("bob").put());
        lab.configure(new Event.GroupsFound("bob", Set.of("bob")));
        lab.feed(new Event.GroupsFound("ada", Set.of("physics")));
        lab.submit(BOB, "tasks=8 timeLimit=60");
        List<JobId> jobs = List.of(lab.submit("tasks=16 timeLimit=10"), lab.submit(BOB, "timeLimit=600"));
        lab.restart("n1", "n2");
        return jobs;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterARestartAJobKeepsItsReservationWhileItAwaitsGroupsOrPastUse(boolean groups) {
        List<JobId> jobs = restartWithAWideJobWaiting(
                groups ? account("lab").ofGroup("physics") : account("lab").budget(100L, null, Instant.EPOCH));
        lab.pass(30);
        assertThat(lab.state(jobs.getFirst())).isEqualTo("PD AccountingPolicy");
        assertThat(lab.state(jobs.getLast())).startsWith("PD");

        lab.feed(new Event.GroupsFound("ada", Set.of("physics")));
        lab.pass(60);
        assertThat(jobs).extracting(lab::state).containsExactly("PD Resources", "PD Priority");
    }

    @Test
    void groupsThatNeverComeKeepNodesIdleOnlyForAMinute() {
        List<JobId> jobs = restartWithAWideJobWaiting(account("lab").ofGroup("physics"));
        lab.pass(60);
        assertThat(jobs).extracting(lab::state).containsExactly("PD AccountingPolicy", "R");
    }
}
