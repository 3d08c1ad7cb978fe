package io.karve.cli.selection;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Version;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.flags.FlagParser;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A command's flags, with the variables that stand in for them, and its help. */
public final class Options {
    private static final Flag HELP = Flag.of("--help, --usage", "print this help");
    private static final Flag VERSION = Flag.of("-V, --version", "print the version");

    private final String synopsis;
    private final FlagParser parser;
    private final Map<String, Flag> variables;

    public Options(String synopsis, Map<String, Flag> variables, Flag... flags) {
        var all = new ArrayList<>(List.of(flags));
        all.add(HELP);
        all.add(VERSION);
        this.synopsis = synopsis;
        this.parser = new FlagParser(all);
        this.variables = variables;
    }

    List<Flag> flags() {
        return parser.offered();
    }

    /** Absent if the help or the version was asked for, and printed. The command line wins over the variables. */
    Optional<CommandLine> read(List<String> args, Caller caller) {
        CommandLine line = parser.parse(args);
        if (line.has(HELP)) {
            caller.out().print("Usage: " + synopsis + "\n\n" + parser.help());
            return Optional.empty();
        }
        if (line.has(VERSION)) {
            caller.out().println(synopsis.startsWith("karve") ? Version.ofKarve() : Version.OF_SLURM);
            return Optional.empty();
        }
        var preset = new ArrayList<CommandLine.Given>();
        for (Map.Entry<String, Flag> variable : variables.entrySet()) {
            String value = caller.environment().get(variable.getKey()).orElse("");
            if (!value.isEmpty()) {
                preset.add(new CommandLine.Given(variable.getValue(), value));
            }
        }
        return Optional.of(line.over(new CommandLine(preset, List.of())));
    }

    public static void refuseOperands(CommandLine line) {
        if (!line.operands().isEmpty()) {
            throw new InvalidInputException(
                    "Unrecognized option: " + line.operands().getFirst() + "; see --help");
        }
    }
}
