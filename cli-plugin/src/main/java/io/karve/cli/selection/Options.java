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
import java.util.Set;

/** A command's flags, with the variables that stand in for them, and its help. */
public final class Options {
    private static final Flag HELP = Flag.of("--help, --usage", "print this help");
    private static final Flag SHORT_HELP = Flag.of("-h", "print this help");
    private static final Flag VERSION = Flag.of("-V, --version", "print the version");

    private final String synopsis;
    private final FlagParser parser;
    private final Map<String, Flag> variables;

    public Options(String synopsis, Map<String, Flag> variables, Flag... flags) {
        var all = new ArrayList<>(List.of(flags));
        all.add(HELP);
        if (all.stream().noneMatch(flag -> flag.names().contains("-h"))) {
            all.add(SHORT_HELP);
        }
        all.add(VERSION);
        this.synopsis = synopsis;
        this.parser = new FlagParser(all);
        this.variables = variables;
    }

    List<Flag> flags() {
        return parser.all();
    }

    Set<String> variables() {
        return variables.keySet();
    }

    /** Absent if the help or the version was asked for, and printed. The command line wins over the variables. */
    Optional<CommandLine> read(List<String> args, Caller caller) {
        CommandLine line = parser.parse(args);
        if (line.has(HELP) || line.has(SHORT_HELP)) {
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
            boolean isOff = variable.getValue().takes() == Flag.Takes.NOTHING && value.matches("(?i)false|f|no|0");
            if (!value.isEmpty() && !isOff) {
                preset.add(new CommandLine.Given(FlagParser.supported(variable.getValue()), value));
            }
        }
        return Optional.of(line.over(preset));
    }

    public static void refuseOperands(CommandLine line) {
        if (!line.operands().isEmpty()) {
            throw new InvalidInputException(
                    "Unrecognized option: " + line.operands().getFirst() + "; see --help");
        }
    }
}
