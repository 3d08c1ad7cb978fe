package io.karve.protocol.keeper;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Meter;
import io.karve.core.node.Timing;
import io.karve.jobspec.value.IndexSet;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.JobScripts;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Notice;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An agent's orders. Those for one attempt are carried out in turn, and a repeated one changes nothing. */
public sealed interface ToKeeper extends Notice {
    Attempt attempt();

    /** Journals the attempt, makes its cgroups and runs the node prolog. */
    record Hold(
            Launch launch,
            Share share,
            Confinement confinement,
            @Nullable JobScripts scripts) implements ToKeeper {
        public Hold(Launch launch, Share share, Confinement confinement) {
            this(launch, share, confinement, null);
        }

        @Override
        public Attempt attempt() {
            return launch.attempt();
        }
    }

    /**
     * Starts the script of a held attempt, with the launch's files. The keeper builds the login environment if the
     * batch asks for it, puts the batch's on top, and sees that PATH has the folder of Karve's commands.
     */
    record Run(Attempt attempt, Batch batch) implements ToKeeper {}

    /** These two orders are likely to follow in a moment. The keeper may get ready, but runs nothing of the user's. */
    record Foretell(Hold hold, Batch batch) implements ToKeeper {
        @Override
        public Attempt attempt() {
            return hold.attempt();
        }
    }

    /** Gives an attempt a new time limit, or freezes or thaws it. */
    record Retime(Attempt attempt, Timing timing) implements ToKeeper {}

    /** TERM to every process, and KILL after the launch's grace. */
    record Stop(Attempt attempt) implements ToKeeper {}

    record Drop(Attempt attempt) implements ToKeeper {}

    /** One look at the node's GPUs, by their numbers. Each counts as a sample. */
    record SampleGpus(Attempt attempt, Map<Integer, GpuLoad> loads) implements ToKeeper {}

    /** The bytes that crossed the node's network in a time when it had no other attempt. */
    record SampleTraffic(Attempt attempt, Duration over, Map<Meter, Long> bytes) implements ToKeeper {}

    /**
     * The kernel's CPU numbers, and the device files that the job may not open. Memory is in the share.
     *
     * @param ofNode its part of the node's cores, and so of their energy
     */
    record Confinement(IndexSet cpus, List<String> deniedDevices, double ofNode) {}
}
