package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Owner;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.Submission;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.ProcessLimits;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueLimitsTest extends Rig {
    private static final Map<String, String> HELD = Map.of("hold", "true");

    private void assertFull(String words, Owner user) {
        assertRefused(CallException.Kind.INVALID, words, () -> submit(user, HELD));
    }

    private void submitHalfAMegabyte(Owner user) {
        var script = Bytes.of("#!/bin/sh\n" + "true\n".repeat(104_500));
        var batch = new Batch(script, List.of(), Environment.EMPTY, false, ProcessLimits.DEFAULT);
        n1.relay(user, new GatewayCall.Submit(newKey(), new Submission(HELD, batch, "login1", "/work")));
    }

    @Test
    void jobsAreRefusedAtEitherCountAndEndedOnesCountUntilTheyAreDeleted() throws Exception {
        configure("queue: {jobs: 3, jobsPerUser: 2}");
        var array = new GatewayCall.Submit(newKey(), submission(Map.of("hold", "true", "array", "1-100")));
        JobId first = n1.relay(ADA, array).id();
        JobId ended = submit(ADA, HELD);
        n1.relay(ADA, new GatewayCall.ChangeJobs(newKey(), JobFilter.of(List.of(ended)), GatewayCall.JobChange.CANCEL));
        assertFull("the jobs of ada have reached the limit of 2 jobs (queue.jobsPerUser in the Cluster)", ADA);
        assertThat(n1.relay(ADA, array).id()).isEqualTo(first);
        submit(BOB, HELD);
        operator.close();
        start();
        assertFull("all users' jobs have reached the limit of 3 jobs (queue.jobs in the Cluster)", BOB);

        configure("queue: {jobs: 3, jobsPerUser: 2}, timeouts: {finishedJobSeconds: 0}");
        operator.close();
        start();
        await().ignoreExceptions().until(() -> submit(ADA, HELD).compareTo(ended) > 0);
    }

    @Test
    void jobsAreRefusedAtEitherSize() {
        configure("queue: {megabytes: 2, megabytesPerUser: 1}");
        submitHalfAMegabyte(ADA);
        submitHalfAMegabyte(ADA);
        assertFull("1 MB with their scripts and environments (queue.megabytesPerUser", ADA);
        submitHalfAMegabyte(BOB);
        submitHalfAMegabyte(BOB);
        assertFull("2 MB with their scripts and environments (queue.megabytes ", BOSS);
    }

    @Test
    void anAppliedJobBeyondTheLimitWaitsForRoomAndKeepsNobodyElseOut() {
        configure("queue: {jobs: 2, jobsPerUser: 1}");
        applyJob("lab", "first", "{script: id, hold: true}");
        awaitStatus("lab", "first", status -> status.jobId() != null);
        applyJob("lab", "second", "{script: id}");
        assertThat(awaitStatus("lab", "second", status -> "QueueFull".equals(status.reason())))
                .satisfies(status -> assertThat(status.jobId()).isNull())
                .satisfies(status -> assertThat(status.message()).contains("queue.jobsPerUser"));
        submit(BOB, HELD);
        job("lab", "first").delete();
        awaitPhase("second", "Running");
    }
}
