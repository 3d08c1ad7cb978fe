package io.karve.chaos.check;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** The files of a campaign's folder. */
public enum Evidence {
    SUBMISSIONS("submissions"),
    MARKS("marks"),
    SACCT("sacct"),
    FAULTS("faults"),
    /** A line for each thing that should have gone. */
    LEFTOVERS("leftovers");

    /** What fills {@link #SACCT}. */
    public static final String SACCT_COMMAND = "SLURM_TIME_FORMAT=%s sacct -aDXnP --array -S now-2days"
            + " -o JobName,JobID,JobIDRaw,Restarts,State,ExitCode,Reason,NodeList,Submit,End";

    private final String file;

    Evidence(String file) {
        this.file = file;
    }

    public Path in(Path folder) {
        return folder.resolve(file);
    }

    <T> List<T> read(Path folder, Function<String, T> parser) throws IOException {
        return Files.readAllLines(in(folder)).stream().map(parser).toList();
    }
}
