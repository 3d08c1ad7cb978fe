package io.karve.core.cluster;

import static io.karve.core.site.Policies.account;
import static io.karve.core.site.Policies.limits;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.charges.Spell;
import io.karve.core.job.Association;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuotasAndOtherPoliciesTest {
    private final Scenario lab = Scenario.lab(2);

    private void putPartition(String name, String nodes, Set<String> accounts, String limits) {
        lab.put(Sites.partition(name, nodes).terms(new PartitionTerms(Set.of(), accounts, Set.of(), limits(limits))));
    }

    private long secondsOf(JobId job) {
        assertThat(lab.state(job)).isEqualTo("R");
        return lab.report(job).timeLimit().seconds();
    }

    private void reserveAnHour() {
        ZonedDateTime zero = lab.now().atZone(ZoneOffset.UTC);
        lab.feed(new Event.ReservationsPut(List.of(new ReservationConfig(
                "course",
                List.of("n1"),
                null,
                new Schedule(zero, zero.plusHours(1), true, null),
                false,
                new ReservationConfig.Guests(List.of("ada"), List.of(), List.of())))));
    }

    private static Event spent(Instant until, int coreHours) {
        return new Event.UseRecalled(List.of(new Spell(
                "ada",
                new Association("lab", "normal"),
                until.minusSeconds(3600),
                until,
                new Spell.Rate(0, coreHours, 0))));
    }

    /** A job of 8 core-hours, in an account that has 10, comes to a new operator. */
    private JobId restartUnderABudget() {
        lab.configure(account("lab").budget(10L, null, Instant.EPOCH).put());
        lab.configure(account("other").put());
        JobId job = lab.submit("tasks=8 timeLimit=60 begin=2030-01-01T00:00:10Z");
        lab.restart("n1", "n2");
        lab.pass(20);
        return job;
    }

    @ParameterizedTest
    @CsvSource({"2, R", "3, PD AssocGrpCPUMinutesLimit"})
    void afterARestartAJobUnderABudgetWaitsForPastUse(int coreHours, String state) {
        JobId job = restartUnderABudget();
        assertThat(lab.state(job)).isEqualTo("PD AccountingPolicy");
        assertThat(lab.refusal("timeLimit=1")).isEmpty();
        assertThat(lab.state(lab.submit("account=other"))).isEqualTo("R");

        lab.feed(spent(lab.now(), coreHours));
        assertThat(lab.state(job)).isEqualTo(state);
    }

    @Test
    void itWaitsAMinuteAtMostForADatabaseThatIsDown() {
        JobId job = restartUnderABudget();
        lab.pass(40);
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void aJobWithNoTimeRunsUntilTheEndOfAReservationThatIsShorterThanItsLimit() {
        lab.feed(account("lab").limits("perJob.SECONDS=86400").put());
        reserveAnHour();

        assertThat(lab.refusal("reservation=course")).isEmpty();
        assertThat(secondsOf(lab.submit("reservation=course"))).isEqualTo(3570);
    }

    @Test
    void aBudgetSetsAsideAReservationsTimeForEachTaskWithNoOther() {
        lab.feed(account("lab").budget(2L, null, Instant.EPOCH).put());
        reserveAnHour();

        JobId array = lab.submit("reservation=course array=0-3");
        assertThat(lab.machine().tasksOf(array).orElseThrow().active()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"brief,long", "long,brief"})
    void aJobWithNoTimeGetsTheMostOfThePartitionThatItStartsIn(String partitions) {
        putPartition("brief", "n1", Set.of(), "perJob.SECONDS=600");
        putPartition("long", "n2", Set.of(), "perJob.SECONDS=6000");

        assertThat(secondsOf(lab.submit("nodeList=n1 partition=" + partitions))).isEqualTo(600);
        assertThat(List.of(
                        secondsOf(lab.submit("tasks=7 partition=" + partitions)),
                        secondsOf(lab.submit("tasks=7 partition=" + partitions))))
                .containsExactlyInAnyOrder(600L, 6000L);
    }

    @Test
    void namingAClosedPartitionFirstIsNoWayRoundALimitOnSubmittedJobs() {
        putPartition("closed", "n1", Set.of("theirs"), "");
        putPartition("debug", "n2", Set.of(), "perUser.SUBMITTED_JOBS=1");
        lab.submit("partition=closed,debug hold=true");

        assertThat(lab.refusal("partition=debug").orElseThrow()).contains("no room");
        assertThat(lab.refusal("partition=closed,debug").orElseThrow()).contains("no room");
    }

    @Test
    void aJobThatNamesSeveralPartitionsCountsAsSubmittedInEach() {
        putPartition("debug", "n2", Set.of(), "perUser.SUBMITTED_JOBS=1");
        JobId job = lab.submit("partition=main,debug hold=true nodeList=n2");

        assertThat(lab.refusal("partition=debug").orElseThrow()).contains("partition debug", "no room");
        assertThat(lab.refusal("partition=main,debug").orElseThrow()).contains("no room");
        assertThat(lab.refusal("partition=main")).isEmpty();

        lab.command(job, Event.JobChange.CANCEL);
        assertThat(lab.refusal("partition=debug")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "0-1"})
    void tasksThatHaveEndedAreRequeuedOnlyWithinTheLimitOnSubmittedJobs(String tasks) {
        lab.feed(account("lab").limits("perUser.SUBMITTED_JOBS=3").put());
        JobId array = lab.submit("array=0-2 hold=true");
        assertThat(onTasks(array, Event.JobChange.CANCEL, "0-1")).isEmpty();
        JobId other = lab.submit("array=0-1 hold=true");

        assertThat(onTasks(array, Event.JobChange.REQUEUE, tasks).orElseThrow()).contains("3 submitted jobs");

        lab.command(other, Event.JobChange.CANCEL);
        assertThat(onTasks(array, Event.JobChange.REQUEUE, tasks)).isEmpty();
    }

    private Optional<String> onTasks(JobId array, Event.JobChange change, String tasks) {
        return lab.ask(new Event.ChangeTasks(
                new Event.ChangeJob(0, array, change, Sites.ADA.uid(), false, ""), IndexSet.parse(tasks)));
    }

    @ParameterizedTest
    @CsvSource({"brief, long, 6000", "long, brief, 600"})
    void aJobWithNoTimeThatIsMovedGetsTheMostOfItsNewPlace(String from, String to, long seconds) {
        lab.feed(
                account("brief").limits("perJob.SECONDS=600").put(),
                account("long").limits("perJob.SECONDS=6000").put());
        JobId job = lab.submit("hold=true account=" + from);

        assertThat(lab.update(job, false, "account", to)).isEmpty();
        lab.command(job, Event.JobChange.RELEASE);
        assertThat(secondsOf(job)).isEqualTo(seconds);
    }

    @Test
    void aNewOperatorAsksForTheGroupsOfThoseWhoseJobsRunAndMayBeRequeued() {
        lab.configure(account("lab").ofGroup("physics").put());
        lab.feed(new Event.GroupsFound("ada", Set.of("physics")));
        assertThat(lab.state(lab.submit(""))).isEqualTo("R");

        lab.restart("n1", "n2");
        assertThat(lab.machine().usersToGroup()).containsExactly("ada");
    }
}
