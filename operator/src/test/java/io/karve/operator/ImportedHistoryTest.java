package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Priority;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.ImportsTests;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImportedHistoryTest extends Rig {
    private final JobRecord old =
            ImportsTests.attempt(Instant.ofEpochSecond(Instant.now().getEpochSecond() - 120), Phase.COMPLETED);

    private int importAs(Owner user, JobRecord record) {
        return n1.relay(user, new GatewayCall.ImportHistory(List.of(record))).added();
    }

    private double use() {
        return n1.relay(ADA, new GatewayCall.ListShares(List.of()))
                .lines()
                .getFirst()
                .use();
    }

    @Test
    void importedUseAndRunTimesCountAtOnceOnlyOnceAndAfterARestart() throws Exception {
        assertThat(await().ignoreExceptionsInstanceOf(CallException.class).until(() -> importAs(BOSS, old), _ -> true))
                .isOne();
        assertThat(importAs(BOSS, old)).isZero();

        assertThat(use()).isCloseTo(240, within(1.0));
        n1.awaitStart(submit(ADA, Map.of("nodeList", "n1", "exclusive", "true")));
        JobId waiting = submit(ADA, Map.of("nodeList", "n1"));
        assertThat(waiting.value()).isLessThan(100);
        // A user of whom nothing is known would have a factor of 0.
        await().until(() -> n1.relay(ADA, new GatewayCall.ListPriorities(List.of(waiting), List.of())).lines().stream()
                .anyMatch(line -> line.priority().factors().get(Priority.Factor.RUN_TIME) > 0.5));

        operator.close();
        start();
        await().until(() -> use() > 239);
        assertThat(history(old.job().id())).containsExactly(old);
    }

    @Test
    void onlyAdminsImportAndNeverUnderAnIdOfKarves() {
        JobView own = n1.relay(
                        ADA,
                        new GatewayCall.ListJobs(JobFilter.of(List.of(submit(ADA, Map.of("hold", "true")))), false))
                .jobs()
                .getFirst();

        assertRefused(CallException.Kind.FORBIDDEN, "import job records", () -> importAs(ADA, old));
        assertRefused(
                CallException.Kind.INVALID, "an id of at least", () -> importAs(BOSS, new JobRecord(own, List.of())));
    }
}
