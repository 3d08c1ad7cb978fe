package io.karve.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PatienceTest {
    private static final Patience PATIENCE = new Patience(Duration.ofMillis(100));

    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void aCallThatHangsPastTheLimitIsStillRepeated() {
        String reply = PATIENCE.repeat(() -> {
            if (calls.incrementAndGet() > 1) {
                return "new leader";
            }
            await().pollDelay(PATIENCE.limit().multipliedBy(2)).until(() -> true);
            throw new CallException(CallException.Kind.UNAVAILABLE, "timed out");
        });

        assertThat(reply).isEqualTo("new leader");
    }

    @Test
    void givesUpInTheWordsThatWorkflowToolsKnow() {
        assertThatThrownBy(() -> PATIENCE.repeat(() -> {
                    calls.incrementAndGet();
                    throw new CallException(CallException.Kind.UNAVAILABLE, "no leader");
                }))
                .hasMessage("Unable to contact slurm controller (no leader)");
        assertThat(calls).hasValueGreaterThan(1);
    }
}
