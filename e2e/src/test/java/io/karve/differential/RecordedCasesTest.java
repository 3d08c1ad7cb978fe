package io.karve.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.e2e.TestLab;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The quick part of the differential suite, against what Slurm was recorded to do. */
class RecordedCasesTest {
    /** A lab of its own: the cases need its job ids to jump, and its history to be theirs alone. */
    @TestFactory
    Stream<DynamicTest> karveDoesWhatSlurmDid() throws IOException, InterruptedException {
        assumeTrue(TestLab.AS_ROOT, "the cases were recorded as root");
        TestLab lab = TestLab.empty();
        lab.dev("up --nodes 4 --cores 8 --gpus 2").orFail();
        var comparison = Comparison.withRecorded(Side.karve(lab.labDir()));
        return CaseFile.all().stream()
                .map(file -> DynamicTest.dynamicTest(
                        file.name(),
                        () -> assertThat(comparison.run(file, spec -> !spec.slow()))
                                .doesNotHaveAnyElementsOfTypes(Verdict.Failed.class)))
                .onClose(lab::close);
    }

    @Test
    void everyCaseIsRecordedAsItStands() throws IOException {
        for (CaseFile file : CaseFile.all()) {
            var recording = new Recording(file);
            assertThat(file.only(spec -> recording.of(spec).isEmpty()).cases().stream()
                            .map(Case::name))
                    .as("cases that need ./dev accept slurm --record " + file.name())
                    .isEmpty();
        }
    }
}
