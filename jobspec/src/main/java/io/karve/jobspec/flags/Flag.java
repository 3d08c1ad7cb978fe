package io.karve.jobspec.flags;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One option of a command.
 *
 * @param names its spellings, with their dashes: the letter if it has one, the long name, then any others
 * @param valueName what the help calls its value; empty if it takes none
 * @param help for a refused flag, the reason
 */
public record Flag(List<String> names, Takes takes, String valueName, String help, boolean isRefused) {
    public enum Takes {
        NOTHING,
        VALUE,
        /** The value must be in the flag's own word: {@code --nice=5} or {@code -K1}. */
        OPTIONAL_VALUE
    }

    /** Takes the flag as help shows it: {@code "-h, --noheader"}, {@code "-j, --jobs, --job=LIST"} or {@code "--nice[=N]"}. */
    public static Flag of(String usage, String help) {
        return parse(usage, help, false);
    }

    /** A flag that Karve lacks. Using it gives the error "--name is not supported: REASON". */
    public static Flag refused(String usage, String reason) {
        return parse(usage, reason, true);
    }

    private static Flag parse(String usage, String help, boolean isRefused) {
        int equals = usage.indexOf('=');
        boolean optional = equals > 0 && usage.charAt(equals - 1) == '[';
        int bracket = optional ? 1 : 0;
        String names = equals < 0 ? usage : usage.substring(0, equals - bracket);
        String valueName = equals < 0 ? "" : usage.substring(equals + 1, usage.length() - bracket);
        Takes takes = optional ? Takes.OPTIONAL_VALUE : equals < 0 ? Takes.NOTHING : Takes.VALUE;
        return new Flag(List.of(names.replace(" ", "").split(",", -1)), takes, valueName, help, isRefused);
    }

    /** The first long spelling, or else the letter. */
    public String name() {
        return names.size() > 1 && !names.getFirst().startsWith("--") ? names.get(1) : names.getFirst();
    }

    public String usage() {
        String joined = String.join(", ", names);
        return switch (takes) {
            case NOTHING -> joined;
            case VALUE -> joined + separatorAfter(names.getLast()) + valueName;
            case OPTIONAL_VALUE -> joined + (names.getLast().startsWith("--") ? "[=" : "[") + valueName + "]";
        };
    }

    /** As a user would type the two. */
    static String joined(String name, String value) {
        return name + separatorAfter(name) + value;
    }

    private static String separatorAfter(String name) {
        return name.startsWith("--") ? "=" : " ";
    }

    // Written out, since a record's own take a fresh JVM several milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Flag that && names.equals(that.names);
    }

    @Override
    public int hashCode() {
        return names.hashCode();
    }
}
