package io.karve.node.agent.held;

import io.karve.core.hardware.Share;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.launch.Launch;

/** An attempt that this node has a share of. {@code enforced} says whether the keeper holds it to that share. */
public record HeldJob(Launch launch, Share share, boolean enforced) {
    public JobId id() {
        return launch.attempt().job();
    }
}
