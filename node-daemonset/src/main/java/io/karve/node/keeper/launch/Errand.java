package io.karve.node.keeper.launch;

import io.karve.core.job.Exit;
import io.karve.jobspec.value.Bytes;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.linux.Processes;
import io.karve.node.keeper.waiting.Waits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

/** What came of a script that the keeper ran for its answer. */
public record Errand(Exit exit, Bytes output, String error) {
    private static final int MOST_BYTES = 8 << 20;
    private static final int MOST_ERROR_CHARS = 2000;

    /** Kills the script and fails if it takes too long. */
    public static Errand run(Place place, ShellScript script, Duration patience, String doing) throws IOException {
        try (var running = Running.start(place, script, false)) {
            var output = Waits.inBackground(() -> collect(running.output()));
            var error = Waits.inBackground(() -> collect(running.error()));
            if (!Waits.forAny(Instant.now().plus(patience), running.child().exit())) {
                // The script leads a process group, which holds the programs that it is waiting for.
                running.child().signalGroup(Processes.KILL);
                throw new IOException(doing + " took more than " + patience.toSeconds() + " s");
            }
            return new Errand(
                    running.child().exit().join(),
                    output.join(),
                    brief(error.join().text()));
        }
    }

    /** The end of what a program said, short enough for a Job's status. */
    public static String brief(String said) {
        return said.substring(Math.max(0, said.length() - MOST_ERROR_CHARS)).strip();
    }

    private static Bytes collect(Descriptor stream) throws IOException {
        var all = new ByteArrayOutputStream();
        try (stream) {
            for (byte[] chunk = stream.read(); chunk.length > 0 && all.size() < MOST_BYTES; chunk = stream.read()) {
                all.write(chunk);
            }
        }
        return new Bytes(all.toByteArray());
    }
}
