package io.karve.core.node;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended on one node.
 *
 * @param exit the script's; absent on a node that did not run it, or where it was lost
 * @param message the cause in words for the user, empty where the cause says all
 * @param started when the script began; absent if it never did on this node
 */
public record End(
        Cause cause,
        @Nullable Exit exit,
        String message,
        @Nullable Instant started,
        Instant at,
        List<StepEnd> steps,
        Used used) {

    public End(
            Cause cause,
            @Nullable Exit exit,
            String message,
            @Nullable Instant started,
            Instant at,
            List<StepEnd> steps) {
        this(cause, exit, message, started, at, steps, new Used(Map.of(), Map.of()));
    }

    /** What the node measured of the whole attempt, and of the script without its steps. */
    public record Used(Map<Meter, Long> job, Map<Meter, Long> script) {}

    public enum Cause {
        /** The script ended by itself. */
        EXITED,
        /** The node was ordered to stop it. */
        STOPPED,
        TIME_LIMIT,
        /** It was stopped after a checkpoint, in order to go on from that. */
        CHECKPOINTED,
        /** The kernel killed some process of it for passing the memory limit, whatever the script then did. */
        OUT_OF_MEMORY,
        /** It could not start through the job's own fault, such as an output file that its user may not write. */
        LAUNCH_FAILED,
        /** It could not start through the node's fault. Nothing of it ran. */
        NODE_FAULT,
        /** The share overlaps one that the node holds, or was given on another boot. Nothing of it ran. */
        REFUSED,
        /** It ran on while the keeper was dead, so nobody saw its exit status. */
        EXIT_LOST,
        /** The node shut down or rebooted under it. */
        NODE_DOWN
    }

    /** One node's part of a step. The exit is the worst among its tasks. */
    public record StepEnd(
            int step,
            String name,
            int tasks,
            int cpus,
            Instant started,
            Instant ended,
            Exit exit,
            Cause cause,
            Map<Meter, Long> used) {}
}
