package io.karve.core.limits;

import io.karve.core.allocation.Count;
import io.karve.core.job.Reason;
import io.karve.core.job.Why;
import io.karve.core.site.Measure;
import io.karve.jobspec.value.TimeLimit;

/** One number that a circle of jobs may not pass, and how to say so. */
record Limit(Circle circle, Measure measure, long most) {
    /** Whether it is on what several jobs have at once while they run. */
    boolean isOnRunningJobs() {
        return circle.scope() != Circle.Scope.JOB && measure != Measure.SUBMITTED_JOBS && measure != Measure.SECONDS;
    }

    /** For a job that is over it on its own. */
    Why refusal(long asked) {
        String what = measure == Measure.SECONDS
                ? "--time=" + time(asked)
                : measure == Measure.SUBMITTED_JOBS && asked > 1 ? "an array of " + asked + " tasks" : counted(asked);
        return new Why(
                reason(),
                what + " is more than " + circle + " may have (most: "
                        + (measure == Measure.SECONDS ? time(most) : Long.toString(most)) + ")");
    }

    /** What the others hold is left out: a reason that changed with each of them would cost a write each time. */
    Why waiting(long asked) {
        boolean jobs = measure == Measure.RUNNING_JOBS || measure == Measure.SUBMITTED_JOBS;
        return new Why(
                reason(),
                "The limit for " + circle + " is " + counted(most) + " at once"
                        + (jobs ? "" : ", and this job needs " + asked)
                        + ". It can start when others there have ended.");
    }

    Why kept() {
        return new Why(
                reason(),
                "The limit for " + circle + " is " + counted(most)
                        + " at once, and what is left of that is kept for a job ahead.");
    }

    String overflow(long held, long asked) {
        return circle + " may have " + counted(most) + " and has " + held + ", which leaves no room for " + asked
                + " more; submit again when some have ended";
    }

    private static String time(long seconds) {
        return (seconds == Long.MAX_VALUE ? TimeLimit.UNLIMITED : new TimeLimit(seconds)).compact();
    }

    private String counted(long count) {
        return Count.of(
                count,
                switch (measure) {
                    case RUNNING_JOBS -> "running job";
                    case SUBMITTED_JOBS -> "submitted job";
                    case CORES -> "core";
                    case GPUS -> "GPU";
                    case NODES -> "node";
                    case SECONDS -> "second";
                });
    }

    /** Slurm limits a partition through a QOS, so those have a QOS's words. */
    Reason reason() {
        boolean ofAccount = circle.holder().kind() == Holder.Kind.ACCOUNT;
        if (circle.scope() == Circle.Scope.JOB) {
            return switch (measure) {
                case GPUS -> ofAccount ? Reason.ASSOC_JOB_GPUS : Reason.QOS_JOB_GPUS;
                case NODES -> ofAccount ? Reason.ASSOC_JOB_NODES : Reason.QOS_JOB_NODES;
                case SECONDS -> ofAccount ? Reason.ASSOC_JOB_TIME : Reason.QOS_JOB_TIME;
                case CORES, RUNNING_JOBS, SUBMITTED_JOBS -> ofAccount ? Reason.ASSOC_JOB_CORES : Reason.QOS_JOB_CORES;
            };
        }
        boolean all = circle.scope() == Circle.Scope.ALL;
        if (ofAccount) {
            return pick(
                    all ? Reason.ASSOC_JOBS : Reason.ASSOC_USER_JOBS,
                    all ? Reason.ASSOC_SUBMITTED : Reason.ASSOC_USER_SUBMITTED,
                    Reason.ASSOC_CORES,
                    Reason.ASSOC_GPUS,
                    Reason.ASSOC_NODES);
        }
        if (all) {
            return pick(Reason.QOS_JOBS, Reason.QOS_SUBMITTED, Reason.QOS_CORES, Reason.QOS_GPUS, Reason.QOS_NODES);
        }
        return circle.scope() == Circle.Scope.USER
                ? pick(Reason.USER_JOBS, Reason.USER_SUBMITTED, Reason.USER_CORES, Reason.USER_GPUS, Reason.USER_NODES)
                : pick(
                        Reason.ACCOUNT_JOBS,
                        Reason.ACCOUNT_SUBMITTED,
                        Reason.ACCOUNT_CORES,
                        Reason.ACCOUNT_GPUS,
                        Reason.ACCOUNT_NODES);
    }

    private Reason pick(Reason running, Reason submitted, Reason cores, Reason gpus, Reason nodes) {
        return switch (measure) {
            case RUNNING_JOBS, SECONDS -> running;
            case SUBMITTED_JOBS -> submitted;
            case CORES -> cores;
            case GPUS -> gpus;
            case NODES -> nodes;
        };
    }
}
