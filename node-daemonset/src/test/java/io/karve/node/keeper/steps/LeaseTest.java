package io.karve.node.keeper.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.node.keeper.waiting.Waits;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LeaseTest {
    @Test
    void aSuspendedJobsLeaseLapsesOnlyOnceTheJobGoesOn() {
        var patience = new Patience(Duration.ofMillis(50));
        patience.freeze(true);
        var lapsed = CompletableFuture.supplyAsync(() -> new Lease().lapses(patience));

        assertThat(Waits.forAny(Instant.now().plusMillis(250), lapsed)).isFalse();
        patience.freeze(false);
        assertThat(lapsed.join()).isTrue();
    }
}
