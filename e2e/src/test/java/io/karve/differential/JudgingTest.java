package io.karve.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JudgingTest {
    private static final Masks MASKS =
            new Masks(Map.of("/tmp/a", "/CASE"), List.of("70003"), Instant.parse("2027-01-01T00:00:00Z"));

    private static Verdict judge(String marks, Ran slurm, Ran karve) {
        Case spec = CaseFile.parse("file", "=== a case\ntrue\n" + marks).cases().getFirst();
        return Comparison.judge("file", spec, Result.of(spec, slurm, MASKS), Result.of(spec, karve, MASKS));
    }

    private static Ran printed(String out) {
        return new Ran(0, out, "");
    }

    @Test
    void masksKeepWidthsAndTheRelationsBetweenIds() {
        assertThat(MASKS.apply("  70020_1|70011.0|70003|70020|72000M|170011|/tmp/a/b|/tmp/ab", List.of()))
                .isEqualTo("  JOB02_1|JOB01.0|FIX01|JOB02|72000M|170011|/CASE/b|/tmp/ab");
        assertThat(MASKS.apply("2027-01-02T03:04:05 2030-01-02T03:04:05 0:07/5:00", List.of("0:(..)/")))
                .isEqualTo("YYYY-MM-DDThh:mm:ss 2030-01-02T03:04:05 0:##/5:00");
    }

    @Test
    void everyKindOfDifferenceFails() {
        Ran slurm = printed("70010 70011\n");
        assertThat(judge("", slurm, printed("70500 70600\n"))).isEqualTo(new Verdict.Identical());
        assertThat(Stream.of(
                                printed("70011 70010\n"),
                                printed("70010 70010\n"),
                                printed("70010 70011 \n"),
                                printed("70010 70011"),
                                printed("70010 70011\n\n"),
                                new Ran(1, slurm.out(), ""),
                                new Ran(0, slurm.out(), "warning"))
                        .map(karve -> judge("", slurm, karve)))
                .hasOnlyElementsOfType(Verdict.Failed.class);
        assertThat(judge("", printed(""), printed("\n"))).isInstanceOf(Verdict.Failed.class);
    }

    @Test
    void phraseMustBeSaidByBoth() {
        var bad = new Ran(1, "", "a bad id");
        var other = new Ran(1, "", "something else");
        assertThat(judge("--- says bad id", bad, bad)).isEqualTo(new Verdict.Identical());
        assertThat(judge("--- says bad id", bad, other)).isInstanceOf(Verdict.Failed.class);
        assertThat(judge("--- says bad id", other, other)).isInstanceOf(Verdict.Failed.class);
    }

    @Test
    void deliberateDifferenceIsStillAssertedAndMustBeOne() {
        String mark = "--- differs It is better.\nb\n\n";
        assertThat(judge(mark, printed("a\n"), printed("b\n"))).isEqualTo(new Verdict.Deliberate());
        assertThat(judge(mark, printed("a\n"), printed("c\n"))).isInstanceOf(Verdict.Failed.class);
        assertThat(judge(mark, printed("b\n"), printed("b\n"))).isInstanceOf(Verdict.Failed.class);
    }
}
