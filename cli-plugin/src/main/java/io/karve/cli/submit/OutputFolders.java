package io.karve.cli.submit;

import io.karve.cli.command.Caller;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import java.io.IOException;
import java.util.List;

/** PBS, LSF and Grid Engine take an output file that is a folder as the place for a file of the usual name. */
public final class OutputFolders {
    private OutputFolders() {}

    /** The line with a slash after each value of these flags that names a folder under {@code base}. */
    public static CommandLine marked(CommandLine line, List<Flag> flags, String base, Caller caller) {
        return new CommandLine(
                line.flags().stream()
                        .map(given -> flags.contains(given.flag()) && isFolder(given.value(), base, caller)
                                ? new CommandLine.Given(given.flag(), given.value() + "/", given.place())
                                : given)
                        .toList(),
                line.operands());
    }

    private static boolean isFolder(String value, String base, Caller caller) {
        if (value.isEmpty() || value.endsWith("/")) {
            return false;
        }

        try {
            return caller.describe(caller.locate(base, value)).isFolder();
        } catch (IOException e) {
            return false;
        }
    }
}
