package io.karve.operator.gateway;

import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Outlook;
import io.karve.jobspec.value.JobId;
import io.karve.operator.loop.Loop;
import java.util.Map;

/** Has the loop plan the queue a slice at a time, so that asking for estimates holds up no job and no other caller. */
final class Outlooks {
    private Outlooks() {}

    static Map<JobId, Estimate> finish(Loop loop, Outlook outlook) {
        while (loop.ask(outlook::advance)) {
            // Whatever has come meanwhile is ahead of the next slice.
        }
        return loop.ask(outlook::estimates);
    }
}
