package io.karve.cli.slurmconf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one node, partition or association, or the cluster's own, by key in any letter case. */
final class Keys {
    private final Notes notes;
    private final Map<String, List<Setting>> own = new HashMap<>();
    private final Map<String, Setting> defaults;
    private final List<Setting> settings;

    Keys(List<Setting> settings, Map<String, Setting> defaults, Notes notes) {
        this.settings = settings;
        this.defaults = defaults;
        this.notes = notes;
        settings.forEach(setting ->
                own.computeIfAbsent(setting.lowerKey(), _ -> new ArrayList<>()).add(setting));
    }

    /** The first, which says what the line is about. */
    Setting head() {
        settings.getFirst().take();
        return settings.getFirst();
    }

    /** Notes one reason for the whole line. */
    void drop(String why) {
        notes.lost(head(), why);
        takeRest();
    }

    void takeRest() {
        settings.forEach(Setting::take);
    }

    /** For a key that may be repeated. */
    List<Setting> takeEach(String name) {
        List<Setting> given = own.getOrDefault(name.toLowerCase(Locale.ROOT), List.of());
        given.forEach(Setting::take);
        return given;
    }

    /** The names are those of one setting. As in Slurm, the first name wins, and of one name the last value. */
    Optional<Setting> take(String... names) {
        List<Setting> given = Stream.of(names)
                .flatMap(name -> takeEach(name).reversed().stream())
                .toList();
        List<Setting> inherited = Stream.of(names)
                .flatMap(name -> Stream.ofNullable(defaults.get(name.toLowerCase(Locale.ROOT))))
                .toList();
        inherited.forEach(Setting::take);
        List<Setting> rivals = given.isEmpty() ? inherited : given;
        for (Setting other : rivals) {
            notes.spend(other.value.length());
            if (!other.value.equalsIgnoreCase(rivals.getFirst().value)) {
                notes.contradiction(other, rivals.getFirst().cited(other) + ", which is the one that counts");
            }
        }
        return rivals.stream().findFirst();
    }

    <T> Optional<T> read(Function<String, ? extends @Nullable T> parser, String... names) {
        return take(names).flatMap(setting -> notes.parse(setting, parser));
    }

    /** The setting, if it says yes. */
    Optional<Setting> yes(String name) {
        return take(name).filter(setting -> notes.parse(setting, Values::truth).orElse(false));
    }
}
