package io.karve.operator.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class TurnsTest {
    private final Turns turns = new Turns();
    private final CompletableFuture<Boolean> release = new CompletableFuture<>();
    private final AtomicInteger begun = new AtomicInteger();

    private boolean block() {
        begun.incrementAndGet();
        return release.join();
    }

    @Test
    void aFloodFromOneCallerWaitsBehindItselfAndNobodyElseDoes() {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 1000; i++) {
                threads.execute(() -> turns.working("ada", this::block));
            }
            await().until(() -> begun.get() >= Turns.WORKING);

            assertThat(turns.working("bob", () -> "served")).isEqualTo("served");
            assertThat(turns.asleep("ada", () -> "served")).isEqualTo("served");
            assertThat(begun).hasValue(Turns.WORKING);
            release.complete(true);
        }
        assertThat(begun).hasValue(1000);
    }

    @Test
    void aCallPastTheLimitIsRefusedUntilOthersEnd() {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < Turns.OPEN; i++) {
                threads.execute(() -> turns.asleep("ada", this::block));
            }
            await().until(() -> begun.get() == Turns.OPEN);

            assertThatThrownBy(() -> turns.working("ada", () -> "served")).hasMessageContaining("the limit");
            release.complete(true);
        }
        assertThat(turns.working("ada", () -> "served")).isEqualTo("served");
    }
}
