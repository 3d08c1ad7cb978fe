package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.crds.StatusCondition;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.job.KarveJob;
import io.karve.crds.job.KarveJobStatus;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.EtcdMark;
import io.karve.operator.accounting.JobRecords;
import io.karve.operator.accounting.Sqlite;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Here single resources are put back. RestoreTest restores a real etcd. */
class PauseTest extends Rig {
    private Optional<String> pause() {
        return api.client.resources(KarveCluster.class).withName("karve").require().getStatus().conditions().stream()
                .filter(condition -> condition.type().equals("Paused"))
                .map(StatusCondition::message)
                .findFirst();
    }

    private void awaitPause(String... words) {
        await().untilAsserted(() -> assertThat(pause().orElse("")).contains(words));
    }

    private void resume() throws Exception {
        var notice = api.client.configMaps().inNamespace(NAMESPACE).withName("karve-paused");
        await().until(() -> !notice.delete().isEmpty());
        await().until(() -> pause().isEmpty() && !n1.link.isOpen() && !n2.link.isOpen());
        n1.connect(dial());
        n2.connect(dial());
    }

    private void putBack(String name, KarveJobStatus status) {
        KarveJob job = job("lab", name).require();
        job.setStatus(status);
        api.client.resource(job).updateStatus();
    }

    @Test
    void aJobThatOnlyItsNodeKnowsRunsOnUntilAnAdminResumes() throws Exception {
        JobId forgotten = submit(ADA, Map.of("nodeList", "n1"));
        Attempt attempt = n1.awaitStart(forgotten).launch().attempt();
        operator.close();
        deleteAllJobs();
        api.client
                .configMaps()
                .inNamespace(NAMESPACE)
                .withName("karve-counters")
                .delete();
        data = data.resolve("lost");

        start();
        awaitPause("n1 holds job 1,", "have not ended: 1.", "kubectl -n karve-system delete configmap karve-paused");
        applyJob("lab", "next", "{script: id}");
        KarveJobStatus next = awaitStatus("lab", "next", status -> "SchedulingPaused".equals(status.reason()));
        operator.close();
        start();
        awaitPause("n1 holds job 1,");

        assertThat(next.jobId()).isGreaterThan(20);
        assertThat(n1.holdings.get(attempt).end()).isNull();
        resume();
        awaitPhase("next", "Running");
        await().until(() -> !n1.holdings.containsKey(attempt));
    }

    @Test
    void anAbsurdIdInAccountingDoesNotUseUpAllIds() throws Exception {
        operator.close();
        try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
            new EtcdMark("", 0, JobId.FIRST_IMPORTED - 1).storeIn(records);
        }
        start();

        assertThat(submit(ADA, Map.of()).value()).isLessThan(JobId.FIRST_IMPORTED / 10);
    }

    @Test
    void jobsThatRanSinceTheBackupDoNotRunAgain() throws Exception {
        applyJob("lab", "first", "{script: id, nodeList: n1, exclusive: true}");
        Attempt first = n1.awaitStart(new JobId(1)).launch().attempt();
        applyJob("lab", "second", "{script: id, nodeList: n1, exclusive: true}");
        KarveJobStatus running = awaitPhase("first", "Running");
        KarveJobStatus waiting = awaitPhase("second", "Pending");
        n1.exit(first, new Exit(3, 0));
        Attempt second = n1.awaitStart(new JobId(2)).launch().attempt();
        await().until(() -> !n1.holdings.containsKey(first));
        awaitRecordedAsRunning(second.job());
        operator.close();
        putBack("first", running);
        putBack("second", waiting);
        try (var records = JobRecords.open(new Sqlite(data.resolve("db")), () -> {})) {
            new EtcdMark("", 0, 40).storeIn(records);
        }

        start();
        awaitPause("accounting knows of job ids up to 40", "have not ended: 2.");
        assertThat(awaitPhase("first", "Failed").exitCode()).isEqualTo(3);
        n1.exit(second, Exit.SUCCESS);
        awaitPause("No node has reported a job");
        resume();

        awaitPhase("second", "Completed");
        await().untilAsserted(() -> assertThat(history(second.job()))
                .singleElement()
                .satisfies(record -> assertThat(record.job().phase()).isEqualTo(Phase.COMPLETED)));
        assertThat(n1.started).hasSize(2);
        assertThat(submit(ADA, Map.of()).value()).isGreaterThan(40);
    }
}
