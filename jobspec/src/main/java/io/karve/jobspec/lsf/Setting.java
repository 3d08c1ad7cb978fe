package io.karve.jobspec.lsf;

import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** One {@code name=value} of a requirement. An amount may say what it is counted for, as in {@code mem=4G/task}. */
record Setting(String name, String value) {
    static List<Setting> all(String text, String separators) {
        return Stream.of(text.split(separators, -1)).map(Setting::parse).toList();
    }

    private static Setting parse(String text) {
        String[] parts = text.split("=", 2);
        if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
            throw new InvalidInputException("expected NAME=VALUE, not \"" + text + "\"");
        }
        return new Setting(parts[0].strip(), parts[1].strip());
    }

    String amount() {
        return value.split("/", 2)[0];
    }

    Optional<Needs.Per> per() {
        return switch (value.substring(amount().length())) {
            case "" -> Optional.empty();
            case "/host" -> Optional.of(Needs.Per.HOST);
            case "/task" -> Optional.of(Needs.Per.TASK);
            case "/job" -> Optional.of(Needs.Per.JOB);
            default -> throw new InvalidInputException(this + ": expected /host, /task or /job after the amount");
        };
    }

    /** The amount of something that can be counted in one way only. */
    String only(Needs.Per way) {
        if (per().orElse(way) != way) {
            throw InvalidInputException.unsupported(
                    toString(), name + " is counted for each " + way.name().toLowerCase(Locale.ROOT));
        }
        return amount();
    }

    @Override
    public String toString() {
        return name + "=" + value;
    }
}
