package io.karve.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.crds.job.KarveJob;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.JobId;
import io.karve.operator.election.Tenure;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Link;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends Rig {
    private static final Map<String, String> ALL_OF_N1 = Map.of("nodeList", "n1", "exclusive", "true");

    @Test
    void aJobThatEndsWhileTheOperatorIsDownKeepsItsExitAndNoIdIsReused() throws Exception {
        JobId running = submit(ADA, ALL_OF_N1);
        JobId waiting = submit(ADA, ALL_OF_N1);
        Attempt attempt = n1.awaitStart(running).launch().attempt();
        operator.close();
        n1.exit(attempt, new Exit(0, 9));
        start();

        assertThat(awaitEnd(running).exit()).isEqualTo(new Exit(0, 9));
        assertThat(n1.awaitStart(waiting).batch())
                .isEqualTo(submission(ALL_OF_N1).batch());
        assertThat(n1.started).hasSize(2);
        assertThat(submit(ADA, Map.of())).isEqualTo(new JobId(21));
    }

    @Test
    void aJobDeletedWhileTheOperatorIsDownIsStoppedAndRecorded() throws Exception {
        applyJob("lab", "gone", "{script: id, nodeList: n1}");
        var id = new JobId(1);
        n1.awaitStart(id);
        awaitRecordedAsRunning(id);
        operator.close();
        job("lab", "gone").delete();
        start();

        await().until(n1.holdings::isEmpty);
        assertThat(awaitEnd(id).phase()).isEqualTo(Phase.CANCELLED);
        assertThat(history(id))
                .singleElement()
                .satisfies(record -> assertThat(record.job().nodes()).containsExactly("n1"));
    }

    @Test
    void theTasksOfAnArrayDeletedWhileTheOperatorIsDownAreRecordedAsTheyEnded() throws Exception {
        applyJob("lab", "gone", "{script: id, nodeList: n1, array: '0-1'}");
        await().until(() -> n1.started.size() == 2);
        Attempt failing = n1.started.getFirst().launch().attempt();
        Attempt running = n1.started.getLast().launch().attempt();
        operator.close();
        n1.exit(failing, new Exit(3, 0));
        job("lab", "gone").delete();
        start();

        await().until(n1.holdings::isEmpty);
        assertThat(history(failing.job())).singleElement().satisfies(record -> {
            assertThat(record.job().phase()).isEqualTo(Phase.FAILED);
            assertThat(record.job().exit()).isEqualTo(new Exit(3, 0));
            assertThat(record.job().nodes()).containsExactly("n1");
        });
        assertThat(history(running.job())).singleElement().satisfies(record -> {
            assertThat(record.job().phase()).isEqualTo(Phase.CANCELLED);
            assertThat(record.job().exit()).isEqualTo(new Exit(0, 15));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"another node", "another owner", "an unreadable option"})
    void aNodesFalseAccountOfADeletedJobIsNotRecordedAndStopsNoOtherRecord(String lie) throws Exception {
        applyJob("lab", "gone", "{script: id, nodeList: n1, array: '0'}");
        Launch launch = await().until(() -> n1.started, all -> !all.isEmpty())
                .getFirst()
                .launch();
        awaitRecordedAsRunning(new JobId(1));
        operator.close();
        job("lab", "gone").delete();
        String json = new String(Codec.json().encode(launch), UTF_8);
        String changed = switch (lie) {
            case "another node" -> json.replace("\"n1\"", "\"n2\"");
            case "another owner" -> json.replace("\"uid\":" + ADA.uid(), "\"uid\":" + BOB.uid());
            default -> json.replace(launch.options().get(Field.ARRAY_TASK.name()), "junk");
        };
        n1.claimed = Codec.json().decode(changed.getBytes(UTF_8), Launch.class);
        start();

        await().until(n1.holdings::isEmpty);
        assertThat(n1.relay(BOSS, new GatewayCall.History(JobFilter.ALL, null, null, false))
                        .records())
                .noneMatch(record -> record.job().exit() != null);
        awaitRecordedAsRunning(submit(ADA, ALL_OF_N1));
    }

    @Test
    void nothingStartsUntilItsPlacementIsStoredAndALostReplyDoesNoHarm() {
        api.fault = MockApiServer.Fault.REFUSE_JOB_STATUS;
        JobId id = submit(ADA, ALL_OF_N1);
        await().until(() -> api.writes.stream()
                        .filter(write -> write.matches("PUT .*/jobs/.*"))
                        .count()
                >= 2);
        await().until(() -> n1.foretold.size() == 1);
        assertThat(n1.holdings).isEmpty();

        api.fault = MockApiServer.Fault.LOSE_ONE_JOB_REPLY;
        n1.exit(n1.awaitStart(id).launch().attempt(), Exit.SUCCESS);
        assertThat(awaitEnd(id).phase()).isEqualTo(Phase.COMPLETED);
        assertThat(n1.started).hasSize(1);
    }

    @Test
    void aSubmissionIsWorthRepeatingWhileTheApiServerHasNotReadItsRoles() {
        api.forbidden = "jobs.karve.io is forbidden: User karve-operator cannot create resource jobs";
        assertRefused(CallException.Kind.UNAVAILABLE, "could not be stored", () -> submit(ADA, Map.of()));

        api.forbidden = "jobs.karve.io is forbidden: exceeded quota";
        assertRefused(CallException.Kind.FORBIDDEN, "exceeded quota", () -> submit(ADA, Map.of()));
    }

    @Test
    void aSubmissionWhoseReplyIsLostMakesOneJob() {
        var submit = new GatewayCall.Submit(newKey(), submission(ALL_OF_N1));
        api.fault = MockApiServer.Fault.LOSE_ONE_JOB_REPLY;
        assertRefused(CallException.Kind.UNAVAILABLE, "could not be stored", () -> n1.relay(ADA, submit));

        assertThat(n1.relay(ADA, submit).id()).isEqualTo(new JobId(1));
        assertThat(api.client.resources(KarveJob.class).inAnyNamespace().list().getItems())
                .hasSize(1);
        assertThat(n1.relay(BOB, submit).id()).isNotEqualTo(new JobId(1));
    }

    @Test
    void anOlderOperatorStopsRatherThanWriteOverANewerOne() throws Exception {
        applyJob("lab", "held", "{script: id, hold: true}");
        awaitStatus("lab", "held", status -> "JobHeldUser".equals(status.reason()));
        var id = JobFilter.of(List.of(new JobId(1)));
        Link toOlder = n1.link;
        try (var _ = operator) {
            start();
            n1.relay(ADA, new GatewayCall.ChangeJobs(newKey(), id, GatewayCall.JobChange.CANCEL));
            Thread.ofVirtual()
                    .start(() -> assertThatThrownBy(() -> toOlder.call(new ToOperator.Relay<>(
                            ADA, new GatewayCall.ChangeJobs(newKey(), id, GatewayCall.JobChange.RELEASE)))));

            await().until(() -> failures.contains(Tenure.SUPERSEDED));
            assertThat(job("lab", "held").require().getStatus().phase()).isEqualTo("Cancelled");
        }
    }

    @Test
    void aSubmissionThatIsRepeatedAfterItsJobWasDeletedMakesNoSecondJob() {
        var submit = new GatewayCall.Submit(newKey(), submission(Map.of("nodeList", "n1")));
        JobId id = n1.relay(ADA, submit).id();
        n1.exit(n1.awaitStart(id).launch().attempt(), Exit.SUCCESS);
        awaitEnd(id);
        deleteAllJobs();
        await().until(() -> n1.relay(ADA, new GatewayCall.ListJobs(JobFilter.ALL, false))
                .jobs()
                .isEmpty());

        assertThat(n1.relay(ADA, submit).id()).isEqualTo(id);
    }
}
