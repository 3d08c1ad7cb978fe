package io.karve.jobspec.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.Environment;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationOptionsTest {
    private static final CommandLine NOTHING = new CommandLine(List.of(), List.of());

    private final Environment variables =
            Environment.of(Map.of("SALLOC_PARTITION", "a", "SLURM_PARTITION", "b", "SBATCH_PARTITION", "c"));

    @Test
    void eachCommandReadsItsOwnVariables() {
        assertThat(Stream.of(JobCommand.salloc(), JobCommand.srunOutsideJobs(), JobCommand.sbatch(), JobCommand.srun())
                        .map(command -> command.request(command.fromVariables(variables, NOTHING))
                                .partition()
                                .orElse("none")))
                .containsExactly("a", "b", "c", "none");
    }

    @Test
    void variableOfARefusedOptionIsRefused() {
        assertThatThrownBy(
                        () -> JobCommand.salloc().fromVariables(Environment.of(Map.of("SALLOC_NETWORK", "x")), NOTHING))
                .hasMessageStartingWith("SALLOC_NETWORK: --network is not supported");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--wrap=true", "--array=1-3", "--requeue", "--output=log"})
    void sallocRefusesWhatIsAboutAScript(String word) {
        assertThatThrownBy(() -> JobCommand.salloc().parser().parse(List.of(word)))
                .hasMessageContaining("give it to sbatch");
    }

    @Test
    void soDoesARequestThatCameAsFields() {
        assertThatThrownBy(() -> AllocationOptions.refuseThoseOfScripts(JobRequest.fromMap(Map.of("requeue", "true"))))
                .hasMessageStartingWith("requeue is for a script");
    }
}
