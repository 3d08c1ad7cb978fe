package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Lab;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("accept")
class IdleClusterTest {
    @Test
    void nodesThatAreSampledCauseNoWriteButLeases() throws Exception {
        try (TestLab host = TestLab.empty()) {
            host.dev("up --nodes 2").orFail();
            host.shell().awaitOutput("scontrol show node | grep -c 'CPULoad=[0-9]'", "2");
            Lab lab = Lab.open(host.labDir());
            var last = new AtomicLong(-1);
            Awaitility.await("a minute with no write")
                    .atMost(Duration.ofSeconds(100))
                    .during(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofSeconds(5))
                    .until(() -> {
                        long writes = lab.apiWrites();
                        return last.getAndSet(writes) == writes;
                    });
            assertThat(last.get()).isPositive();
        }
    }
}
