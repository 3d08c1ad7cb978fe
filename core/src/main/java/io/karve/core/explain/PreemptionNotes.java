package io.karve.core.explain;

import io.karve.core.job.Job;
import io.karve.core.job.Preemption;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.jobspec.request.Checkpointing;
import io.karve.jobspec.value.JobId;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** What the two sides of a preemption are told. */
public final class PreemptionNotes {
    private PreemptionNotes() {}

    /** Until the job is stopped, or goes on. */
    public static Why warned(Job job, Preemption preemption) {
        return new Why(
                Reason.PREEMPTED,
                preemption.lends()
                        ? "It was suspended to lend its cores to job " + preemption.by()
                                + ". It keeps its memory, its time stands still, and it goes on by itself when its cores are free again."
                        : "It must make way for job " + preemption.by() + ". It has been "
                                + (takesCheckpoints(job) ? "asked for a checkpoint" : "signalled")
                                + ", and is stopped and "
                                + (preemption.requeues(job) ? "requeued" : "cancelled") + " at "
                                + preemption.due().truncatedTo(ChronoUnit.SECONDS) + ".");
    }

    public static Why stopped(Job job, Preemption preemption) {
        String preempted = "It was preempted for job " + preemption.by();
        if (preemption.requeues(job)) {
            return new Why(
                    Reason.PREEMPTED,
                    preempted + ", and requeued to "
                            + (takesCheckpoints(job)
                                    ? "go on from its last checkpoint."
                                    : "run again from the start."));
        }
        String cause = preemption.mode() == Preemption.Mode.CANCEL
                ? ""
                : job.request().interactive()
                        ? ", and an interactive job cannot be requeued"
                        : ", and has --no-requeue";
        return new Why(
                Reason.PREEMPTED,
                preempted + cause
                        + ". Submit it again, with a partition and QOS that are not preempted if it must not be stopped.");
    }

    private static boolean takesCheckpoints(Job job) {
        return Checkpointing.of(job.request()).isPresent();
    }

    public static Why awaiting(List<JobId> victims) {
        return new Why(
                Reason.RESOURCES,
                victims.isEmpty()
                        ? "Room is kept for it, and it starts when that is free."
                        : "It preempts " + Sentences.jobs(victims) + ", and starts when the room is free.");
    }
}
