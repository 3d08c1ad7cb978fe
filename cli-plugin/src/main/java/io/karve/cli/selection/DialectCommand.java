package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Version;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.CallException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * A command of PBS, LSF or Grid Engine, with that scheduler's exit codes. The flags of its table that have the names
 * --help and --version are answered here.
 */
public abstract class DialectCommand implements Command {
    private final String synopsis;
    private final FlagParser parser;

    /** The synopsis starts with the command's name. */
    protected DialectCommand(String synopsis, FlagParser parser) {
        this.synopsis = synopsis;
        this.parser = parser;
    }

    protected abstract int perform(CommandLine line, Caller caller, Gateway gateway)
            throws IOException, InterruptedException;

    /** For an {@link InvalidInputException}, a {@link CallException} or an {@link IOException}. */
    protected int exitCodeFor(Exception problem) {
        return 1;
    }

    /** A command whose operands are another program's words stops at the first. */
    protected CommandLine parse(FlagParser table, List<String> args) {
        return table.parse(args);
    }

    /** For words that it understands. */
    public final CommandLine lineOf(List<String> args) {
        return parse(parser, args);
    }

    /** Whether these words are this dialect's, for a command that two dialects have. */
    public final boolean understands(List<String> args) {
        try {
            var _ = parse(parser, args);
            return true;
        } catch (InvalidInputException e) {
            return false;
        }
    }

    @Override
    public final List<Flag> flags() {
        return parser.all();
    }

    @Override
    public final int run(List<String> args, Caller caller, Gateway gateway) throws InterruptedException {
        try {
            CommandLine line = parse(parser, args);
            if (has(line, "--help")) {
                caller.out().print("Usage: " + synopsis + "\n\n" + parser.help());
                return 0;
            }
            if (has(line, "--version")) {
                caller.out().println(Version.ofKarve());
                return 0;
            }
            return perform(line, caller, gateway);
        } catch (InvalidInputException | CallException | IOException e) {
            complain(String.valueOf(e.getMessage()), caller);
            return exitCodeFor(e);
        }
    }

    /** Prints to standard error, after the command's name. */
    protected final void complain(String problem, Caller caller) {
        Command.complain(synopsis.split(" ", 2)[0], problem, caller);
    }

    protected final Consumer<String> warnings(Caller caller) {
        return warning -> complain("warning: " + warning, caller);
    }

    private static boolean has(CommandLine line, String name) {
        return line.flags().stream().anyMatch(given -> given.flag().names().contains(name));
    }
}
