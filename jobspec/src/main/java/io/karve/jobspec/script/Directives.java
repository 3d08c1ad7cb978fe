package io.karve.jobspec.script;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.FurtherParts;
import io.karve.jobspec.request.OptionValues;
import io.karve.jobspec.request.PartLines;
import io.karve.jobspec.request.Translation;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers one dialect's directives from a script, and warnings about lines that only look like one. */
final class Directives {
    private static final int MAX_WARNINGS = 10;
    /** Each is read, and a short value such as a range of a million takes milliseconds. */
    private static final int MAX_REPEATS = 64;

    private static final Pattern NEXT_PART = Pattern.compile("(?is)\\h++(?:het|pack)job(?!\\S)\\h*+(.*)");

    private final String name;
    private final Translation translation;
    private final String mark;
    private final List<CommandLine> earlierParts = new ArrayList<>();
    private final List<Given> flags = new ArrayList<>();
    private final Map<Flag, Integer> repeats = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    Directives(String name, Translation translation) {
        this.name = name;
        this.translation = translation;
        mark = translation.dialect().mark();
    }

    void read(MarkedLine line) {
        String place = name + " line " + line.number();
        if (!line.dialect().equals(Optional.of(translation.dialect()))) {
            if (line.hasOption() && line.dialect().isPresent()) {
                warn(place, "only #" + mark + " lines are read, not #" + line.mark());
            } else if (line.hasOption() && isMisspelt(line.mark())) {
                warn(place, "#" + line.mark() + " is not #" + mark);
            }
        } else if (line.firstCommand() > 0 && !translation.readsPastCommands()) {
            warn(place, "it comes after the first command, on line " + line.firstCommand());
        } else if (line.isIndented() && !translation.readsIndented()) {
            warn(place, "#" + mark + " is indented");
        } else {
            for (Given given : InvalidInputException.at(
                    place, () -> beginsPart(line.rest()) ? List.<Given>of() : flagsOf(line.rest()))) {
                if (!earlierParts.isEmpty() && OptionValues.namesHostFile(given)) {
                    throw new InvalidInputException(
                            place + ": after hetjob, name the nodes, or give their file on the command line");
                }
                flags.add(new Given(given.flag(), given.value(), place));
            }
        }
    }

    private boolean beginsPart(String directive) {
        Matcher next = NEXT_PART.matcher(directive);
        if (translation.dialect() != Dialect.SLURM || !next.matches()) {
            return false;
        }
        if (!DirectiveWords.split(next.group(1), translation).isEmpty()) {
            throw new InvalidInputException("hetjob must stand alone; put the part's options on the next line");
        }
        earlierParts.add(new CommandLine(List.copyOf(flags), List.of()));
        flags.clear();
        FurtherParts.requireFew(earlierParts.size() + 1);
        return true;
    }

    private boolean isMisspelt(String word) {
        String capitals = word.toUpperCase(Locale.ROOT);
        return capitals.startsWith(mark)
                || (mark.length() > 1
                        && Spelling.nearest(capitals, List.of(mark)).isPresent());
    }

    private List<Given> flagsOf(String directive) {
        CommandLine line = translation.parser().parse(DirectiveWords.split(directive, translation));
        if (!line.operands().isEmpty()) {
            throw new InvalidInputException("\"" + line.operands().getFirst()
                    + "\" is not an option; put quotes around a value with spaces, and # before a comment");
        }
        for (Given given : line.flags()) {
            Flag flag = given.flag();
            if (translation.onlyForCommandLine().contains(flag)
                    || flag.names().contains("--help")
                    || flag.names().contains("--version")) {
                throw new InvalidInputException(flag.name() + " is only for the command line");
            }
            int count = repeats.getOrDefault(flag, 0) + 1;
            if (count > MAX_REPEATS) {
                throw new InvalidInputException(
                        "a script may give " + flag.name() + " at most " + MAX_REPEATS + " times");
            }
            repeats.put(flag, count);
        }
        return line.flags();
    }

    private void warn(String place, String reason) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(place + " is taken as a comment: " + reason);
        } else if (warnings.size() == MAX_WARNINGS) {
            warnings.add(name + " has more such lines");
        }
    }

    /** Those of the whole job and of its first part. */
    CommandLine flags() {
        return parts().getFirst();
    }

    List<CommandLine> parts() {
        var last = new CommandLine(List.copyOf(flags), List.of());
        return earlierParts.isEmpty()
                ? List.of(last)
                : PartLines.OF_JOB.gathered(
                        Stream.concat(earlierParts.stream(), Stream.of(last)).toList());
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
