package io.karve.operator.restore;

import io.karve.core.cluster.Event;
import io.karve.core.job.Exit;
import io.karve.core.job.Hold;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.JobId;
import io.karve.operator.jobs.LateEnd;
import io.karve.protocol.gateway.JobView;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What has happened to jobs since the backup, as accounting and the nodes tell it. It only decides. */
final class Arrears {
    private static final Why ENDED =
            new Why(Reason.NONE, "It ended after the backup that etcd was restored from. sacct has its record.");
    private static final Why STOPPED = new Why(
            Reason.NONE,
            "It started after the backup that etcd was restored from, and was stopped when an admin resumed scheduling. Check its output before you submit it again.");

    /** The runs that etcd has forgotten of jobs that it knows, each with the end that it would have if nothing more is heard. */
    private final Map<JobId, JobStatus> runs = new HashMap<>();

    private final Set<JobId> recorded = new HashSet<>();
    private final SortedSet<JobId> running = new TreeSet<>();

    /** Takes in a job's last record. Gives what can be settled at once. */
    Optional<Event.JobOvertaken> recorded(JobView last, JobStatus known) {
        if (!last.phase().isFinal() && last.times().started() != null) {
            recorded.add(last.id());
            if (last.restarts() > known.restarts()
                    || (known.phase() == Phase.PENDING && last.restarts() == known.restarts())) {
                runs.merge(
                        last.id(), stopped(0, last.restarts()), (seen, noted) -> withRestarts(seen, noted.restarts()));
            }
            return Optional.empty();
        }
        JobStatus outcome = switch (last.phase()) {
            case PENDING, RUNNING, SUSPENDED, COMPLETING -> waiting(last.restarts());
            case REQUEUED -> waiting(last.restarts() + 1);
            default ->
                status(last.phase(), ENDED, 0, last.restarts(), last.times().ended(), last.exit());
        };
        return Optional.of(new Event.JobOvertaken(last.id(), outcome, true)).filter(_ -> known.isBehind(outcome));
    }

    /** Takes in what a node holds. The status is absent for a job that has no Job. */
    void held(String node, Holding holding, @Nullable JobStatus known) {
        JobId job = holding.attempt().job();
        End end = holding.end();
        boolean unstored = known != null && Evidence.isUnstoredRun(holding, known);
        if (end != null) {
            running.remove(job);
        } else if (known == null || unstored) {
            running.add(job);
        }
        if (known != null && unstored) {
            int attempt = holding.attempt().number();
            int restarts = runs.getOrDefault(job, known).restarts();
            runs.put(
                    job,
                    end == null
                            ? stopped(attempt, restarts)
                            : status(LateEnd.phaseOf(end), ENDED, attempt, restarts, end.at(), end.exit()));
        }
    }

    /** A Job that GitOps or a CronJob has made again, because etcd had forgotten the one that ran. */
    static Optional<Event.JobOvertaken> madeAgain(JobId job, JobView namesake) {
        Phase phase =
                namesake.phase().isFinal() && namesake.phase() != Phase.REQUEUED ? namesake.phase() : Phase.CANCELLED;
        var why = new Why(
                Reason.NONE,
                "It ran as job " + namesake.id()
                        + ", after the backup that etcd was restored from. To run it again, delete it and apply it.");
        return Optional.of(new Event.JobOvertaken(job, status(phase, why, 0, 0, null, namesake.exit()), false))
                .filter(_ -> namesake.phase() != Phase.PENDING);
    }

    /** The jobs that hold nodes although etcd does not know it. */
    SortedSet<JobId> running() {
        return running;
    }

    /** Gives up on hearing more of the forgotten runs. */
    List<Event.JobOvertaken> takeRuns() {
        var all = runs.entrySet().stream()
                .map(run -> new Event.JobOvertaken(run.getKey(), run.getValue(), recorded.contains(run.getKey())))
                .toList();
        runs.clear();
        return all;
    }

    private static JobStatus waiting(int restarts) {
        return status(Phase.PENDING, Why.NONE, 0, restarts, null, null);
    }

    private static JobStatus stopped(int attempt, int restarts) {
        return status(Phase.CANCELLED, STOPPED, attempt, restarts, null, null);
    }

    private static JobStatus withRestarts(JobStatus run, int restarts) {
        return status(run.phase(), run.why(), run.attempt(), restarts, run.ended(), run.exit());
    }

    private static JobStatus status(
            Phase phase, Why why, int attempt, int restarts, @Nullable Instant ended, @Nullable Exit exit) {
        return new JobStatus(phase, why, Hold.NONE, attempt, restarts, null, null, ended, exit, null, "", Map.of());
    }
}
