package io.karve.node.keeper.jobs;

import io.karve.core.hardware.Share;
import io.karve.core.node.End;
import io.karve.node.keeper.launch.UserFiles;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.keeper.ToKeeper;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The line in a job's error file that says why it did not end by itself, in the words that users search for. */
final class Epitaph {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);
    // A folder that hangs must not hold up the end of the job.
    private static final Duration PATIENCE = Duration.ofMillis(800);

    private Epitaph() {}

    static void write(ToKeeper.Hold order, End.Cause cause, boolean preempted) {
        if (order.launch().isInteractive()) {
            // It has no error file. Its command tells the user.
            return;
        }

        String at = at();
        append(
                order,
                switch (cause) {
                    case CHECKPOINTED ->
                        " STOPPED" + at + " AFTER A CHECKPOINT" + (preempted ? " DUE TO PREEMPTION ***" : " ***");
                    case TIME_LIMIT -> " CANCELLED" + at + " DUE TO TIME LIMIT ***";
                    case NODE_DOWN -> " CANCELLED" + at + " DUE TO NODE FAILURE ***";
                    case OUT_OF_MEMORY ->
                        " RAN OUT OF MEMORY *** Detected an oom-kill event: " + outOfMemory(order.share());
                    default -> " CANCELLED" + at + (preempted ? " DUE TO PREEMPTION ***" : " ***");
                });
    }

    static void checkpointFailed(ToKeeper.Hold order, String why) {
        append(order, " CHECKPOINT FAILED" + at() + " *** " + why);
    }

    private static String at() {
        return " AT " + TIME.format(LocalDateTime.now(ZoneId.systemDefault()));
    }

    private static void append(ToKeeper.Hold order, String news) {
        String line = "karve: error: *** JOB " + order.launch().attempt().job() + " ON "
                + order.share().node() + news;
        var written = Waits.inBackground(() ->
                UserFiles.appendToErrors(order.launch().owner(), order.launch().files(), line));
        Waits.forAny(Instant.now().plus(PATIENCE), written);
    }

    static String outOfMemory(Share share) {
        return "a process was killed for passing the job's " + share.memory().megabytes() + " MB on " + share.node()
                + "; ask for more with --mem";
    }
}
