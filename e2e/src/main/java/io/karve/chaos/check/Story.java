package io.karve.chaos.check;

import static io.karve.chaos.check.Violation.Kind.BROKEN_STEP;
import static io.karve.chaos.check.Violation.Kind.LOST;
import static io.karve.chaos.check.Violation.Kind.RAN_TWICE;
import static io.karve.chaos.check.Violation.Kind.TOO_EARLY;
import static io.karve.chaos.check.Violation.Kind.WRONG_END;
import static io.karve.chaos.check.Violation.Kind.WRONG_RECORDS;

import io.karve.chaos.check.Submission.Stop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that is known of one job or task of an array, and whether it adds up. */
final class Story {
    /** sacct's times are whole seconds. */
    private static final Duration ROUNDING = Duration.ofSeconds(1);

    private final String job;
    private final Submission submission;
    private final List<Mark> marks;
    private final List<Row> rows;
    private final @Nullable Story parent;
    private final List<Injury> faults;
    private final List<Violation> found = new ArrayList<>();

    Story(
            String job,
            Submission submission,
            List<Mark> marks,
            List<Row> rows,
            @Nullable Story parent,
            List<Injury> faults) {
        this.job = job;
        this.submission = submission;
        this.marks = marks;
        this.rows = rows.stream().sorted(Comparator.comparingInt(Row::restarts)).toList();
        this.parent = parent;
        this.faults = faults;
    }

    List<Violation> judge() {
        List<Mark> starts = marks(mark -> mark.ofScript() && mark.is("start"));
        int requeues = marks(mark -> mark.is("requeue")).size();
        if (starts.size() > 1 + requeues
                || starts.stream().map(Mark::restarts).distinct().count() < starts.size()) {
            report(RAN_TWICE, "it started " + starts.size() + " times, with " + requeues + " requeues");
        } else if (rows.isEmpty() && !starts.isEmpty()) {
            report(WRONG_RECORDS, "it ran, and has no record");
        } else if (rows.isEmpty()) {
            if (submission.accepted() && submission.stop() != Stop.DELETION) {
                report(LOST, "it was accepted, and has neither run nor a record");
            }
        } else if (!recordsMatch(starts, requeues)) {
            report(WRONG_RECORDS, "it started " + starts.size() + " times, and its records are " + rows);
        } else {
            rows.forEach(this::judgeEnd);
        }
        starts.forEach(this::judgeDependency);
        return found;
    }

    private boolean recordsMatch(List<Mark> starts, int requeues) {
        Row last = rows.getLast();
        return rows.size() <= 1 + requeues
                && (!last.is("REQUEUED") || submission.stop() == Stop.DELETION)
                && (submission.id().equals(Submission.NONE) || submission.id().equals(last.printedId()))
                && IntStream.range(0, rows.size()).allMatch(i -> rows.get(i).restarts() == i)
                && rows.stream().allMatch(row -> row.id().equals(last.id()))
                && starts.stream().allMatch(start -> start.id().equals(last.id()) && start.restarts() < rows.size());
    }

    private void judgeEnd(Row row) {
        List<Mark> own = marks(mark -> mark.restarts() == row.restarts());
        Optional<String> exit = own.stream()
                .filter(mark -> mark.ofScript() && mark.is("end"))
                .map(Mark::exit)
                .findFirst();
        String truth = "accounting says " + row + ", and the script " + exit.orElse("marked no end");
        if (wasStoppedOnPurpose(row, own)) {
            // Where the stop has no exit to show, sacct prints zeros.
            if (exit.isPresent() && !List.of(exit.get(), "0:0").contains(row.exit())) {
                report(WRONG_END, truth);
            }
        } else if (row.saysExitLost()) {
            if (!keeperDied(row, ("keeper-" + row.node())::equals)) {
                report(WRONG_END, truth + ", though its keeper lived");
            }
        } else if (own.isEmpty()) {
            report(LOST, "it never ran, and accounting says " + row);
        } else if (!exit.equals(Optional.of(row.exit()))
                || !row.is(row.exit().equals("0:0") ? "COMPLETED" : "FAILED")) {
            report(WRONG_END, truth);
        } else if (submission.nodes() > 1) {
            judgeStep(row, own);
        }
    }

    private boolean wasStoppedOnPurpose(Row row, List<Mark> own) {
        return switch (row.state()) {
            case "CANCELLED" ->
                List.of(Stop.SCANCEL, Stop.DELETION).contains(submission.stop())
                        || own.stream().anyMatch(mark -> mark.is("cancel"))
                        || (parent != null && !parent.completed());
            case "REQUEUED" -> own.stream().anyMatch(mark -> mark.is("requeue"));
            case "TIMEOUT" -> submission.stop() == Stop.TIME_LIMIT;
            default -> false;
        };
    }

    /** Only a keeper's death may break a step, and even that starts no task twice. */
    private void judgeStep(Row row, List<Mark> own) {
        List<String> began = nodesOfTasks(own, "start");
        List<String> ended = nodesOfTasks(own, "end");
        if (began.stream().distinct().count() < began.size()) {
            report(RAN_TWICE, "its step started tasks on " + began);
        } else if (row.is("COMPLETED")
                ? ended.size() != submission.nodes()
                : !keeperDied(row, target -> target.startsWith("keeper-"))) {
            report(BROKEN_STEP, "it is " + row + "; tasks began on " + began + " and ended on " + ended);
        }
    }

    private static List<String> nodesOfTasks(List<Mark> own, String event) {
        return own.stream()
                .filter(mark -> !mark.ofScript() && mark.is(event))
                .map(Mark::node)
                .toList();
    }

    private void judgeDependency(Mark start) {
        if (parent != null
                && (!parent.completed()
                        || !parent.marks(mark -> mark.at().isAfter(start.at())).isEmpty())) {
            report(TOO_EARLY, "it started at " + start.at() + ", before " + parent.job + " had completed");
        }
    }

    private boolean completed() {
        return !rows.isEmpty() && rows.getLast().is("COMPLETED");
    }

    private boolean keeperDied(Row row, Predicate<String> keeper) {
        Instant until = row.ended().plus(ROUNDING);
        return faults.stream()
                .anyMatch(fault -> fault.kind().equals("KILL_KEEPER")
                        && keeper.test(fault.target())
                        && fault.overlaps(row.submitted(), until));
    }

    private List<Mark> marks(Predicate<Mark> wanted) {
        return marks.stream().filter(wanted).toList();
    }

    private void report(Violation.Kind kind, String detail) {
        found.add(new Violation(kind, job, detail));
    }
}
