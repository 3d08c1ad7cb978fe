package io.karve.core.job;

import io.karve.jobspec.value.HostList;
import org.jspecify.annotations.Nullable;

/**
 * The latest call on an attempt to save its work. Those that come by the clock are its node's own, and have none.
 *
 * @param number grows with each call, so that a repeated order counts once
 * @param avoid the nodes that the next attempt keeps off
 */
public record CheckpointCall(int number, Purpose purpose, HostList avoid) {
    public enum Purpose {
        SAVE,
        /** It is requeued if this checkpoint succeeds. */
        MIGRATE,
        /** It is requeued after the first checkpoint that succeeds, this or a later one. */
        DRAIN
    }

    public static CheckpointCall after(@Nullable CheckpointCall before, Purpose purpose, HostList avoid) {
        return new CheckpointCall(before == null ? 1 : before.number + 1, purpose, avoid);
    }

    public boolean isOpen(@Nullable Checkpoint last) {
        return last == null || last.answers() < number;
    }

    /** Whether the attempt is to end with its next checkpoint. */
    public boolean moves(@Nullable Checkpoint last) {
        return purpose == Purpose.DRAIN || (purpose == Purpose.MIGRATE && isOpen(last));
    }
}
