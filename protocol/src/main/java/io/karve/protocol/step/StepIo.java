package io.karve.protocol.step;

import io.karve.core.job.Exit;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.link.Call;
import java.util.List;

/**
 * A running step's streams on one node. The keeper holds output until it is acknowledged and counts input, so srun
 * resumes after any lost link by asking again.
 */
public sealed interface StepIo<R> extends StepCall<R> {
    String node();

    StepId step();

    @Override
    default JobId job() {
        return step().attempt().job();
    }

    /** Acknowledges the first {@code seen} events, and waits for more. */
    record ReadStep(String node, StepId step, long seen) implements StepIo<Events> {}

    /** {@code last} means that every task on the node has ended, and that no event follows these. */
    record Events(List<Event> events, boolean last) {}

    sealed interface Event {
        /** The bytes that it carries. */
        default int size() {
            return switch (this) {
                case Printed printed -> printed.bytes().length();
                case Mpi(MpiEvent.Fenced piece) -> piece.bytes().length();
                default -> 0;
            };
        }
    }

    record Printed(int rank, boolean stderr, Bytes bytes) implements Event {}

    /** Follows all that the task printed. */
    record Exited(int rank, Exit exit, boolean outOfMemory) implements Event {}

    record Mpi(MpiEvent event) implements Event {}

    /** A piece of what all nodes brought to a fence. Fences count from 0, and the last piece lets the ranks go on. */
    record ReleaseFence(String node, StepId step, int fence, long offset, Bytes bytes, boolean last)
            implements StepIo<Call.Done> {}

    /** Gives the fed tasks the input from this offset on. It may take only a part, when they are slow to read. */
    record WriteStep(String node, StepId step, long offset, Bytes bytes, boolean last) implements StepIo<Written> {}

    /** How much of the input has been taken in all, and whether any task still reads. */
    record Written(long offset, boolean open) {}

    /** Sets the size of the terminal that rank 0 runs on. */
    record ResizeStep(String node, StepId step, Window window) implements StepIo<Call.Done> {}

    /** Comes before the start of a step that names an image, so that its tasks start only if every node has that. */
    record PullImage(String node, StepId step, String image) implements StepIo<Call.Done> {}

    /** Signal 0 only says that srun is still there. */
    record SignalStep(String node, StepId step, int signal) implements StepIo<Call.Done> {}

    /** Kills what is left of the step, waits for its end and drops its output. An agent sends it for an srun that has gone. */
    record CloseStep(String node, StepId step) implements StepIo<Call.Done> {}
}
