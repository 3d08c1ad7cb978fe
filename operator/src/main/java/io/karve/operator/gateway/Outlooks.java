package io.karve.operator.gateway;

import io.karve.core.backfill.Estimate;
import io.karve.core.backfill.Outlook;
import io.karve.jobspec.value.JobId;
import io.karve.operator.loop.Loop;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Has the loop plan the queue a slice at a time, so that asking for estimates holds up no job and no other caller. */
final class Outlooks {
    /** Each plan holds the whole queue, and they share one thread, so more at once would only take memory. */
    private static final Semaphore AT_ONCE = new Semaphore(4, true);

    private Outlooks() {}

    /** The supplier runs on the loop, and may have nothing to plan. */
    static Map<JobId, Estimate> plan(Loop loop, Supplier<Optional<Outlook>> begin) {
        AT_ONCE.acquireUninterruptibly();
        try {
            return loop.ask(begin).map(outlook -> finish(loop, outlook)).orElse(Map.of());
        } finally {
            AT_ONCE.release();
        }
    }

    private static Map<JobId, Estimate> finish(Loop loop, Outlook outlook) {
        while (loop.ask(outlook::advance)) {
            // Whatever has come meanwhile is ahead of the next slice.
        }
        return loop.ask(outlook::estimates);
    }
}
