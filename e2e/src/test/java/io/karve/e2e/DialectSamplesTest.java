package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialectSamplesTest extends LabTest {
    private static final Path SAMPLES = Layout.checkout().resolve("samples");

    @ParameterizedTest
    @ValueSource(strings = {"qsub -W block=true pbs.sh", "bsub -K <lsf.sh"})
    void sampleGetsTwoSlotsOnEachOfTwoNodes(String command) {
        sh.out("cp %s/{pbs,lsf}.sh .; %s".formatted(SAMPLES, command));

        assertThat(sh.out("grep -h '^[0-9]* slots on' slots.o*")).matches("2 slots on n\\d\n2 slots on n\\d");
    }
}
