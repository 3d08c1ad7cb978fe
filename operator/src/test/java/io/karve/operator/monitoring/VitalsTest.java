package io.karve.operator.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.operator.loop.Loop;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class VitalsTest {
    @Test
    void aLoopThatTakesNoWorkForAMinuteIsStuckAndAnIdleOneIsNot() throws Exception {
        try (var loop = new Loop(1, () -> true, _ -> {});
                var _ = new Vitals(loop, null)) {
            loop.start(() -> {}, _ -> {});
            var release = new CompletableFuture<Boolean>();
            loop.ask(() -> {
                loop.execute(release::join);
                return true;
            });
            Instant now = Instant.now();

            assertThat(Vitals.isStuck(now)).isFalse();
            assertThat(Vitals.isStuck(now.plusSeconds(59))).isFalse();
            assertThat(Vitals.isStuck(now.plusSeconds(61))).isTrue();
            release.complete(true);
            await().until(() -> !Vitals.isStuck(now.plusSeconds(3600)));
        }
    }
}
