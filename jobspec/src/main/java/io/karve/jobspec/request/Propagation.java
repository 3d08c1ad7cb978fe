package io.karve.jobspec.request;

import io.karve.jobspec.value.InvalidInputException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The soft limits that --propagate can pass on. In lower case, their names are prlimit's. */
public enum Propagation {
    AS("address space"),
    CORE("core file size"),
    CPU("cpu time"),
    DATA("data size"),
    FSIZE("file size"),
    MEMLOCK("locked memory"),
    NOFILE("open files"),
    NPROC("processes"),
    RSS("resident set"),
    STACK("stack size");

    private final String label;

    Propagation(String label) {
        this.label = label;
    }

    /** No value is all. */
    public static Set<Propagation> parse(String text) {
        var named = EnumSet.noneOf(Propagation.class);
        for (String word : text.toUpperCase(Locale.ROOT).split(",", -1)) {
            if (word.equals("ALL") || text.isEmpty()) {
                named.addAll(List.of(values()));
            } else if (!word.equals("NONE")) {
                named.add(Stream.of(values())
                        .filter(limit -> word.equals(limit.name()) || word.equals("RLIMIT_" + limit))
                        .findAny()
                        .orElseThrow(() ->
                                new InvalidInputException("expected ALL, NONE, or some of " + List.of(values()))));
            }
        }
        return named;
    }

    /** Its soft value in the text of /proc/self/limits; -1 is unlimited. */
    public long in(String limits) {
        String start = "\nMax " + label;
        String value =
                limits.substring(limits.indexOf(start) + start.length()).strip().split("\\s", 2)[0];
        return value.equals("unlimited") ? -1 : Long.parseLong(value);
    }
}
