package io.karve.chaos.check;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a campaign's {@link Evidence}, and says which promises were broken. */
public final class Checker {
    private static final Duration NEAR = Duration.ofSeconds(15);

    private final List<Submission> submissions;
    private final List<Mark> marks;
    private final List<Row> rows;
    private final List<Injury> faults;
    private final List<String> leftovers;
    private final Map<String, List<Mark>> marksOf;
    private final Map<String, List<Row>> rowsOf;

    public Checker(Path folder) throws IOException {
        submissions = Evidence.SUBMISSIONS.read(folder, Submission::parse);
        marks = Evidence.MARKS.read(folder, Mark::parse);
        rows = Evidence.SACCT.read(folder, Row::parse);
        faults = Evidence.FAULTS.read(folder, Injury::parse);
        leftovers = Evidence.LEFTOVERS.read(folder, line -> line);
        marksOf = marks.stream().collect(groupingBy(Mark::job));
        rowsOf = rows.stream().collect(groupingBy(Row::job));
    }

    public List<Violation> violations() {
        var found = new ArrayList<Violation>();
        var stories = new HashMap<String, Story>();
        for (Submission submission : submissions) {
            for (String job : submission.jobs()) {
                var story = new Story(
                        job,
                        submission,
                        marksOf.getOrDefault(job, List.of()),
                        rowsOf.getOrDefault(job, List.of()),
                        stories.get(submission.parent()),
                        faults);
                stories.put(job, story);
                found.addAll(story.judge());
            }
        }
        Stream.concat(marksOf.keySet().stream(), rowsOf.keySet().stream())
                .distinct()
                .filter(job -> !stories.containsKey(job))
                .forEach(job -> found.add(new Violation(Violation.Kind.WRONG_RECORDS, job, "nobody submitted it")));
        found.addAll(reusedIds());
        found.addAll(Sharing.among(marks));
        leftovers.forEach(thing -> found.add(new Violation(Violation.Kind.LEFT_OVER, Submission.NONE, thing)));
        return found;
    }

    private List<Violation> reusedIds() {
        return marks.stream().collect(groupingBy(Mark::id, mapping(Mark::job, toSet()))).entrySet().stream()
                .filter(id -> id.getValue().size() > 1)
                .map(id -> new Violation(
                        Violation.Kind.ID_REUSED,
                        id.getValue().iterator().next(),
                        id.getValue() + " all ran as " + id.getKey()))
                .toList();
    }

    /** With the faults that were injected while its job was about. */
    public String describe(Violation violation) {
        List<Mark> own = marksOf.getOrDefault(violation.job(), List.of());
        List<Instant> times = Stream.concat(
                        own.stream().map(Mark::at),
                        rowsOf.getOrDefault(violation.job(), List.of()).stream()
                                .flatMap(row -> Stream.of(row.submitted(), row.ended())))
                .sorted()
                .toList();
        return violation.kind() + " " + violation.job() + ": " + violation.detail()
                + own.stream()
                        .map(mark ->
                                "\n    %s as %s on %s at %s".formatted(mark.event(), mark.id(), mark.node(), mark.at()))
                        .collect(joining())
                + faults.stream()
                        .filter(fault -> !times.isEmpty()
                                && fault.overlaps(times.getFirst().minus(NEAR), times.getLast()))
                        .map(fault -> "\n    near " + fault.line())
                        .collect(joining());
    }

    public Map<String, Long> faultCounts() {
        return faults.stream().collect(groupingBy(Injury::kind, counting()));
    }

    public String summary() {
        return "%d jobs were accepted, and %d submissions got no answer. %d scripts started, and %d steps broke.%nRecords: %s"
                .formatted(
                        submissions.stream()
                                .filter(Submission::accepted)
                                .mapToInt(submission -> submission.jobs().size())
                                .sum(),
                        submissions.stream()
                                .filter(submission -> !submission.accepted())
                                .count(),
                        marks.stream()
                                .filter(mark -> mark.ofScript() && mark.is("start"))
                                .count(),
                        marks.stream().filter(mark -> mark.is("broken")).count(),
                        rows.stream().collect(groupingBy(this::outcome, TreeMap::new, counting())));
    }

    private String outcome(Row row) {
        if (!row.saysExitLost()) {
            return row.state();
        }
        return marksOf.containsKey(row.job()) ? "exit lost" : "exit lost before the first line";
    }
}
