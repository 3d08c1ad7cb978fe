package io.karve.crds;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.karve.crds.cluster.ClusterSpec;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.job.KarveJob;
import org.junit.jupiter.api.Test;

class KarveResourceTest {
    private static <R> R read(String fields, Class<R> kind) {
        return new KubernetesSerialization().unmarshal("metadata: {name: one}\n" + fields, kind);
    }

    @Test
    void aClustersUnreadableFieldsHaveTheirDefaultsAndTheRestHolds() {
        var cluster = read(
                "spec: {minimumUid: high, timeouts: 5, tenants: [{namespace: lab, user: ada}]}", KarveCluster.class);

        assertThat(cluster.specFlaw().orElseThrow()).startsWith("spec.minimumUid ");
        assertThat(cluster.getSpec().minimumUid()).isEqualTo(ClusterSpec.DEFAULT.minimumUid());
        assertThat(cluster.getSpec().timeouts()).isEqualTo(ClusterSpec.DEFAULT.timeouts());
        assertThat(cluster.getSpec().tenants()).hasSize(1);
    }

    @Test
    void anUnreadableStatusIsAFlawButNotOfTheSpec() {
        var job = read("spec: {script: id}\nstatus: {jobId: 7, endTime: yesterday}", KarveJob.class);

        assertThat(job.specFlaw()).isEmpty();
        assertThat(job.flaw().orElseThrow()).startsWith("status.endTime ");
        assertThat(job.getStatus().jobId()).isEqualTo(7);
    }

    @Test
    void aSoundResourceHasNoFlaw() {
        assertThat(read("spec: {script: id}", KarveJob.class).flaw()).isEmpty();
    }
}
