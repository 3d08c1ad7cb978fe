package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.karve.core.job.Phase;
import io.karve.crds.job.KarveJob;
import io.karve.crds.job.KarveJobStatus;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Pages;
import io.karve.operator.accounting.Sqlite;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.GatewayCall.JobChange;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SweepTest extends Rig {
    private static final Map<String, String> LATER = Map.of("begin", "now+1hour");

    private List<JobId> waitingJobs() {
        return Stream.generate(() -> submit(ADA, LATER)).limit(20).toList();
    }

    private void change(List<JobId> ids, JobChange change) {
        assertThat(n1.relay(ADA, new GatewayCall.ChangeJobs(newKey(), JobFilter.of(ids), change))
                        .failures())
                .isEmpty();
    }

    private List<JobView> listed(List<JobId> ids) {
        return n1.relay(ADA, new GatewayCall.ListJobs(JobFilter.of(ids), false)).jobs();
    }

    private List<KarveJobStatus> stored() {
        return api.client.resources(KarveJob.class).inAnyNamespace().list().getItems().stream()
                .flatMap(job -> Stream.ofNullable(job.getStatus()))
                .toList();
    }

    private List<ConfigMap> sweeps() {
        return api.client
                .configMaps()
                .inNamespace(NAMESPACE)
                .withLabel("karve.io/sweep")
                .list()
                .getItems();
    }

    @Test
    void aCancelOfManyNeedsNoStatusAndOutlivesTheOperatorAndItsDatabase() throws Exception {
        List<JobId> ids = waitingJobs();
        api.fault = MockApiServer.Fault.REFUSE_JOB_STATUS;
        change(ids, JobChange.CANCEL);
        assertThat(listed(ids)).extracting(JobView::phase).hasSize(20).containsOnly(Phase.CANCELLED);
        assertThat(history(ids.getLast()))
                .extracting(record -> record.job().phase())
                .containsExactly(Phase.CANCELLED);
        assertThat(sweeps()).hasSize(1);
        operator.close();
        Files.move(data.resolve("db"), data.resolve("lost"));
        assertThat(stored()).isEmpty();

        start();
        assertThat(listed(ids)).extracting(JobView::phase).hasSize(20).containsOnly(Phase.CANCELLED);
        api.fault = MockApiServer.Fault.NONE;
        await().until(() -> sweeps().isEmpty());
        assertThat(stored()).extracting(KarveJobStatus::phase).hasSize(20).containsOnly("Cancelled");
        try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
            assertThat(new Pages(records, 1)
                            .last(ids.getLast())
                            .orElseThrow()
                            .job()
                            .cancelledBy())
                    .isEqualTo(ADA.uid());
        }
    }

    @Test
    void theLatestChangeToEachJobCountsAfterARestart() throws Exception {
        List<JobId> ids = waitingJobs();
        api.fault = MockApiServer.Fault.REFUSE_JOB_STATUS;
        change(ids, JobChange.HOLD);
        change(ids, JobChange.RELEASE);
        change(ids, JobChange.HOLD);
        api.unwritable = sweeps().stream()
                .map(map -> map.getMetadata().getName())
                .sorted()
                .toList()
                .getLast();
        api.fault = MockApiServer.Fault.NONE;
        change(ids.subList(0, 1), JobChange.RELEASE);
        operator.close();

        start();
        assertThat(listed(ids.subList(0, 1))).extracting(JobView::reason).containsExactly("BeginTime");
        assertThat(listed(ids.subList(1, 20))).extracting(JobView::reason).containsOnly("JobHeldUser");
    }

    @Test
    void withoutItsConfigMapAChangeIsAnsweredOnceEveryStatusIsStored() {
        List<JobId> ids = waitingJobs();
        api.unwritable = "/configmaps";
        change(ids, JobChange.HOLD);
        assertThat(stored()).extracting(KarveJobStatus::hold).hasSize(20).containsOnly("User");
    }

    @Test
    void jobsWhoseStatusIsRefusedHoldUpNoOthers() {
        List<JobId> refused =
                Stream.generate(() -> submit(BOB, LATER)).limit(20).toList();
        List<JobId> ids = waitingJobs();
        api.unwritableJobs = "sbatch-" + BOB.uid();
        n1.relay(BOB, new GatewayCall.ChangeJobs(newKey(), JobFilter.of(refused), JobChange.CANCEL));
        change(ids, JobChange.CANCEL);
        await().until(() -> stored().size() == 20 && sweeps().size() == 1);

        api.unwritableJobs = null;
        await().until(() -> sweeps().isEmpty());
        assertThat(stored()).extracting(KarveJobStatus::phase).hasSize(40).containsOnly("Cancelled");
    }
}
