package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a script of 100 MB arrives, only its start is read. */
class HugeScriptTest extends LabTest {
    @ParameterizedTest
    @ValueSource(strings = {"sbatch", "qsub -l walltime=60", "qsub -cwd", "bsub", "kubectl karve sbatch"})
    void refusalNamesTheLimit(String command) {
        String lines = "yes 'echo 123456789'";
        // Without a directive, bsub takes a file for a program and does not read it.
        sh.out("{ echo '#BSUB -J huge'; " + lines + " || true; } | head -c 1M >huge.sh; truncate -s 100M huge.sh");

        for (String line :
                List.of(command + " huge.sh", command + " <huge.sh", "{ " + lines + " || true; } | " + command)) {
            assertThat(sh.out("if " + line + " 2>&1; then echo accepted; fi"))
                    .as(line)
                    .contains("over the limit of 512 KiB")
                    .doesNotContain("accepted");
        }
        assertThat(sh.out("squeue -h")).isEmpty();
    }
}
