package io.karve.node.keeper.journal;

import io.karve.core.job.Attempt;
import io.karve.core.job.Checkpoint;
import io.karve.core.node.End;
import io.karve.core.node.Timing;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.keeper.ToKeeper;
import io.karve.protocol.launch.JobScripts;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One line of an attempt's journal. */
public sealed interface Entry {
    /** The attempt may have cgroups before it is held. */
    record Foretold(Attempt attempt) implements Entry {}

    /** Without this line the node has no share in the attempt. The boot is the kernel's own. */
    record Held(ToKeeper.Hold order, String bootId, Instant at) implements Entry {}

    /** Written before the image is leased. The attempt keeps to this id, whatever becomes of the name. */
    record Pulled(String image, String id) implements Entry {}

    /** The attempt's own container could be made. */
    record Contained() implements Entry {}

    /** All of the attempt's nodes hold their shares, so its job epilog will be due. */
    record Gathered() implements Entry {}

    /** A prolog or an epilog is over. */
    record BracketEnded(JobScripts.Moment moment, @Nullable String failure) implements Entry {}

    /** Written before the script's process is made, so that no second keeper starts it again. */
    record Launching() implements Entry {}

    /** An interactive job's start, with what its command is told. */
    record Granted(Environment variables, Instant at) implements Entry {}

    record Started(long pid, Instant at) implements Entry {}

    record Retimed(Timing timing, Instant at) implements Entry {}

    /** The job's warning of this time limit was sent. */
    record Warned(TimeLimit limit) implements Entry {}

    /** It ended when the attempt had run for so long. */
    record Checkpointed(Checkpoint outcome, Duration ran) implements Entry {}

    record Stopping(End.Cause cause, Instant at) implements Entry {}

    record StepNumbered(String key) implements Entry {}

    record StepBegan(int step, String name, int tasks, int cpus, boolean ownMemory, Instant at) implements Entry {}

    record StepEnded(End.StepEnd end) implements Entry {}

    /** The last line but for the epilogs. Its steps are in the lines before it. */
    record Ended(End end) implements Entry {}
}
