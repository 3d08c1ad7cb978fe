package io.karve.cli.slurmconf;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Key=value of a file. Those that nothing has taken in the end are reported, so none is lost in silence. */
final class Setting {
    private static final int LONGEST_SHOWN = 80;

    final String place;
    final String key;
    final String value;
    /** Counts through all files, in the order of reading. */
    final int position;

    boolean taken;
    /** The DEFAULT that this one replaces. */
    @Nullable
    Setting replaced;

    Setting(String place, String key, String value, int position) {
        this.place = place;
        this.key = key;
        this.value = value;
        this.position = position;
    }

    static String shortened(String text) {
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    }

    void take() {
        for (Setting next = this; next != null && !next.taken; next = next.replaced) {
            next.taken = true;
        }
    }

    String lowerKey() {
        return key.toLowerCase(Locale.ROOT);
    }

    String lower() {
        return value.toLowerCase(Locale.ROOT);
    }

    /** The distinct words between commas. */
    List<String> items() {
        return Stream.of(value.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList();
    }

    List<String> lowerItems() {
        return items().stream()
                .map(item -> item.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    /** For a note that speaks of two settings. */
    String cited(Setting from) {
        return place.equals(from.place) ? toString() : this + " at " + place;
    }

    @Override
    public String toString() {
        return shortened(key + "=" + value);
    }
}
