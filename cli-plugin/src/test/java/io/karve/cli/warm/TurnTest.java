package io.karve.cli.warm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TurnTest {
    private static final Duration FOR_EVER = Duration.ofHours(1);

    private final Semaphore line = new Semaphore(1, true);

    @Test
    void commandHoldsOneTurnHoweverOftenItListsAndGivesItBackOnce() {
        var turn = new Turn(line, FOR_EVER);
        assertThat(turn.take(line::availablePermits)).isZero();
        assertThat(turn.take(line::availablePermits)).isZero();

        turn.close();
        turn.close();
        assertThat(line.availablePermits()).isOne();
    }

    @Test
    void commandThatSleepsAfterItsListingPassesItsTurnOn() {
        var _ = new Turn(line, FOR_EVER).take(() -> true);

        assertThat(new Turn(line, FOR_EVER).take(line::availablePermits)).isZero();
    }

    @Test
    void commandThatGetsNoAnswerPassesItsTurnOnInTheEnd() {
        var next = new Turn(line, FOR_EVER);

        assertThat(new Turn(line, Duration.ofMillis(10)).take(() -> next.take(line::availablePermits)))
                .isZero();
    }
}
