package io.karve.cli.smap;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a key does, with the bytes that terminals send for it. */
enum Key {
    /** Also Ctrl-C, Ctrl-D and Ctrl-\. */
    QUIT("q", "Q", "\003", "\004", "\034"),
    VIEW("\t", "v"),
    UP("k", "\033[A", "\033OA"),
    DOWN("j", "\033[B", "\033OB"),
    PAGE_UP("b", "\033[5~"),
    PAGE_DOWN(" ", "\033[6~"),
    HOME("g", "\033[H", "\033OH", "\033[1~"),
    PARTITION("p"),
    MINE("m");

    /** A whole sequence, so that the last letter of an unknown one is not taken for a key. */
    private static final Pattern STROKE = Pattern.compile("(?s)\033[\\[O][0-9;]*+.|.");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> strokes;

    Key(String... strokes) {
        this.strokes = List.of(strokes);
    }

    static List<Key> in(String typed) {
        return STROKE.matcher(typed)
                .results()
                .map(MatchResult::group)
                .flatMap(stroke -> Stream.of(values()).filter(key -> key.strokes.contains(stroke)))
                .toList();
    }
}
