package io.karve.cli.slurmconf;

import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All settings that were read, and what the admin is told of them. It also bounds the work that they may cause. */
final class Notes {
    private static final int MOST_SETTINGS = 1_000_000;
    private static final long MOST_WORK = 50_000_000;

    /** In the order in which they are printed. */
    enum Kind {
        CONTRADICTION("contradiction"),
        LOST("not carried over"),
        DIFFERS("differs"),
        NEEDLESS("not needed");

        private final String words;

        Kind(String words) {
            this.words = words;
        }
    }

    private record Note(Kind kind, int position, String text) {}

    private final List<Setting> settings = new ArrayList<>();
    private final Set<Note> notes = new LinkedHashSet<>();
    private long work;

    Setting setting(String place, String key, String value) {
        if (settings.size() == MOST_SETTINGS) {
            throw new InvalidInputException(place + ": the files may have at most " + MOST_SETTINGS + " settings");
        }
        settings.add(new Setting(place, key, value, settings.size()));
        return settings.getLast();
    }

    /** Host lists, defaults and inheritance let a short file stand for a huge one. */
    void spend(long characters) {
        work += characters;
        if (work > MOST_WORK) {
            throw new TooLarge();
        }
    }

    /** No fault of one value, so it passes the readers of values. */
    static final class TooLarge extends RuntimeException {
        TooLarge() {
            super("with its host lists and defaults written out, a configuration may have at most " + MOST_WORK
                    + " characters");
        }
    }

    void contradiction(Setting setting, String with) {
        add(Kind.CONTRADICTION, setting, setting + " contradicts " + with);
    }

    void lost(Setting setting, String why) {
        add(Kind.LOST, setting, setting + ": " + why);
    }

    void differs(Setting setting, String how) {
        add(Kind.DIFFERS, setting, setting + ": " + how);
    }

    void needless(Setting setting, String why) {
        add(Kind.NEEDLESS, setting, setting + ": " + why);
    }

    /** Of something that the file leaves unsaid. */
    void differs(String file, String how) {
        notes.add(new Note(Kind.DIFFERS, -1, file + ": " + Kind.DIFFERS.words + ": " + how));
    }

    private void add(Kind kind, Setting setting, String text) {
        setting.take();
        spend(text.length());
        notes.add(new Note(kind, setting.position, setting.place + ": " + kind.words + ": " + text));
    }

    /** Empty, with a note, if the value cannot be used. */
    <T> Optional<T> parse(Setting setting, Function<String, ? extends @Nullable T> parser) {
        try {
            return Optional.ofNullable(parser.apply(setting.value));
        } catch (InvalidInputException e) {
            lost(setting, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    List<Setting> untaken() {
        return settings.stream().filter(setting -> !setting.taken).toList();
    }

    List<String> lines() {
        return notes.stream()
                .sorted(Comparator.comparing(Note::kind).thenComparingInt(Note::position))
                .map(note -> Controls.masked(note.text()))
                .toList();
    }

    String counts() {
        return Stream.of(Kind.values())
                .map(kind -> kind.words + ": "
                        + notes.stream().filter(note -> note.kind() == kind).count())
                .collect(Collectors.joining(", "));
    }
}
