package io.karve.jobspec.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeterogeneousScriptTest {
    /** A semicolon parts two directives. */
    private static JobRequest read(String directives) {
        String script = "#!/bin/sh\r\n#SBATCH " + directives.replace(";", "\r\n#SBATCH ") + "\r\ntrue\r\n";
        return JobScript.read("job.sh", script.getBytes(UTF_8)).request();
    }

    @ParameterizedTest
    @ValueSource(strings = {"hetjob", "HetJob # the rest", "packjob"})
    void aPartHasItsOwnSizeAndWhatCarriesOverAndTheWholeJobsFields(String separator) {
        JobRequest request = read("-p a -n2 --mem=1G -x n1 -t 5;@;-t 5 -A lab -J 'a&b={c} +%26';@;--mem-per-cpu=9"
                .replace("@", separator));

        assertThat(request.parts())
                .extracting(JobRequest::toString)
                .containsExactly(
                        "{account=lab, exclude=n1, memory=1G, partition=a, tasks=2, timeLimit=00:05:00}",
                        "{account=lab, exclude=n1, memory=1G, name=a&b={c} +%26, timeLimit=00:05:00}",
                        "{account=lab, exclude=n1, memoryPerCpu=9M, name=a&b={c} +%26, timeLimit=00:05:00}");
        assertThat(JobRequest.fromMap(request.toMap())).isEqualTo(request);
    }

    @Test
    void aStrongerRequestWinsPartByPart() {
        assertThat(read("hetjob;-n4").over(read("-n1;hetjob;-n2 -c2;hetjob")).parts())
                .extracting(JobRequest::toString)
                .containsExactly("{tasks=1}", "{cpusPerTask=2, tasks=4}", "{}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -t 5;hetjob;-t 6       | job.sh line 4: --time=6: an earlier part has 5
        --no-requeue;hetjob;--requeue | an earlier part has --no-requeue
        --container-mount-home;hetjob;--no-container-mount-home | an earlier part has --container-mount-home
        hetjob -n2             | job.sh line 2: hetjob must stand alone
        -a 0-3;hetjob          | cannot be an array
        hetjob;-p a,b          | cannot have a list of partitions
        --switches=1;hetjob    | --switches
        hetjob;--spread-job    | --spread-job
        hetjob;-F hosts        | job.sh line 3: after hetjob, name the nodes
        """)
    void whatPartsCannotHaveIsRefusedByName(String directives, String refusal) {
        assertThatThrownBy(() -> read(directives))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(refusal);
    }

    @Test
    void thereAreAtMost32Parts() {
        assertThat(read("hetjob;".repeat(31)).parts()).hasSize(32);
        assertThatThrownBy(() -> read("hetjob;".repeat(32))).hasMessageContaining("at most 32 parts");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "nodes=1", "{nodes=1}x", "{account=lab}", "{furtherParts=%7B%7D}", "{nodes}"})
    void aFaultyFieldIsRefused(String text) {
        assertThatThrownBy(() -> JobRequest.EMPTY.with(Field.FURTHER_PARTS, text))
                .isInstanceOf(InvalidInputException.class);
    }
}
