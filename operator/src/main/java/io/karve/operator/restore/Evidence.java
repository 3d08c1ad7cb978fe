package io.karve.operator.restore;

import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.operator.accounting.EtcdMark;
import io.karve.operator.election.Beat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What accounting or a node can only know if etcd has gone back. No crash, failover or deletion leaves any of it. */
final class Evidence {
    private Evidence() {}

    /** Against the Lease and the counter as this operator found them. */
    static Optional<String> ofAccounting(EtcdMark mark, Beat found, long lastJobId) {
        if (mark.lastJobId() > lastJobId) {
            return Optional.of(
                    "accounting knows of job ids up to " + mark.lastJobId() + ", and etcd only up to " + lastJobId);
        }
        return new Beat(mark.lease(), mark.renewals()).isAfter(found)
                ? Optional.of("accounting has seen renewal " + mark.renewals()
                        + " of the operator's Lease, and etcd only " + found.count())
                : Optional.empty();
    }

    /** The status is absent for a job that has no Job. */
    static Optional<String> ofNode(String node, Holding holding, @Nullable JobStatus known, long lastJobId) {
        long id = holding.attempt().job().value();
        if (known == null) {
            return id > lastJobId
                    ? Optional.of(node + " holds job " + id + ", and etcd knows of ids only up to " + lastJobId)
                    : Optional.empty();
        }
        return isUnstoredRun(holding, known)
                ? Optional.of(node + " has run job " + id + ", and etcd has no trace of that start")
                : Optional.empty();
    }

    /** A start is stored before it is ordered. The tasks of an array share their numbers, so those alone cannot tell. */
    static boolean isUnstoredRun(Holding holding, JobStatus known) {
        End end = holding.end();
        boolean ran =
                end == null ? holding.stage() == Holding.Stage.RUNNING : end.started() != null && end.exit() != null;
        boolean neverRan = known.phase() == Phase.PENDING && known.restarts() == 0;
        return ran && !known.phase().isFinal() && (neverRan || holding.attempt().number() > known.attempt());
    }
}
