package io.karve.protocol.step;

import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.link.Binding;
import io.karve.protocol.link.Call;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that srun asks. Only the job's owner may, which each node checks for itself. */
public sealed interface StepCall<R> extends Call<R> permits StepTurn, StepTree, StepCall.StartStep, StepIo, PortCall {
    /** Leads a call from outside the job to its first node. */
    JobId job();

    /** The options are those of the step, with what it takes over from the job. */
    record Layout(StepId step, Map<String, String> options, List<Part> parts, List<Section> further) {
        public Layout(StepId step, Map<String, String> options, List<Part> parts) {
            this(step, options, parts, List.of());
        }
    }

    /** A later piece of a heterogeneous step, which has the layout's nodes from this place on, until the next one's. */
    record Section(int from, Map<String, String> options) {}

    /** What the tasks of such a piece run. */
    record Cast(StepProgram program, TaskOptions tasks) {}

    /**
     * What the step may use on one node.
     *
     * @param slots which of the share's CPUs, counted from 0
     * @param memory none for a step that shares the job's
     * @param gpus some or all of the share's
     */
    record Part(String node, IndexSet ranks, IndexSet slots, Memory memory, IndexSet gpus) {
        public int cpus() {
            return slots.size();
        }
    }

    /**
     * Starts one node's tasks, once however often it is asked.
     *
     * @param fed the ranks that read what srun writes
     * @param input a file name pattern, as are output and error; absent where srun carries the stream
     * @param further one for each of the layout's sections
     */
    record StartStep(
            String node,
            Layout layout,
            StepProgram program,
            TaskOptions tasks,
            IndexSet fed,
            @Nullable String input,
            @Nullable String output,
            @Nullable String error,
            List<Cast> further)
            implements StepCall<Call.Done>, Binding {
        /** As it is for one node: with the options and program of that node's piece of a heterogeneous step. */
        public StartStep on(String own) {
            int place = layout.parts().stream().map(Part::node).toList().indexOf(own);
            int piece = (int) layout.further().stream()
                    .filter(section -> section.from() <= place)
                    .count();
            if (piece == 0) {
                return this;
            }
            if (further.size() != layout.further().size()) {
                throw new InvalidInputException("each piece of a step's layout must have a program");
            }
            return new StartStep(
                    node,
                    new Layout(
                            layout.step(), layout.further().get(piece - 1).options(), layout.parts(), layout.further()),
                    further.get(piece - 1).program(),
                    further.get(piece - 1).tasks(),
                    fed,
                    input,
                    output,
                    error,
                    further);
        }

        @Override
        public JobId job() {
            return layout.step().attempt().job();
        }
    }
}
