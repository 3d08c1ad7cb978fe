package io.karve.cli.slurmconf;

import java.io.IOException;
import java.util.List;

/** Where the configuration's files are. */
public interface ConfFiles {
    /** At most so many bytes. A failure's message has the path and the reason. */
    byte[] read(String path, int limit) throws IOException;

    /** The names in a folder, or none if it is not there. The working folder is the empty path. */
    List<String> list(String folder) throws IOException;
}
