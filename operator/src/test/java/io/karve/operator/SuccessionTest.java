package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.crds.job.KarveJob;
import io.karve.crds.job.KarveJobStatus;
import io.karve.operator.accounting.Sqlite;
import io.karve.operator.election.Replica;
import java.util.List;
import org.junit.jupiter.api.Test;

class SuccessionTest extends Rig {
    private KarveJobStatus awaitHeld(String name) {
        applyJob("lab", name, "{script: id, hold: true}");
        return awaitStatus("lab", name, status -> "JobHeldUser".equals(status.reason()));
    }

    @Test
    void aDeadOperatorsWriteThatLandsAfterTheNextHasLoadedIsUndone() throws Exception {
        awaitHeld("held");
        KarveJobStatus foreign = awaitHeld("other");
        operator.close();
        start();
        KarveJob loaded = job("lab", "held").require();
        KarveJobStatus before = loaded.getStatus();

        loaded.setStatus(foreign);
        assertThat(api.client.resource(loaded).updateStatus().getStatus()).isNotEqualTo(before);

        awaitStatus("lab", "held", before::equals);
    }

    @Test
    void aStartOutlastsListsAndWatchesThatFail() throws Exception {
        awaitHeld("held");
        operator.close();
        api.failingReads.addAll(List.of(".*/jobs\\?.*", ".*/partitions\\?.*watch=true.*", ".*/clusters"));

        start();

        assertThat(api.failingReads).isEmpty();
        assertThat(failures).isEmpty();
        apply("Partition", "name: later", "{}");
        applyJob("lab", "after", "{script: id, partition: later}");
        awaitPhase("after", "Running");
    }

    @Test
    void severalReplicasOnSqliteAreRefused() {
        var self = new Replica("operator", "127.0.0.1", 0, 0, 0);

        assertThatThrownBy(() -> new Options(NAMESPACE, "karve-jobs", new Sqlite(data), self.host(), self, 2, null))
                .hasMessageContainingAll("KARVE_REPLICAS is 2", "SQLite", "KARVE_DATABASE_URL");
    }
}
