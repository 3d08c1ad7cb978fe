package io.karve.node.agent.jobs;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.launch.Launch;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What keeps an agent from holding a later release's job as it is meant. The keeper never hears of such a job. */
final class Obstacle {
    private Obstacle() {}

    /** The attempt's end, if it cannot be held. */
    static Optional<Holding> to(Attempt attempt, Share share, List<ToAgent.Payload> payloads) {
        for (ToAgent.Payload payload : payloads) {
            if (payload.head().attempt().equals(attempt)) {
                return in(payload.head()).map(why -> ended(attempt, share, End.Cause.LAUNCH_FAILED, why));
            }
        }
        // It was foretold in a message that could not be read, which has taken the node out of service.
        return Optional.of(ended(attempt, share, End.Cause.REFUSED, "its agent could not read the launch"));
    }

    /** The job fails rather than the node, or one user's new option would close every node that is yet to be upgraded. */
    private static Optional<String> in(Launch launch) {
        try {
            var _ = JobRequest.fromMap(launch.options());
            return Optional.empty();
        } catch (InvalidInputException e) {
            return Optional.of("the node's agent is older than the operator, and says: " + e.getMessage()
                    + ". Submit the job again without that option, or once the nodes are upgraded");
        }
    }

    private static Holding ended(Attempt attempt, Share share, End.Cause cause, String why) {
        return new Holding(
                attempt, share, Holding.Stage.ENDED, new End(cause, null, why, null, Instant.now(), List.of()));
    }
}
