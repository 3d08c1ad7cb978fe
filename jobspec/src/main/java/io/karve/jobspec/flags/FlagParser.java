package io.karve.jobspec.flags;

import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads a command's words: {@code -t5}, {@code -t 5}, {@code -hN}, {@code --time=5}, {@code --time 5}, and unique prefixes. */
public final class FlagParser {
    private static final int HELP_COLUMN = 34;

    private final List<Flag> flags;
    private final NavigableMap<String, Flag> byName = new TreeMap<>();

    private final boolean hasWords;
    private final List<String> touchingWords;

    public FlagParser(List<Flag> flags) {
        this(flags, false, List.of());
    }

    /**
     * For LSF and Grid Engine, whose flags are words after one dash, such as {@code -cwd}. Letters are not run together, and
     * a value may touch its letter unless that could be another flag. A flag such as {@code "-pe=NAME N"} takes a word for each
     * in its value's name, and its value is those with a space between.
     *
     * @param touchingWords the flags that any value may touch, as in {@code -qlong}
     */
    public static FlagParser ofWords(List<Flag> flags, String... touchingWords) {
        return new FlagParser(flags, true, List.of(touchingWords));
    }

    private FlagParser(List<Flag> flags, boolean hasWords, List<String> touchingWords) {
        this.touchingWords = touchingWords;
        this.hasWords = hasWords;
        this.flags = List.copyOf(flags);
        for (Flag flag : flags) {
            for (String name : flag.names()) {
                if (byName.put(name, flag) != null) {
                    throw new IllegalArgumentException("two flags are named " + name);
                }
            }
        }
    }

    /** Flags and operands may be mixed, up to a {@code --}. */
    public CommandLine parse(List<String> words) {
        return read(words, false);
    }

    /** The first operand ends the flags, for commands whose operands are another program's command line. */
    public CommandLine parseUntilOperand(List<String> words) {
        return read(words, true);
    }

    /** The refused ones too. */
    public List<Flag> all() {
        return flags;
    }

    /** Those that are not refused. */
    public List<Flag> offered() {
        return flags.stream().filter(flag -> !flag.isRefused()).toList();
    }

    public String help() {
        var help = new StringBuilder();
        for (Flag flag : offered()) {
            String usage = (flag.usage().startsWith("--") ? "      " : "  ") + flag.usage();
            int gap = HELP_COLUMN - usage.length();
            help.append(usage)
                    .append(gap < 2 ? "\n" + " ".repeat(HELP_COLUMN) : " ".repeat(gap))
                    .append(flag.help())
                    .append('\n');
        }
        return help.toString();
    }

    /** Whether some flag's long name starts with these letters, which include the two dashes. */
    public boolean knows(String prefix) {
        return !startingWith(prefix).isEmpty();
    }

    private CommandLine read(List<String> words, boolean stopAtOperand) {
        var given = new ArrayList<Given>();
        var operands = new ArrayList<String>();
        var rest = new ArrayDeque<>(words);
        while (!rest.isEmpty() && (operands.isEmpty() || !stopAtOperand)) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                break;
            } else if (word.startsWith("--")) {
                given.add(readLong(word, rest));
            } else if (word.startsWith("-") && word.length() > 1) {
                if (hasWords) {
                    given.add(readWord(word, rest));
                } else {
                    readLetters(word, rest, given);
                }
            } else {
                operands.add(word);
            }
        }
        operands.addAll(rest);
        return new CommandLine(List.copyOf(given), List.copyOf(operands));
    }

    private Given readLong(String word, Deque<String> rest) {
        int equals = word.indexOf('=');
        Flag flag = supported(find(equals < 0 ? word : word.substring(0, equals)));
        if (equals < 0) {
            return withNextWord(flag, rest);
        }
        if (flag.takes() == Flag.Takes.NOTHING) {
            throw new InvalidInputException(flag.name() + " takes no value");
        }
        return new Given(flag, word.substring(equals + 1));
    }

    private Given readWord(String word, Deque<String> rest) {
        Flag flag = byName.get(word);
        if (flag == null) {
            Flag letter = byName.get(word.substring(0, 2));
            if (letter == null || letter.takes() == Flag.Takes.NOTHING || mayBeAWord(word)) {
                throw unknown(word);
            }
            return new Given(supported(letter, word.substring(0, 2)), word.substring(2));
        }
        var value = new StringJoiner(" ");
        for (var _ : flag.valueName().split(" ", -1)) {
            value.add(withNextWord(supported(flag, word), rest).value());
        }
        return new Given(flag, value.toString());
    }

    /** As -urg may, and not -u with rg; or -eout.txt, which has both -e and -eo before it. */
    private boolean mayBeAWord(String word) {
        return (word.matches("-[A-Za-z_-]++") && !touchingWords.contains(word.substring(0, 2)))
                || startingWith(word.substring(0, 2)).stream()
                        .flatMap(flag -> flag.names().stream())
                        .anyMatch(name -> name.length() > 2 && word.startsWith(name));
    }

    private InvalidInputException unknown(String name) {
        return new InvalidInputException("unknown option " + name
                + Spelling.nearest(name, byName.keySet())
                        .map(near -> "; did you mean " + near + "?")
                        .orElse("; see --help"));
    }

    private void readLetters(String word, Deque<String> rest, List<Given> given) {
        for (int at = 1; at < word.length(); at++) {
            Flag flag = byName.get("-" + word.charAt(at));
            if (flag == null) {
                throw new InvalidInputException("unknown option -" + word.charAt(at)
                        + (word.length() > 2 ? " in " + word : "") + "; see --help");
            }
            if (supported(flag).takes() != Flag.Takes.NOTHING && at + 1 < word.length()) {
                given.add(new Given(flag, word.substring(at + 1)));
                return;
            }
            given.add(withNextWord(flag, rest));
        }
    }

    private static Given withNextWord(Flag flag, Deque<String> rest) {
        if (flag.takes() != Flag.Takes.VALUE) {
            return new Given(flag, "");
        }
        if (rest.isEmpty()) {
            throw new InvalidInputException(
                    flag.name() + " needs a value: " + Flag.joined(flag.name(), flag.valueName()));
        }
        return new Given(flag, rest.removeFirst());
    }

    private Flag find(String name) {
        Flag exact = byName.get(name);
        if (exact != null) {
            return exact;
        }
        List<Flag> candidates = startingWith(name).stream().distinct().toList();
        // A script's abbreviation must not become ambiguous through an option that is only ever refused.
        List<Flag> offered =
                candidates.stream().filter(flag -> !flag.isRefused()).toList();
        if (candidates.size() == 1 || offered.size() == 1) {
            return (offered.isEmpty() ? candidates : offered).getFirst();
        }
        if (candidates.isEmpty()) {
            throw unknown(name);
        }
        throw new InvalidInputException(name + " is ambiguous; it could mean "
                + candidates.stream().map(Flag::name).collect(Collectors.joining(", ")));
    }

    private Collection<Flag> startingWith(String prefix) {
        return byName.subMap(prefix, prefix + Character.MAX_VALUE).values();
    }

    /** Refuses a flag that Karve lacks, however it was given. */
    public static Flag supported(Flag flag) {
        return supported(flag, flag.name());
    }

    private static Flag supported(Flag flag, String typed) {
        if (flag.isRefused()) {
            throw InvalidInputException.unsupported(typed, flag.help());
        }
        return flag;
    }
}
