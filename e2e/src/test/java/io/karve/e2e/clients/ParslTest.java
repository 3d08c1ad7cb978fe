package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParslTest extends ClientTest {
    @ParameterizedTest
    @CsvSource({"slurm, n1 n2", "pbspro, n.", "torque, n.", "lsf, n.", "sge, n."})
    void blockComputesAndIsCancelledAtTheEnd(String kind, String nodes) {
        // Parsl polls Grid Engine with a bare qstat, whose layout only the site's setting can tell.
        sh.lab()
                .shell()
                .out("kubectl patch cluster karve --type merge -p '{\"spec\":{\"qsub\":\"%s\"}}'"
                        .formatted(kind.equals("sge") ? "sge" : "pbs"));

        String output = withTools("python parsl_sum.py " + kind + " 127.0.0.1");

        assertThat(after("sum", output)).isEqualTo("500000500000");
        assertThat(after("nodes", output)).matches(nodes);
        assertThat(after("job", output)).isEqualTo("RUNNING");
        awaitEmptyQueue();
    }
}
