package io.karve.node.agent.held;

import io.karve.core.hardware.Share;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.launch.Launch;
import java.util.List;

/** An attempt that this node has a share of. {@code enforced} says whether the keeper holds it to that share. */
public record HeldJob(Launch launch, Share share, boolean enforced) {
    public JobId id() {
        return launch.attempt().job();
    }

    /** As if the part of a heterogeneous job that this node is in were the whole job. */
    public HeldJob ownPart() {
        List<Launch> parts = launch.parts();
        return parts.size() == 1
                ? this
                : new HeldJob(
                        parts.stream()
                                .filter(part ->
                                        part.allocation().on(share.node()).isPresent())
                                .findFirst()
                                .orElseThrow(),
                        share,
                        enforced);
    }
}
