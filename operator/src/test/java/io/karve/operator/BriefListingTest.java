package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobView;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BriefListingTest extends Rig {
    private List<JobView> list(JobFilter filter, boolean brief) {
        return n1.relay(ADA, new GatewayCall.ListJobs(filter, false, brief)).all();
    }

    @Test
    void aBriefListingHasTheSameJobsAndLeavesOutOnlyDetailsOfThoseThatWait() {
        n1.awaitStart(submit(ADA, Map.of("nodeList", "n1")));
        JobId held = submit(ADA, Map.of("hold", "true", "name", "one", "timeLimit", "90", "nodes", "2"));
        JobId later = submit(BOB, Map.of("begin", "now+1hour", "cpusPerTask", "2"));
        submit(BOB, Map.of("hold", "true", "array", "1-9"));
        JobId ended = submit(ADA, Map.of("hold", "true"));
        n1.relay(ADA, new GatewayCall.ChangeJobs(newKey(), JobFilter.of(List.of(ended)), GatewayCall.JobChange.CANCEL));

        var live = new JobFilter(List.of(), List.of(), List.of(), List.of(), List.of(), Phase.LIVE, List.of());
        var bobs =
                new JobFilter(List.of(), List.of("bob"), List.of(), List.of("main"), List.of(), List.of(), List.of());
        for (JobFilter filter : List.of(JobFilter.ALL, live, bobs, JobFilter.ALL.withQos(List.of("none")))) {
            assertThat(list(filter, true))
                    .usingRecursiveComparison()
                    .comparingOnlyFields(
                            "id",
                            "name",
                            "owner",
                            "partition",
                            "phase",
                            "reason",
                            "timeLimit",
                            "times",
                            "nodes",
                            "size.nodes",
                            "size.cpus")
                    .isEqualTo(list(filter, false));
        }
        assertThat(list(JobFilter.ALL, true))
                .hasSize(5)
                .filteredOn(job -> job.resource().isEmpty())
                .extracting(JobView::id)
                .containsExactly(held, later);
    }
}
