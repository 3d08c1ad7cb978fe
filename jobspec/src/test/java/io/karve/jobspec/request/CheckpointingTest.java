package io.karve.jobspec.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.value.InvalidInputException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointingTest {
    @ParameterizedTest
    @CsvSource({
        "checkpointSignal, KILL, no program can catch",
        "checkpointTimeout, 0, from 1s to 4h",
        "checkpointTimeout, 5h, from 1s to 4h",
        "checkpointRestarts, 1001, 1000",
        "checkpointInterval, 30, add --checkpoint-signal or --checkpoint-command",
        "checkpointDir, saved, add --checkpoint-signal or --checkpoint-command"
    })
    void whatCannotWorkIsRefused(String field, String text, String words) {
        assertThatThrownBy(() -> Checkpointing.requireComplete(JobRequest.fromMap(Map.of(field, text))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(words);
    }

    @Test
    void aCommandIsRefusedForAJobInAnImage() {
        assertThatThrownBy(() -> Checkpointing.requireComplete(
                        JobRequest.fromMap(Map.of("checkpointCommand", "./save", "image", "example.org/solver"))))
                .hasMessageContaining("use --checkpoint-signal");
    }

    @Test
    void aSignalOnTheCommandLineDisplacesTheScriptsCommand() {
        JobRequest merged = JobRequest.fromMap(Map.of("checkpointSignal", "b:sigusr2"))
                .over(JobRequest.fromMap(Map.of("checkpointCommand", "./save", "checkpointInterval", "30")));
        assertThat(merged.toMap()).isEqualTo(Map.of("checkpointSignal", "USR2", "checkpointInterval", "00:30:00"));
    }
}
