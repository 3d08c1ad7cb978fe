package io.karve.node.keeper.jobs;

import io.karve.core.node.End;
import io.karve.node.dialects.LsfReport;
import io.karve.node.keeper.launch.Place;
import io.karve.node.keeper.launch.UserFiles;
import io.karve.node.keeper.launch.UserPaths;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.launch.Batch;
import io.karve.protocol.launch.Launch;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Adds LSF's report to the output of a job that came from bsub. */
final class Summary {
    // Whoever sees the job's end looks for the report, but a folder that hangs must not hold up that end for long.
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private Summary() {}

    /** Only the node that ran the script has a start. */
    static void write(Launch launch, End end, boolean preempted, @Nullable Batch batch) {
        Instant started = end.started();
        if (started == null || !LsfReport.isDue(launch)) {
            return;
        }
        var report = new LsfReport(launch, end, started, preempted, batch == null ? null : batch.script());
        var written = Waits.inBackground(() -> {
            var paths = new UserPaths(
                    Place.BESIDE_KEEPER, launch.owner(), launch.files().workingDir());
            String text = report.text(paths.workingDir(), ZoneId.systemDefault());
            return UserFiles.append(launch.owner(), paths.resolve(launch.files().output()), text);
        });
        Waits.forAny(Instant.now().plus(PATIENCE), written);
    }
}
