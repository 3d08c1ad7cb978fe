package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Command;
import io.karve.cli.command.Gateway;
import io.karve.cli.command.Glossary;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** A command whose options and operands may come in any order: all but sbatch and srun. */
public abstract class PlainCommand implements Command {
    private final Options options;

    protected PlainCommand(Options options) {
        this.options = options;
    }

    protected abstract int perform(CommandLine line, Caller caller, Gateway gateway)
            throws IOException, InterruptedException;

    /** Those that stand in for options, and these. */
    protected final Glossary variables(String... others) {
        var names = new TreeSet<>(options.variables());
        names.addAll(List.of(others));
        return Glossary.of("Variables", names);
    }

    @Override
    public final List<Flag> flags() {
        return options.flags();
    }

    @Override
    public final int run(List<String> args, Caller caller, Gateway gateway) throws IOException, InterruptedException {
        Optional<CommandLine> line = options.read(args, caller);
        return line.isPresent() ? perform(line.get(), caller, gateway) : 0;
    }
}
