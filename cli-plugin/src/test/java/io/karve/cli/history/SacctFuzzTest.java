package io.karve.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.gateway.JobRecord;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A line gives a record or a fault. These inputs are also where ./dev accept fuzz starts from. */
class SacctFuzzTest implements SacctFile.Listener {
    private int jobs;

    @Override
    public void job(JobRecord record, int weight) {
        jobs++;
        assertThat(record.job().id().value()).isPositive();
        assertThat(JobRequest.fromMap(record.job().options())).isNotNull();
    }

    @Override
    public void fault(long line, String why) {
        assertThat(why).isNotBlank();
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
                JobID|JobIDRaw|User|UID|Account|Partition|Submit|Start|End|Suspended|State|ExitCode|Timelimit|AllocTRES|NodeList|TotalCPU|MaxRSS|JobName
                1_3|4|ada|1000|lab|main|1704307933|2024-01-03T19:00:00|1704309934|00:00:01|CANCELLED by 0|0:15|1-00:05:00|billing=1,cpu=2,gres/gpu:v100=1,mem=1.5G,node=2|n[1-2]|00:00.021||a|b
                1_3.batch|4.batch|||lab||1704307933|1704307933|1704307934|00:00:00|COMPLETED|0:0||cpu=1,mem=500M,node=1|n1|1-02:00:00|1234K|batch
                1_[4-9%2]|1|ada|1000|lab|main|1704307933|None|1704307940|00:00:00|CANCELLED|0:0|UNLIMITED||None assigned|00:00:00||a
                """})
    void sacct(Bytes file) throws IOException {
        var records = new Records(0, Optional.of(ZoneOffset.UTC), Instant.parse("2027-01-02T12:00:00Z"));

        assertThat(SacctFile.read(new ByteArrayInputStream(file.array()), records, this)
                        .jobs())
                .isEqualTo(jobs);
    }
}
