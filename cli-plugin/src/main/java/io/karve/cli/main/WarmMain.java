package io.karve.cli.main;

import io.karve.cli.warm.Residence;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.heap.Heap;
import io.karve.protocol.warm.WarmFolder;
import java.io.IOException;
import java.nio.file.Path;

/** The warm JVM's program. */
public final class WarmMain {
    private WarmMain() {}

    /** Takes the agent's socket and the folder of the commands. */
    public static void main(String[] args) throws IOException, InterruptedException {
        if (new ProcessCaller(Environment.EMPTY).uid() == 0) {
            throw new IllegalStateException("the warm JVM does not run as root");
        }
        var folder = WarmFolder.beside(Path.of(args[0]));
        var residence = new Residence(folder, Main::run);
        try {
            WarmRehearsal.perform(folder.home(), Path.of(args[1]));
        } catch (IOException e) {
            System.err.println("the first commands will be slow, since their rehearsal failed: " + e);
        }
        // Its size at rest is measured without what the rehearsal left.
        System.gc();
        Heap.keepSmall();
        residence.awaitEnd();
    }
}
