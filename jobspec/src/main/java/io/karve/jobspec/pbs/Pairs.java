package io.karve.jobspec.pbs;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.CommandLine.Given;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The NAME=VALUE pairs of every -l, or of every -W. The last of a name counts. */
final class Pairs {
    /** A comma within a value, as in depend=afterok:1,after:2, is followed by no name and =. */
    private static final Pattern SEPARATOR = Pattern.compile(",\\s*+(?=[\\w.-]++=)");

    private record Pair(Given given, String value) {}

    private final Map<String, Pair> pairs = new HashMap<>();

    /** {@code reasons} says why a name that is not known is refused, if there is more to say than the known names. */
    Pairs(CommandLine line, Flag flag, List<String> known, Map<String, String> reasons) {
        for (Given given : line.flags()) {
            if (given.flag().equals(flag)) {
                for (String item : SEPARATOR.split(given.value().replaceFirst(",$", ""), -1)) {
                    var one = new Given(flag, item, given.place());
                    String name = one.parse(text -> nameOf(text, known, reasons));
                    pairs.put(name, new Pair(one, item.substring(item.indexOf('=') + 1)));
                }
            }
        }
    }

    /** Of one NAME=VALUE, in lower case. */
    static String nameOf(String pair, List<String> known, Map<String, String> reasons) {
        String name = pair.split("=", 2)[0].toLowerCase(Locale.ROOT);
        if (!known.contains(name) && (pair.contains("=") || reasons.containsKey(name))) {
            throw InvalidInputException.unsupported(
                    name,
                    Optional.ofNullable(reasons.get(name))
                            .or(() -> Spelling.nearest(name, known).map(near -> "did you mean " + near + "?"))
                            .orElse("there are " + String.join(", ", known)));
        }
        if (!pair.contains("=") || pair.endsWith("=")) {
            throw new InvalidInputException("expected NAME=VALUE");
        }
        return name;
    }

    boolean has(String name) {
        return pairs.containsKey(name);
    }

    /** A complaint of the parser comes out with the pair and its line before it. */
    <T> Optional<T> get(String name, Function<String, T> parser) {
        return Optional.ofNullable(pairs.get(name)).map(pair -> pair.given().parse(_ -> parser.apply(pair.value())));
    }

    /** The request with the field set from this pair, if there is one. */
    JobRequest apply(JobRequest request, String name, Field<?> field, UnaryOperator<String> text) {
        return get(name, value -> request.with(field, text.apply(value))).orElse(request);
    }
}
