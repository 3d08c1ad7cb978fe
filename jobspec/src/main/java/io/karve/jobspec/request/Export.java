package io.karve.jobspec.request;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which of the caller's variables a job or step gets, as said by --export.
 *
 * @param names those passed on by name
 * @param assigned those given a value, which wins over the caller's
 */
public record Export(boolean all, Set<String> names, Environment assigned) {
    public static final Export ALL = new Export(true, Set.of(), Environment.EMPTY);
    public static final Export NONE = new Export(false, Set.of(), Environment.EMPTY);

    // A comma within quotes belongs to the value, as in A='x,y'.
    private static final Pattern ITEM =
            Pattern.compile("([^,=]+)(?:=(?:'([^']*)'(?=,|\\z)|\"([^\"]*)\"(?=,|\\z)|([^,]*)))?");

    public static Export parse(String text) {
        List<String> words = new ArrayList<>();
        var assigned = new LinkedHashMap<String, String>();
        Matcher item = ITEM.matcher(text);
        while (item.find()) {
            String name = item.group(1).strip();
            Stream.of(item.group(2), item.group(3), item.group(4))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresentOrElse(value -> assigned.put(name, value), () -> words.add(name));
        }
        boolean all = words.removeIf("ALL"::equalsIgnoreCase);
        boolean none = words.removeIf(word -> word.matches("(?i)NONE|NIL"));
        if ((all && none) || (!all && !none && words.isEmpty() && assigned.isEmpty())) {
            throw new InvalidInputException("expected ALL, NONE, or a list such as ALL,MODE=fast or PATH,MODE=fast");
        }
        return new Export(all, Set.copyOf(words), Environment.of(assigned));
    }

    /** What a flag that lists variables adds up to. Of a variable that is listed twice, the last counts. */
    public static Export listed(CommandLine line, Flag list, Flag all, Environment unlessListed) {
        var names = new HashSet<String>();
        Environment assigned = unlessListed;
        for (CommandLine.Given given : line.flags()) {
            if (given.flag().equals(list)) {
                Export some = given.parse(Export::parse);
                names.addAll(some.names());
                assigned = assigned.without(some.names()::contains).with(some.assigned());
            }
        }
        return new Export(line.has(all), names, assigned);
    }

    public Environment from(Environment callers) {
        return (all ? callers : callers.without(name -> !names.contains(name))).with(assigned);
    }
}
