package io.karve.differential;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs files of cases and judges them.
 *
 * @param slurm without it, every result of Slurm's must have been recorded
 * @param useRecorded spares Slurm the cases that are recorded
 */
public record Comparison(Side karve, Optional<Side> slurm, boolean useRecorded, boolean record) {
    public static Comparison withRecorded(Side karve) {
        return new Comparison(karve, Optional.empty(), true, false);
    }

    public List<Verdict> run(CaseFile whole, Predicate<Case> wanted)
            throws IOException, InterruptedException, ExecutionException {
        CaseFile file = whole.only(wanted);
        if (file.cases().isEmpty()) {
            return List.of();
        }
        var recording = new Recording(whole);
        CaseFile asked = file.only(spec -> !useRecorded || recording.of(spec).isEmpty());
        var onSlurm = new FutureTask<Map<Case, Result>>(
                () -> slurm.isEmpty() || asked.cases().isEmpty()
                        ? Map.of()
                        : slurm.get().run(asked));
        Thread.startVirtualThread(onSlurm);
        Map<Case, Result> ours = karve.run(file);
        Map<Case, Result> theirs = onSlurm.get();
        if (record) {
            recording.save(theirs);
        }
        return file.cases().stream()
                .map(spec -> Optional.ofNullable(theirs.get(spec))
                        .or(() -> recording.of(spec))
                        .map(result -> judge(file.name(), spec, result, Objects.requireNonNull(ours.get(spec))))
                        .orElse(new Verdict.Failed(file.name() + ": " + spec.name()
                                + "\n  is new or changed; record it with ./dev accept slurm --record " + file.name()
                                + "\n")))
                .toList();
    }

    static Verdict judge(String file, Case spec, Result slurm, Result karve) {
        String title = file + ": " + spec.name() + "\n";
        String expected = spec.difference().map(Case.Difference::expected).orElse(slurm.text());
        if (!karve.text().equals(expected)) {
            return new Verdict.Failed(title
                    + lacking(spec.difference().isPresent() ? "marked" : "slurm ", expected, karve.text())
                    + lacking("karve ", karve.text(), expected)
                    + labelled("slurm's stderr", slurm.err().lines())
                    + labelled("karve's stderr", karve.err().lines()));
        }
        if (spec.says().isPresent()
                && !expected.contains(Result.saying(spec.says().get()))) {
            return new Verdict.Failed(title + "  lacks its phrase\n"
                    + labelled("slurm's stderr", slurm.err().lines())
                    + labelled("karve's stderr", karve.err().lines()));
        }
        if (spec.difference().isEmpty()) {
            return new Verdict.Identical();
        }
        return expected.equals(slurm.text())
                ? new Verdict.Failed(title + "  is marked as different, but Slurm does the same\n")
                : new Verdict.Deliberate();
    }

    /** A short result whole; of a long one the lines that the other lacks, unless only their order differs. */
    private static String lacking(String label, String text, String other) {
        Set<String> others = other.lines().collect(Collectors.toSet());
        boolean whole = text.lines().count() <= 8 || others.equals(text.lines().collect(Collectors.toSet()));
        return labelled(label, text.lines().filter(line -> whole || !others.contains(line)));
    }

    private static String labelled(String label, Stream<String> lines) {
        return lines.limit(60).map(line -> "  " + label + "|" + line + "\n").collect(Collectors.joining());
    }
}
