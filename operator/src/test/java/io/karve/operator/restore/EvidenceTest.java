package io.karve.operator.restore;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Hold;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Why;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.JobId;
import io.karve.operator.accounting.EtcdMark;
import io.karve.operator.election.Beat;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvidenceTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a restart, lease, 100, 40, false",
        "accounting that was restored itself, lease, 7, 20, false",
        "a Lease that an admin deleted, earlier, 900, 40, false",
        "a backup from before the last renewals, lease, 101, 40, true",
        "a backup from before the last ids, lease, 100, 60, true",
        "a new installation on old records, earlier, 3, 60, true"
    })
    void accountingObjectsOnlyIfItHasSeenMoreThanEtcd(
            String after, String lease, long renewals, long ids, boolean behind) {
        assertThat(Evidence.ofAccounting(new EtcdMark(lease, renewals, ids), new Beat("lease", 100), 40)
                        .isPresent())
                .as(after)
                .isEqualTo(behind);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a job that runs as stored, 7, 1, RUNNING, RUNNING, 1, 0, false",
        "an end that is yet to be stored, 7, 1, ENDED, RUNNING, 1, 0, false",
        "a deleted Job, 40, 1, RUNNING, , 0, 0, false",
        "an attempt that was given up and requeued, 7, 1, RUNNING, PENDING, 1, 1, false",
        "a share of a gang that never began, 7, 1, HELD, PENDING, 1, 0, false",
        "a job that was written off, 7, 1, RUNNING, NODE_FAIL, 1, 0, false",
        "an id that was never given, 41, 1, HELD, , 0, 0, true",
        "a start that is not stored, 7, 1, RUNNING, PENDING, 0, 0, true",
        "a whole run that is not stored, 7, 1, ENDED, PENDING, 0, 0, true",
        "a task with a number that its array has used, 7, 1, RUNNING, PENDING, 3, 0, true",
        "a later attempt, 7, 2, RUNNING, RUNNING, 1, 0, true"
    })
    void aNodeObjectsOnlyIfItHoldsWhatEtcdNeverOrdered(
            String what,
            long id,
            int number,
            Holding.Stage stage,
            Phase phase,
            int attempt,
            int restarts,
            boolean behind) {
        End end = stage == Holding.Stage.ENDED
                ? new End(End.Cause.EXITED, Exit.SUCCESS, "", Instant.EPOCH, Instant.EPOCH, List.of())
                : null;
        var holding = new Holding(new Attempt(new JobId(id), number), null, stage, end);
        JobStatus known = phase == null
                ? null
                : new JobStatus(
                        phase, Why.NONE, Hold.NONE, attempt, restarts, null, null, null, null, null, "", Map.of());

        assertThat(Evidence.ofNode("n1", holding, known, 40).isPresent())
                .as(what)
                .isEqualTo(behind);
    }
}
