package io.karve.protocol.keeper;

import io.karve.core.job.Attempt;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.link.Binding;
import io.karve.protocol.link.Call;
import io.karve.protocol.step.MpiWorld;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.StepTurn;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an agent asks of its keeper, beside the {@link io.karve.protocol.step.StepIo} that it passes on. */
public sealed interface KeeperCall<R> extends Call<R> {
    /** Of each attempt that has not ended. */
    record ReadUse() implements KeeperCall<Uses> {}

    record Uses(List<JobUse> jobs) {}

    /** For the keeper of the attempt's first node. */
    record Queue<R>(Attempt attempt, StepTurn<R> call) implements KeeperCall<R>, Call.Wrapper<R> {}

    /** Starts this node's tasks of a step in a cgroup beneath the attempt's, once however often it is asked. */
    record SpawnStep(
            StepId step,
            String name,
            int cpus,
            Bounds bounds,
            StepProgram program,
            List<Task> tasks,
            @Nullable MpiWorld world,
            Map<String, String> container)
            implements KeeperCall<Call.Done>, Binding {
        /** With no fields of its own about a container. */
        public SpawnStep(
                StepId step,
                String name,
                int cpus,
                Bounds bounds,
                StepProgram program,
                List<Task> tasks,
                @Nullable MpiWorld world) {
            this(step, name, cpus, bounds, program, tasks, world, Map.of());
        }
    }

    /**
     * One task. Its variables go on top of the program's environment. Where it has no file it has a pipe, for input
     * only if {@code fed}, and else nothing to read.
     */
    record Task(
            int rank,
            Environment variables,
            Setup setup,
            boolean fed,
            @Nullable String input,
            @Nullable String output,
            @Nullable String error) {}

    /**
     * The kernel's CPU numbers and the memory that a step is held to. Where it has none, its job's limit is its own. The
     * load of its GPUs counts as its use.
     */
    record Bounds(IndexSet cpus, Memory memory, IndexSet gpus) {
        public static final Bounds NONE = new Bounds(IndexSet.EMPTY, Memory.NONE, IndexSet.EMPTY);
    }

    /**
     * What sets a task apart from the others. Each part may be empty.
     *
     * @param command what it runs in place of the program's
     * @param cpus the kernel's numbers of those that it is bound to
     * @param notice a line for its error stream, where $$ stands for its process id
     * @param label what starts each line of its output files
     */
    record Setup(List<String> command, IndexSet cpus, String notice, String label) {
        public static final Setup NONE = new Setup(List.of(), IndexSet.EMPTY, "", "");
    }
}
