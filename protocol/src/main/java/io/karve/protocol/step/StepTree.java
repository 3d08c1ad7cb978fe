package io.karve.protocol.step;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.link.Call;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A step's call for many nodes, which their agents pass on to each other. The node that a call inside names counts for
 * nothing. No agent on the way holds anything that could not be asked for again.
 */
public sealed interface StepTree<R> extends StepCall<R> {
    Branch branch();

    StepId step();

    @Override
    default JobId job() {
        return step().attempt().job();
    }

    /** Starts, signals or closes the step, pulls its image or releases its fence, on every node. It fails, after all have answered, if one of them does. */
    record TellNodes(Branch branch, StepCall<Call.Done> call) implements StepTree<Call.Done> {
        @Override
        public StepId step() {
            return switch (call) {
                case StepCall.StartStep start -> start.layout().step();
                case StepIo.PullImage pull -> pull.step();
                case StepIo.SignalStep signal -> signal.step();
                case StepIo.CloseStep close -> close.step();
                case StepIo.ReleaseFence release -> release.step();
                default ->
                    throw new InvalidInputException(
                            "only a pull, a start, a signal, a fence or a close goes to many nodes");
            };
        }
    }

    /** Answers with the least that has been taken by a node whose tasks still read. */
    record WriteNodes(Branch branch, StepIo.WriteStep piece) implements StepTree<StepIo.Written> {
        @Override
        public StepId step() {
            return piece.step();
        }
    }

    /** Acknowledges so many events of each node that has not had its last word, and waits for more from any of them. */
    record ReadNodes(Branch branch, StepId step, Map<String, Long> seen) implements StepTree<Reports> {}

    record Reports(List<Report> reports) {}

    /** {@code lost} says why the step is no longer on that node, if it is not. */
    record Report(
            String node, StepIo.Events events, @Nullable String lost) {
        public static Report lost(String node, String reason) {
            return new Report(node, new StepIo.Events(List.of(), true), reason);
        }
    }
}
