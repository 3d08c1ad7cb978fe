package io.karve.jobspec.flags;

import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The flags that were given, in order, and the other words. */
public record CommandLine(List<Given> flags, List<String> operands) {
    public static final CommandLine EMPTY = new CommandLine(List.of(), List.of());

    /**
     * One flag as it was given.
     *
     * @param value empty where none was given
     * @param place the script's line that it is on; empty if it is on none
     */
    public record Given(Flag flag, String value, String place) {
        public Given(Flag flag, String value) {
            this(flag, value, "");
        }

        /** A complaint of the parser comes out with the flag and its value before it. */
        public <T> T parse(Function<String, T> parser) {
            String shown = Flag.joined(flag.name(), value);
            return place.isEmpty()
                    ? InvalidInputException.at(shown, () -> parser.apply(value))
                    : InvalidInputException.at(place, () -> InvalidInputException.at(shown, () -> parser.apply(value)));
        }
    }

    public boolean has(Flag flag) {
        return last(flag).isPresent();
    }

    /** The value that counts when a flag is repeated. */
    public Optional<String> last(Flag flag) {
        return last(flag, value -> value);
    }

    public <T> Optional<T> last(Flag flag, Function<String, T> parser) {
        for (Given given : flags.reversed()) {
            if (given.flag().equals(flag)) {
                return Optional.of(given.parse(parser));
            }
        }
        return Optional.empty();
    }

    /** Of two flags that undo each other, the one that counts. */
    public Optional<Given> lastOf(Flag one, Flag other) {
        return flags.reversed().stream()
                .filter(given -> given.flag().equals(one) || given.flag().equals(other))
                .findFirst();
    }

    public List<String> all(Flag flag) {
        return flags.stream()
                .filter(given -> given.flag().equals(flag))
                .map(Given::value)
                .toList();
    }

    /** This line with the flags of a weaker one put before its own. */
    public CommandLine over(CommandLine weaker) {
        return over(weaker.flags);
    }

    public CommandLine over(List<Given> weaker) {
        return new CommandLine(Stream.concat(weaker.stream(), flags.stream()).toList(), operands);
    }

    /** This line with only some of its flags. */
    public CommandLine only(Predicate<Given> wanted) {
        return new CommandLine(flags.stream().filter(wanted).toList(), operands);
    }
}
