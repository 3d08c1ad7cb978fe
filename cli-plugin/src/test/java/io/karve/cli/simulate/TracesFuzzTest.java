package io.karve.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.replay.Trace;
import io.karve.jobspec.value.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** These inputs are also where ./dev accept fuzz starts from. */
class TracesFuzzTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "; MaxProcs: 8\n1 0 5 100 4 -1 -1 4 200 -1 1 3 1 -1 1 -1 -1 -1\r\n\n2 7.5 0 -1 2 -1 -1 -1 -1 -1 0 4 1 -1 1 -1 -1 -1\n"
            })
    void swf(Bytes log) throws IOException {
        Trace trace = Swf.read(new ByteArrayInputStream(log.array()), Optional.empty());
        assertThat(trace.jobs()).allMatch(job -> job.procs() >= 1 && job.procs() <= trace.procs());
    }
}
