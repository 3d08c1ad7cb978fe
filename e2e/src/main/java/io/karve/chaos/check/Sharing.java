package io.karve.chaos.check;

import static java.util.stream.Collectors.groupingBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Finds a core or GPU that two runs held at once. */
final class Sharing {
    /** A run's hold on one thing, from its first mark on that node to its last. */
    private record Hold(String thing, String job, Instant from, Instant to) {}

    private Sharing() {}

    static List<Violation> among(List<Mark> marks) {
        Map<String, List<Hold>> byThing =
                marks.stream().collect(groupingBy(mark -> List.of(mark.run(), mark.node()))).values().stream()
                        .flatMap(ofRun -> holds(ofRun).stream())
                        .sorted(Comparator.comparing(Hold::from))
                        .collect(groupingBy(Hold::thing));
        var found = new ArrayList<Violation>();
        for (List<Hold> holds : byThing.values()) {
            Hold longest = holds.getFirst();
            for (Hold next : holds.subList(1, holds.size())) {
                if (next.from().isBefore(longest.to())) {
                    found.add(new Violation(
                            Violation.Kind.SHARED,
                            next.job(),
                            "it had " + next.thing() + " from " + next.from() + ", and " + longest.job() + " until "
                                    + longest.to()));
                }
                longest = next.to().isAfter(longest.to()) ? next : longest;
            }
        }
        return found;
    }

    private static List<Hold> holds(List<Mark> ofRun) {
        List<Instant> times = ofRun.stream().map(Mark::at).sorted().toList();
        Mark any = ofRun.getFirst();
        return ofRun.stream()
                .flatMap(mark -> mark.held().stream())
                .distinct()
                .map(thing -> new Hold(thing + " of " + any.node(), any.job(), times.getFirst(), times.getLast()))
                .toList();
    }
}
