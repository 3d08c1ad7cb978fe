package io.karve.node.keeper;

import io.karve.core.job.Sharing;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.step.StepTurn;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Calls for tests of agents and keepers alike. */
public final class TestSteps {
    private TestSteps() {}

    /** For a step that waits for no other. */
    public static StepTurn.PlaceStep place(JobId job, String key, Map<String, String> options) {
        return new StepTurn.PlaceStep(
                job, key, List.of(new StepTurn.Wish(0, options)), new Sharing(false, true, 0), Duration.ZERO);
    }
}
