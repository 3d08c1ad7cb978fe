package io.karve.core.cluster;

import static io.karve.core.site.Policies.account;
import static io.karve.core.site.Policies.limits;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Association;
import io.karve.core.site.Limits;
import io.karve.core.site.PartitionTerms;
import io.karve.core.site.QosConfig;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotasTest {
    private final Scenario lab = Scenario.lab(4);

    private Optional<String> refusal(String fields) {
        return lab.refusal(fields);
    }

    private List<String> states(JobId... jobs) {
        return Stream.of(jobs).map(lab::state).toList();
    }

    private void putQos(String name, String limits) {
        lab.feed(new Event.QosPut(new QosConfig(name, 0, List.of(), limits(limits), null)));
    }

    private void putMain(PartitionTerms terms) {
        lab.put(Sites.partition("main", "n[1-4]").terms(terms));
    }

    @ParameterizedTest
    @CsvSource({
        "account, total.RUNNING_JOBS=1, AssocGrpJobsLimit",
        "account, total.CORES=3, AssocGrpCpuLimit",
        "account, total.GPUS=1, AssocGrpGRES",
        "account, total.NODES=1, AssocGrpNodeLimit",
        "account, perUser.RUNNING_JOBS=1, AssocMaxJobsLimit",
        "qos, total.CORES=2, QOSGrpCpuLimit",
        "qos, perUser.RUNNING_JOBS=1, QOSMaxJobsPerUserLimit",
        "qos, perUser.GPUS=1, QOSMaxGRESPerUser",
        "qos, perAccount.NODES=1, MaxNodePerAccount",
        "partition, perUser.CORES=2, QOSMaxCpuPerUserLimit"
    })
    void aJobWaitsAtALimitAndStartsWhenAnotherEnds(String holder, String limit, String reason) {
        switch (holder) {
            case "account" ->
                lab.feed(
                        account("faculty").of().limits(limit).put(),
                        account("lab").under("faculty").put());
            case "qos" -> putQos("normal", limit);
            default -> putMain(new PartitionTerms(Set.of(), Set.of(), Set.of(), limits(limit)));
        }
        JobId first = lab.submit("tasks=2 gpusPerNode=1");
        JobId second = lab.submit("tasks=2 gpusPerNode=1");
        assertThat(states(first, second)).containsExactly("R", "PD " + reason);

        lab.finish(first, 0);
        assertThat(lab.state(second)).isEqualTo("R");
    }

    @Test
    void aJobThatALimitHoldsBackDelaysNobody() {
        lab.feed(
                account("lab").limits("total.RUNNING_JOBS=1").put(),
                account("other").put());
        lab.submit("timeLimit=10");
        JobId wide = lab.submit("nodes=4 exclusive=true");
        JobId behind = lab.submit("account=other");

        assertThat(states(wide, behind)).containsExactly("PD AssocGrpJobsLimit", "R");
        assertThat(lab.report(wide).status().why().message()).contains("account lab is 1 running job");
    }

    @Test
    void aJobThatCouldNeverRunIsRefusedWithTheNumbers() {
        lab.feed(
                account("lab")
                        .limits("perUser.CORES=8 perJob.NODES=2 perJob.SECONDS=3600")
                        .put(),
                account("theirs").of("bob").put());
        putQos("high", "");

        assertThat(refusal("tasks=8")).isEmpty();
        assertThat(refusal("tasks=9")).contains("9 cores is more than user ada in account lab may have (most: 8)");
        assertThat(refusal("nodes=3")).contains("3 nodes is more than a job in account lab may have (most: 2)");
        assertThat(refusal("timeLimit=61").orElseThrow()).contains("--time=1:01:00", "most: 1:00:00");
        assertThat(refusal("account=theirs").orElseThrow()).contains("not a member", "from: lab");
        assertThat(refusal("qos=high").orElseThrow()).contains("Invalid qos", "from: normal");
    }

    @Test
    void withNothingConfiguredAnyAccountIsRecordedAndOnlyTheNormalQosExists() {
        assertThat(lab.report(lab.submit("account=Any")).association()).isEqualTo(new Association("Any", ""));
        assertThat(refusal("qos=normal")).isEmpty();
        assertThat(refusal("qos=high").orElseThrow()).contains("there is no QOS high");
    }

    @Test
    void aJobOrAnArrayWithNoTimeGetsTheMostThatItMayHave() {
        lab.feed(account("lab").limits("perJob.SECONDS=600").put());
        JobId job = lab.submit("");
        JobId array = lab.submit("array=0-1");

        assertThat(Stream.of(job, new JobId(array.value() + 1))).allSatisfy(id -> {
            assertThat(lab.state(id)).isEqualTo("R");
            assertThat(lab.report(id).timeLimit().seconds()).isEqualTo(600);
        });
        assertThat(lab.report(lab.submit("timeMin=1")).timeLimit().seconds()).isEqualTo(600);
    }

    @Test
    void aHigherLimitFurtherDownStandsInAndALowerOneOnlyAdds() {
        lab.feed(
                account("root").of().limits("perUser.RUNNING_JOBS=2").put(),
                account("a").limits("perUser.RUNNING_JOBS=2").put(),
                account("b").limits("perUser.RUNNING_JOBS=2").put(),
                account("vip").limits("perUser.RUNNING_JOBS=3").put());

        assertThat(Stream.of("a", "a", "vip", "b").map(name -> lab.state(lab.submit("account=" + name))))
                .containsExactly("R", "R", "R", "PD AssocMaxJobsLimit");
    }

    @Test
    void aRangeOfNodesGetsAsManyAsTheLimitLeaves() {
        lab.feed(account("lab").limits("total.NODES=3").put());
        lab.submit("");

        assertThat(lab.report(lab.submit("nodes=1-4")).nodes()).hasSize(2);
    }

    @Test
    void anExclusiveJobTakesTheKindOfNodeThatItsLimitAllows() {
        var mixed =
                new Scenario(Sites.node("big").cores(16), Sites.node("small").gpus("v100"));
        mixed.feed(account("lab").limits("total.CORES=8").put());

        assertThat(mixed.refusal("exclusive=true")).isEmpty();
        assertThat(mixed.report(mixed.submit("exclusive=true")).nodes()).containsExactly("small");
    }

    @Test
    void aJobForWhichTheFreeNodeIsTooLargeHasOneReservedThatItsLimitAllows() {
        var mixed = new Scenario(Sites.node("big").cores(16), Sites.node("small")).firstCome();
        mixed.feed(
                account("lab").limits("total.CORES=8").put(), account("other").put());
        JobId running = mixed.submit("account=other nodeList=small timeLimit=10");
        JobId job = mixed.submit("account=lab exclusive=true timeLimit=10");
        JobId behind = mixed.submit("account=other nodeList=small timeLimit=60");

        assertThat(mixed.state(behind)).startsWith("PD");
        assertThat(mixed.estimates().get(job).nodes()).containsExactly("small");
        mixed.finish(running, 0);
        assertThat(mixed.state(job)).isEqualTo("R");
    }

    @Test
    void aJobKeepsItsReservedStartWhileABackfilledOneFillsItsLimit() {
        var two = Scenario.lab(2).firstCome();
        two.feed(
                account("lab").limits("total.RUNNING_JOBS=1").put(),
                account("other").put());
        two.submit("account=other nodeList=n1 tasks=8 timeLimit=60");
        JobId wide = two.submit("account=lab tasks=16 timeLimit=60");
        var reserved = two.estimates().get(wide);

        assertThat(two.state(two.submit("account=lab timeLimit=10"))).isEqualTo("R");
        assertThat(two.state(two.submit("account=other timeLimit=600"))).startsWith("PD");
        assertThat(two.estimates().get(wide)).isEqualTo(reserved);
    }

    @Test
    void anExclusiveRangeGetsTheFewNodesOfSeveralKindsThatItWasAdmittedBy() {
        var mixed = new Scenario(
                Sites.node("n1").cores(5),
                Sites.node("n2").cores(6),
                Sites.node("n3").cores(4),
                Sites.node("n4").cores(5));
        mixed.feed(account("lab").limits("total.CORES=14").put());

        assertThat(mixed.report(mixed.submit("exclusive=true nodes=3-4 tasks=6"))
                        .nodes())
                .containsExactlyInAnyOrder("n1", "n3", "n4");
    }

    @Test
    void aHeterogeneousJobWithARangeGetsItsLeastSizeIfItsLimitAllowsNoMore() {
        lab.feed(account("lab").limits("total.NODES=2").put());

        assertThat(lab.report(lab.submit("nodes=1-3 furtherParts={nodes=1}")).nodes())
                .hasSize(2);
    }

    @Test
    void eachTaskOfAnArrayCountsAsAJob() {
        lab.feed(account("lab")
                .limits("perUser.RUNNING_JOBS=2 perUser.SUBMITTED_JOBS=6")
                .put());
        assertThat(refusal("array=1-7").orElseThrow()).contains("an array of 7 tasks", "most: 6");
        JobId array = lab.submit("array=0-4");
        JobId[] tasks = LongStream.rangeClosed(1, 3)
                .mapToObj(i -> new JobId(array.value() + i))
                .toArray(JobId[]::new);

        assertThat(states(tasks)).containsExactly("R", "R", "PD AssocMaxJobsLimit");
        assertThat(refusal("")).isEmpty();
        assertThat(refusal("array=1-2").orElseThrow()).contains("6 submitted jobs and has 5");

        lab.finish(tasks[0], 0);
        assertThat(refusal("array=1-2")).isEmpty();
        lab.command(array, Event.JobChange.CANCEL);
        assertThat(refusal("array=1-4")).isEmpty();
    }

    @Test
    void noJobTakesThePlaceAmongTheSubmittedThatTheOneItWaitsForNeeds() {
        lab.feed(account("lab").limits("total.SUBMITTED_JOBS=2").put());
        JobId running = lab.submit("");
        JobId array = lab.apply("array=0-1");
        JobId after = lab.apply("dependency=afterok:" + array);
        JobId byCommand = lab.submit("dependency=afterok:" + array);

        lab.finish(running, 0);
        assertThat(states(array, after, byCommand)).containsExactly("R", "PD Dependency", "PD Dependency");
    }

    @Test
    void appliedJobsPastTheLimitOnSubmittedJobsWaitTheirTurn() {
        lab.feed(account("lab").limits("total.SUBMITTED_JOBS=1").put());
        JobId[] jobs = {lab.apply(""), lab.apply(""), lab.apply("")};
        assertThat(states(jobs)).containsExactly("R", "PD AssocGrpSubmitJobsLimit", "PD AssocGrpSubmitJobsLimit");

        lab.finish(jobs[0], 0);
        assertThat(states(jobs)).containsExactly("CD", "R", "PD AssocGrpSubmitJobsLimit");
    }

    @Test
    void anUpdateIsNoWayRoundARule() {
        lab.feed(
                account("a").limits("perJob.CORES=2").put(),
                account("full").limits("total.SUBMITTED_JOBS=1").put(),
                account("theirs").of("bob").put(),
                account("z").put());
        putQos("high", "");
        JobId inFull = lab.submit("account=full hold=true");
        JobId job = lab.submit("hold=true");

        assertThat(lab.update(job, false, "tasks", "3").orElseThrow()).contains("most: 2");
        assertThat(lab.update(job, false, "account", "theirs").orElseThrow()).contains("not a member");
        assertThat(lab.update(job, false, "account", "full").orElseThrow()).contains("no room");
        assertThat(lab.update(job, false, "qos", "high").orElseThrow()).contains("Invalid qos");
        assertThat(lab.update(inFull, false, "comment", "still fits")).isEmpty();
        assertThat(lab.update(job, false, "account", "z")).isEmpty();
    }

    @Test
    void membersByGroupWaitForTheirGroupsAndLoseTheAccountWithThem() {
        lab.feed(account("lab").ofGroup("physics").put());
        JobId job = lab.apply("account=lab");
        assertThat(lab.state(job)).isEqualTo("PD AccountingPolicy");
        assertThat(lab.machine().usersToGroup()).containsExactly("ada");

        lab.feed(new Event.GroupsFound("ada", Set.of("physics")));
        assertThat(lab.state(job)).isEqualTo("R");

        lab.feed(new Event.GroupsFound("ada", Set.of("ada")));
        assertThat(lab.state(lab.apply("account=lab"))).isEqualTo("PD InvalidAccount");
        assertThat(lab.report(lab.submit("")).association().account()).isEqualTo("root");
    }

    @Test
    void aListOfPartitionsUsesOnlyThoseThatAreOpenToTheJob() {
        lab.feed(
                account("faculty").of().put(),
                account("lab").under("faculty").put(),
                account("other").put());
        lab.put(Sites.partition("own", "n4")
                .terms(new PartitionTerms(Set.of(), Set.of("faculty"), Set.of(), Limits.NONE)));

        assertThat(refusal("partition=own account=other").orElseThrow())
                .contains("only to the accounts faculty", "from: lab");
        assertThat(refusal("partition=own,main account=other")).isEmpty();
        assertThat(lab.report(lab.submit("partition=own,main account=other")).partition())
                .isEqualTo("main");
        assertThat(lab.report(lab.submit("partition=own,main account=lab")).partition())
                .isEqualTo("own");
    }

    @Test
    void aBudgetSetsAsideTimeLimitsAndIsChargedWhatWasHeld() {
        lab.feed(
                account("faculty").of().budget(10L, 1L, Instant.EPOCH).put(),
                account("lab").under("faculty").put());
        assertThat(refusal("").orElseThrow()).contains("need a time limit");
        assertThat(refusal("gpus=2 timeLimit=60").orElseThrow()).contains("2 GPU-hours", "1 left of 1");
        JobId first = lab.submit("tasks=8 timeLimit=60");
        JobId second = lab.submit("tasks=4 timeLimit=60");
        assertThat(states(first, second)).containsExactly("R", "PD AssocGrpCPUMinutesLimit");

        lab.pass(1800);
        lab.finish(first, 0);
        assertThat(lab.state(second)).isEqualTo("R");
        assertThat(refusal("tasks=7 timeLimit=60").orElseThrow()).contains("7 core-hours", "6 left of 10");

        lab.feed(account("faculty")
                .of()
                .budget(10L, 1L, lab.now().plus(Duration.ofHours(24)))
                .put());
        assertThat(refusal("tasks=7 timeLimit=60")).isEmpty();
    }

    @Test
    void aLimitThatComesLaterCountsTheJobsThatAlreadyRun() {
        lab.submit("tasks=4");
        lab.feed(account("root").of().limits("perUser.CORES=4").put());

        assertThat(lab.state(lab.submit(""))).isEqualTo("PD AssocGrpCpuLimit");
    }
}
