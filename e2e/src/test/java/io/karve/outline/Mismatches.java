package io.karve.outline;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Where the programs of two releases would fail to read each other. Only a message's own name travels, so the types in it may be renamed. */
final class Mismatches {
    private static final Pattern NAME = Pattern.compile("[\\w.$]+");

    private final Outline released;
    private final Outline present;
    private final Set<List<String>> compared = new HashSet<>();
    private final List<String> found = new ArrayList<>();

    private Mismatches(Outline released, Outline present) {
        this.released = released;
        this.present = present;
    }

    static List<String> between(Outline released, Outline present) {
        var mismatches = new Mismatches(released, present);
        Map<String, String> now = messagesOf(present);
        mismatches.compareMembers("", Outline.Kind.SEALED, messagesOf(released), now);
        return mismatches.found;
    }

    /** By their names without the package. */
    private static Map<String, String> messagesOf(Outline outline) {
        var messages = new TreeMap<String, String>();
        outline.types().forEach((name, shape) -> {
            if (shape.kind() == Outline.Kind.MESSAGE) {
                messages.put(name.substring(name.indexOf('.') + 1), name);
            }
        });
        return messages;
    }

    private void compareMembers(String owner, Outline.Kind kind, Map<String, String> before, Map<String, String> now) {
        before.forEach((member, type) -> {
            if (now.containsKey(member)) {
                compare(owner + member, type, now.get(member));
            } else {
                found.add(owner + member + " is gone");
            }
        });
        if (kind == Outline.Kind.MESSAGE || kind == Outline.Kind.RECORD) {
            now.forEach((member, type) -> {
                if (!before.containsKey(member) && !type.endsWith(Outline.OPTIONAL)) {
                    found.add(owner + member + " is new, and must be nullable or a primitive");
                }
            });
        }
    }

    private void compare(String place, String before, String now) {
        List<String> old = namesIn(before);
        List<String> changed = namesIn(now);
        boolean alike =
                NAME.matcher(before).replaceAll("").equals(NAME.matcher(now).replaceAll(""))
                        && IntStream.range(0, old.size()).allMatch(at -> compareNamed(old.get(at), changed.get(at)));
        if (!alike) {
            found.add(place + " was " + before + " and is " + now);
        }
    }

    private boolean compareNamed(String before, String now) {
        Outline.Shape old = released.types().get(before);
        Outline.Shape changed = present.types().get(now);
        if (old == null || changed == null) {
            return before.equals(now);
        }
        if (old.kind() == changed.kind() && compared.add(List.of(before, now))) {
            compareMembers(before + ".", old.kind(), old.members(), changed.members());
        }
        return old.kind() == changed.kind();
    }

    private static List<String> namesIn(String type) {
        return NAME.matcher(type).results().map(MatchResult::group).toList();
    }
}
