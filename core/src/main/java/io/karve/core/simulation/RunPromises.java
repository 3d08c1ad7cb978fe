package io.karve.core.simulation;

import static io.karve.core.simulation.BrokenPromise.require;

import io.karve.core.job.Job;
import io.karve.core.job.JobReport;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Preemption;
import io.karve.core.job.Start;
import io.karve.core.node.End;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.JobId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A gang starts whole, nothing runs twice by accident, and nothing is ordered or forgotten before it is stored. */
record RunPromises(World world) {
    void sent(ToNode message, Function<JobId, Optional<JobReport>> jobs) {
        List<Order> orders = switch (message) {
            case ToNode.AllOrders all -> all.orders();
            case ToNode.OneOrder one -> List.of(one.order());
            case ToNode.Forget _ -> List.of();
        };
        for (Order order : orders) {
            if (order.want() != Order.Want.STOP) {
                Start stored = world.truth.of(order.attempt()).start();
                Start known = jobs.apply(order.attempt().job())
                        .map(report -> report.status().start())
                        .orElse(null);
                require(
                        known != null && stored.allocation().equals(known.allocation()),
                        "an order's start can be looked up",
                        order);
            }
        }
    }

    void begins(Trail trail) {
        Store.Row row = trail.row;
        require(trail.heldOn.containsAll(trail.start().allocation().nodes()), "a gang starts whole", trail.attempt);
        int restarts = trail.status().restarts();
        require(
                row.begun.add(restarts) && restarts <= row.requeues + row.groundsToRestart.size(),
                "nothing runs twice by accident",
                trail.attempt);
        for (Trail other : world.truth.live) {
            require(
                    !other.row.equals(row)
                            || !other.runsScript()
                            || world.truth.isOverlooked(other)
                            || world.truth.isOverlooked(trail),
                    "no job runs twice at once",
                    trail.attempt);
        }
        trail.began = true;
        row.features.forEach(world.coverage::count);
    }

    /** An attempt may be followed by another if the job or its partition has asked for that. */
    void recorded(Trail trail, JobStatus record) {
        Job job = trail.row.job;
        boolean asked = switch (record.phase()) {
            case NODE_FAIL -> job.request().requeue().orElse(false);
            case PREEMPTED ->
                trail.preemption != null
                        && trail.preemption.mode() == Preemption.Mode.REQUEUE
                        && job.request().requeue().orElse(true);
            case REQUEUED -> trail.end != null && trail.end.cause() == End.Cause.CHECKPOINTED;
            default -> false;
        };
        if (asked) {
            trail.row.groundsToRestart.add(record.restarts());
        }
    }

    void forgets(Trail trail) {
        JobStatus status = trail.row.status;
        boolean closed = status != null
                && (status.attempt() > trail.attempt.number()
                        || status.start() == null
                        || status.phase().isFinal());
        require(trail.row.deleted || closed, "a node keeps an end until it is stored", trail.attempt);
    }
}
