package io.karve.cli.sge;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.submit.OutputFolders;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.sge.SgeOption;
import io.karve.jobspec.sge.SgeValues;
import java.util.ArrayList;
import java.util.List;

/** What only the caller's machine knows of the paths in some options. */
final class Paths {
    private static final List<Flag> OUTPUTS = List.of(SgeOption.OUTPUT.flag(), SgeOption.ERROR.flag());

    private Paths() {}

    /** With $USER filled in, and a slash after each folder for output. */
    static CommandLine settled(CommandLine line, Caller caller, Gateway gateway) {
        if (!gateway.isLocal()) {
            return line;
        }
        var flags = new ArrayList<Given>();
        String start = "~";
        for (Given given : line.flags()) {
            boolean isDir = given.flag().equals(SgeOption.DIR.flag());
            String value = given.value();
            if (isDir || OUTPUTS.contains(given.flag())) {
                String path = withUser(given.parse(SgeValues::path), caller);
                value = path.contains(":") ? ":" + path : path;
                start = isDir ? path : start;
            } else if (given.flag().equals(SgeOption.MAIL_TO.flag())) {
                value = withUser(value, caller);
            } else if (given.flag().equals(SgeOption.CWD.flag())) {
                start = caller.workingDir();
            }
            flags.add(new Given(given.flag(), value, given.place()));
        }

        return OutputFolders.marked(new CommandLine(flags, line.operands()), OUTPUTS, start, caller);
    }

    private static String withUser(String text, Caller caller) {
        return caller.environment()
                .get("USER")
                .map(user -> text.replace("${USER}", user).replace("$USER", user))
                .orElse(text);
    }
}
