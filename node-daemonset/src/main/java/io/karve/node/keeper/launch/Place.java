package io.karve.node.keeper.launch;

import io.karve.node.keeper.linux.Child;
import io.karve.node.keeper.linux.Descriptor;
import java.io.IOException;
import java.util.List;

/** Where a process is started: in a part of a job, or beside the keeper. */
public interface Place {
    /** For brief errands that must work even when the job has no memory or processes to spare. */
    Place BESIDE_KEEPER = (script, streams) -> Chain.start(script, streams, "true", null);

    /** Starts the script with these as its input, output and error. They stay the caller's to close. */
    Child start(ShellScript script, List<Descriptor> streams) throws IOException;
}
