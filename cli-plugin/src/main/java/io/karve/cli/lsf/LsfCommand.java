package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.selection.DialectCommand;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.Controls;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** One of LSF's commands. They all exit with 255 when they fail. */
abstract class LsfCommand extends DialectCommand {
    static final int FAILED = 255;

    LsfCommand(String synopsis, FlagParser parser) {
        super(synopsis, parser);
    }

    @SafeVarargs
    LsfCommand(String synopsis, List<Flag>... flags) {
        this(synopsis, table(flags));
    }

    @SafeVarargs
    private static FlagParser table(List<Flag>... flags) {
        var all = new ArrayList<Flag>();
        for (List<Flag> some : flags) {
            all.addAll(some);
        }
        all.add(Flag.of("-h, --help", "print this help"));
        all.add(Flag.of("-V, --version", "print the version"));
        return FlagParser.ofWords(all);
    }

    @Override
    protected final int exitCodeFor(Exception problem) {
        return FAILED;
    }

    /** Complains of each operand that is none of these names, and gives the exit code. */
    static int refuseOthers(CommandLine line, Stream<String> names, String problem, Caller caller) {
        var unknown = new LinkedHashSet<>(line.operands());
        names.forEach(unknown::remove);
        unknown.forEach(name -> fail(name + ": " + problem, caller));
        return unknown.isEmpty() ? 0 : FAILED;
    }

    /** LSF's messages about one job, queue or host do not start with the command's name. */
    static int fail(String message, Caller caller) {
        caller.out().flush();
        caller.err().println(Controls.masked(message));
        return FAILED;
    }
}
