package io.karve.cli.sbcast;

import io.karve.cli.command.Caller;
import io.karve.cli.command.FileFacts;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.InvalidInputException;
import java.io.IOException;
import java.nio.file.Path;

/** The file to send, as it is before it is read. */
record Source(Path path, FileFacts facts) {
    static Source at(String typed, Caller caller) throws IOException {
        Path path = Path.of(caller.workingDir()).resolve(typed);
        FileFacts facts = caller.describe(path.toString());
        if (!facts.isRegular()) {
            throw new InvalidInputException(typed + " is not a regular file; send a folder as an archive");
        }
        if (path.toString().contains("\\")) {
            throw new InvalidInputException(path + " has a backslash; send it by a link that has none");
        }
        return new Source(path, facts);
    }

    /** As srun's {@code --input} reads it. */
    String pattern() {
        return FileNames.literal(path.toString());
    }
}
