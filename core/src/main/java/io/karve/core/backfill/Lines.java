package io.karve.core.backfill;

import io.karve.core.allocation.Need;
import io.karve.core.priority.Member;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The lines of one lane, in two ways: each member's in order, and all by what they need. */
final class Lines {
    private static final Comparator<Line> AHEAD_FIRST =
            (one, other) -> new Ranked(one.first(), 0).compareTo(new Ranked(other.first(), 0));

    private final Map<Member, NavigableSet<Line>> byMember = new LinkedHashMap<>();
    private final Map<Need, Set<Line>> byNeed = new LinkedHashMap<>();
    private int size;

    int size() {
        return size;
    }

    Map<Member, NavigableSet<Line>> byMember() {
        return byMember;
    }

    /** Whatever may move a line goes through here. One that is empty before is new, and one that is empty after is gone. */
    void change(Line line, Runnable change) {
        NavigableSet<Line> own = byMember.computeIfAbsent(line.key.member(), _ -> new TreeSet<>(AHEAD_FIRST));
        if (line.isEmpty()) {
            byNeed.computeIfAbsent(line.need.roundedDown(), _ -> new LinkedHashSet<>())
                    .add(line);
            size++;
        } else {
            own.remove(line);
        }
        change.run();
        if (!line.isEmpty()) {
            own.add(line);
            return;
        }
        size--;
        byNeed.computeIfPresent(
                line.need.roundedDown(), (_, alike) -> alike.remove(line) && alike.isEmpty() ? null : alike);
        if (own.isEmpty()) {
            byMember.remove(line.key.member());
        }
    }

    /** The test must pass every need that is less than one that it passes. */
    void forEachWith(Predicate<Need> wanted, Consumer<Line> action) {
        byNeed.forEach((least, alike) -> {
            if (wanted.test(least)) {
                for (Line line : alike) {
                    if (wanted.test(line.need)) {
                        action.accept(line);
                    }
                }
            }
        });
    }
}
