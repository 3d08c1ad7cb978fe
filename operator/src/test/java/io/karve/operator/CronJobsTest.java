package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.client.dsl.Resource;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.crds.StatusCondition;
import io.karve.crds.cron.CronJobStatus;
import io.karve.crds.cron.KarveCronJob;
import io.karve.crds.job.KarveJob;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The schedules are yearly, and a tick comes when a new operator finds that one of an earlier year is owed. */
class CronJobsTest extends Rig {
    private static final String YEARLY = "schedule: '@yearly', jobTemplate: {spec: {script: id, nodeList: n1}}";
    private final Instant tick =
            LocalDate.now(ZoneOffset.UTC).withDayOfYear(1).atStartOfDay().toInstant(ZoneOffset.UTC);
    private final String run = "tidy-" + tick.getEpochSecond() / 60;

    private Resource<KarveCronJob> cron(String namespace, String name) {
        return api.client.resources(KarveCronJob.class).inNamespace(namespace).withName(name);
    }

    private CronJobStatus awaitCron(String namespace, String name, Predicate<CronJobStatus> wanted) {
        return await().until(
                        () -> cron(namespace, name).require().getStatus(),
                        status -> status != null && wanted.test(status));
    }

    private void tidy(String fields) {
        apply("CronJob", "namespace: lab, name: tidy", "{" + fields + "}");
    }

    /** Stops the operator, and sets the stored status back by some years. */
    private void missTicks(String namespace, String... names) throws Exception {
        Stream.of(names).forEach(name -> awaitCron(namespace, name, status -> status.owed() != null));
        operator.close();
        for (String name : names) {
            KarveCronJob stored = cron(namespace, name).require();
            var owed = new HashMap<>(stored.getStatus().owed());
            owed.replaceAll((_, _) -> Instant.parse("2020-01-01T00:00:00Z"));
            stored.setStatus(
                    new CronJobStatus(stored.getStatus().observedGeneration(), 0, null, null, null, owed, null));
            api.client.resource(stored).updateStatus();
        }
    }

    private List<String> jobsIn(String namespace) {
        return api.client.resources(KarveJob.class).inNamespace(namespace).list().getItems().stream()
                .map(job -> job.getMetadata().getName())
                .toList();
    }

    /** As the CronJob would have made it in that year. */
    private Attempt earlierRun(int year) {
        apply(
                "Job",
                "namespace: lab, name: run-" + year
                        + ", labels: {karve.io/cronjob: tidy}, annotations: {karve.io/scheduled-for: '" + year
                        + "-01-01T00:00:00Z'}",
                "{script: id, nodeList: n1}");
        return n1.awaitStart(new JobId(awaitPhase("run-" + year, "Running").jobId()))
                .launch()
                .attempt();
    }

    @Test
    void aTickRunsOnceThoughItsJobIsDeletedBeforeAndAfterTheTickIsStored() throws Exception {
        tidy(YEARLY + ", successfulJobsHistoryLimit: 0");
        missTicks("lab", "tidy");
        api.unwritable = "/tidy/status";
        start();
        await().until(() -> api.writes.stream()
                                .filter(write -> write.endsWith("/tidy/status"))
                                .count()
                        > 5
                && jobsIn("lab").equals(List.of(run)));
        applyJob("lab", "later", "{script: id, hold: true}");
        assertThat(awaitPhase("later", "Pending").jobId())
                .as("the run has been given no id")
                .isOne();
        operator.close();
        job("lab", run).delete();
        job("lab", "later").delete();
        api.unwritable = null;
        start();

        var id = new JobId(awaitPhase(run, "Running").jobId());
        assertThat(n1.awaitStart(id).launch().owner()).isEqualTo(ADA);
        n1.exit(n1.awaitStart(id).launch().attempt(), Exit.SUCCESS);
        await().until(() -> jobsIn("lab").isEmpty());
        operator.close();
        start();
        tidy(YEARLY + ", successfulJobsHistoryLimit: 1");
        assertThat(awaitCron("lab", "tidy", status -> status.observedGeneration() == 2)
                        .lastScheduleTime())
                .isEqualTo(tick);
        assertThat(jobsIn("lab")).isEmpty();
        assertThat(n1.started).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"Forbid, true, false", "Allow, true, true", "Replace, false, true"})
    void anEarlierRunThatHasNotEndedCountsAsThePolicySays(String policy, boolean stays, boolean runs) throws Exception {
        tidy(YEARLY + ", concurrencyPolicy: " + policy);
        earlierRun(2019);
        missTicks("lab", "tidy");
        start();
        String message = awaitCron(
                        "lab",
                        "tidy",
                        status -> status.nextScheduleTime() != null
                                && status.nextScheduleTime().isAfter(tick))
                .message();
        assertThat(message)
                .isEqualTo(runs ? null : "The run was skipped at " + tick + ": an earlier run had not ended.");
        assertThat(List.of(jobsIn("lab").contains("run-2019"), jobsIn("lab").contains(run)))
                .containsExactly(stays, runs);
    }

    @Test
    void onlyTheNewestOfTheRunsThatCompletedAndOfThoseThatFailedAreKept() {
        tidy(YEARLY + ", successfulJobsHistoryLimit: 1, failedJobsHistoryLimit: 1");
        n1.exit(earlierRun(2016), new Exit(1, 0));
        n1.exit(earlierRun(2017), Exit.SUCCESS);
        n1.exit(earlierRun(2018), Exit.SUCCESS);
        earlierRun(2019);
        await().untilAsserted(
                        () -> assertThat(jobsIn("lab")).containsExactlyInAnyOrder("run-2016", "run-2018", "run-2019"));
        awaitCron("lab", "tidy", status -> status.active() == 1);
    }

    @Test
    void aSuspendedCronJobMakesUpForNothing() throws Exception {
        tidy(YEARLY);
        missTicks("lab", "tidy");
        tidy(YEARLY + ", suspend: true");
        start();
        awaitCron(
                "lab",
                "tidy",
                status -> status.owed() == null
                        && status.conditions().getLast().type().equals("Suspended"));
        tidy(YEARLY);
        assertThat(awaitCron("lab", "tidy", status -> status.owed() != null).nextScheduleTime())
                .isAfter(Instant.now());
        assertThat(jobsIn("lab")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lab   | schedule: soon, jobTemplate: {spec: {script: id}}                   | schedule: expected minute
            lab   | schedule: 0 0 * * *, timeZone: Mars, jobTemplate: {spec: {script: id}} | there is no time zone Mars
            lab   | schedule: 0 0 * * *, jobTemplate: {spec: {script: id, nice: -1}}    | negative --nice
            other | schedule: 0 0 * * *, jobTemplate: {spec: {script: id}}              | is not a tenant
            lab   | scrontab: {owner: {name: bob, uid: 1002, gid: 1, group: g}, text: x} | for the gateway to fill in
            """)
    void oneThatCouldMakeNoJobSaysWhy(String namespace, String fields, String words) {
        apply("CronJob", "namespace: " + namespace + ", name: bad", "{" + fields + "}");
        StatusCondition last = awaitCron(namespace, "bad", status -> status.conditions() != null)
                .conditions()
                .getLast();
        assertThat(last.type() + " " + last.message()).startsWith("Stalled").contains(words);
    }

    @Test
    void aNamespaceHasAHundredInUseAndTheNextWaitsForAPlace() {
        IntStream.rangeClosed(100, 200)
                .forEach(number -> apply("CronJob", "namespace: lab, name: c" + number, "{" + YEARLY + "}"));
        awaitCron("lab", "c200", status -> String.valueOf(status.message()).contains("100 older CronJobs"));
        cron("lab", "c100").delete();
        awaitCron("lab", "c200", status -> status.nextScheduleTime() != null);
    }

    @Test
    void aTenantsJobCannotNameItsUser() {
        apply(
                "Job",
                "namespace: lab, name: own, labels: {karve.io/cronjob: x}, annotations: {karve.io/scheduled-for: '2020-01-01T00:00:00Z', karve.io/user: '1002:bob'}",
                "{script: id}");
        assertThat(awaitPhase("own", "Running").owner().name()).isEqualTo("ada");
    }

    @Test
    void eachEntryOfAScrontabRunsAsTheUserWhoInstalledIt() throws Exception {
        n1.relay(ADA, new GatewayCall.WriteCrontab("@daily old\n"));
        n1.relay(ADA, new GatewayCall.WriteCrontab("#SCRON -w n1\n@yearly first\n"));
        n1.relay(BOB, new GatewayCall.WriteCrontab("A=b\n#SCRON -w n1\n@yearly second\n"));
        awaitCron("karve-jobs", "scrontab-1001", status -> status.observedGeneration() == 2);
        missTicks("karve-jobs", "scrontab-1001", "scrontab-1002");
        start();
        await().until(() -> n1.started.size() == 2);
        assertThat(n1.started)
                .map(job -> job.launch().name() + " " + job.launch().owner().name() + " "
                        + job.batch().environment().get("A").orElse("-"))
                .containsExactlyInAnyOrder("first ada -", "second bob b");
    }

    @Test
    void aScrontabsRunThatIsNotAdmittedIsExplainedAndGoesWithItsEntry() throws Exception {
        n1.relay(ADA, new GatewayCall.WriteCrontab("@yearly true\n"));
        configure("submitRules: [{name: shut, refuse: Closed for now}]");
        missTicks("karve-jobs", "scrontab-1001");
        start();
        await().until(() -> jobsIn("karve-jobs").size() == 1);
        await().until(() -> String.valueOf(
                        n1.relay(ADA, new GatewayCall.ReadCrontab("")).note())
                .contains("Closed for now"));

        n1.relay(ADA, new GatewayCall.RemoveCrontab(""));
        await().until(() -> jobsIn("karve-jobs").isEmpty());
    }

    @Test
    void aScrontabIsItsUsersAloneAndIsRefusedWholeForAnEntryThatCouldNeverRun() {
        n1.relay(ADA, new GatewayCall.WriteCrontab("@daily true\n"));
        assertRefused(
                CallException.Kind.INVALID,
                "scrontab line 3: ",
                () -> n1.relay(ADA, new GatewayCall.WriteCrontab("@hourly true\n#SCRON -N 9\n@daily true\n")));
        assertRefused(
                CallException.Kind.FORBIDDEN, "only an admin", () -> n1.relay(BOB, new GatewayCall.ReadCrontab("ada")));
        assertRefused(
                CallException.Kind.FORBIDDEN,
                "only an admin",
                () -> n1.relay(BOB, new GatewayCall.RemoveCrontab("ada")));
        assertRefused(
                CallException.Kind.FORBIDDEN,
                "system user",
                () -> n1.relay(ROOT, new GatewayCall.WriteCrontab("@daily true\n")));
        assertThat(n1.relay(BOSS, new GatewayCall.ReadCrontab("ada")).text()).isEqualTo("@daily true\n");
        n1.relay(BOSS, new GatewayCall.RemoveCrontab("ada"));
        assertThat(n1.relay(ADA, new GatewayCall.ReadCrontab("")).text()).isNull();
    }
}
