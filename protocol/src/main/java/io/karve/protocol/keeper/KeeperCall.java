package io.karve.protocol.keeper;

import io.karve.core.job.Attempt;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.link.Call;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepProgram;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an agent asks of its keeper for a step, beside the {@link io.karve.protocol.step.StepIo} that it passes on. */
public sealed interface KeeperCall<R> extends Call<R> {
    /** Counts an attempt's steps from 0, on its first node. The same key gives the same number. */
    record NumberStep(Attempt attempt, String key) implements KeeperCall<StepNumber> {}

    record StepNumber(int number) {}

    /** Starts this node's tasks of a step in the attempt's cgroup, once however often it is asked. */
    record SpawnStep(StepId step, String name, int cpus, StepProgram program, List<Task> tasks)
            implements KeeperCall<Call.Done> {}

    /**
     * One task. Its variables go on top of the program's environment. Where it has no file it has a pipe, for input
     * only if {@code fed}, and else nothing to read.
     */
    record Task(
            int rank,
            Environment variables,
            boolean fed,
            @Nullable String input,
            @Nullable String output,
            @Nullable String error) {}
}
