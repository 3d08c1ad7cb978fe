package io.karve.core.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class AilmentTest {
    private Ailment ailment = Ailment.NONE;

    private @Nullable String at(int minute, @Nullable String problem) {
        ailment = ailment.afterIgnoringNumbers(
                problem, Instant.parse("2030-01-01T00:00:00Z").plusSeconds(60L * minute));
        return ailment.reason();
    }

    @Test
    void aFailureAndTheFirstRecoveryCountAtOnceAndARelapseHasToPassForAWhile() {
        assertThat(at(0, "no fabric")).isEqualTo("no fabric");
        assertThat(at(1, null)).isNull();
        assertThat(at(2, "no fabric")).isEqualTo("no fabric");
        assertThat(at(3, null)).isEqualTo("no fabric");
        assertThat(at(4, null)).isNull();
        assertThat(at(70, "no fabric")).isNotNull();
        assertThat(at(71, null)).as("an hour of health is a fresh start").isNull();
    }

    @Test
    void aFaultThatComesAndGoesAllDayChangesTheNodeOnlyAFewTimes() {
        int changes = 0;
        for (int minute = 0; minute < 1440; minute++) {
            String before = ailment.reason();
            changes += Objects.equals(before, at(minute, minute % 10 == 0 ? "link down at " + minute : null)) ? 0 : 1;
        }
        assertThat(changes).isEqualTo(11);
    }

    @Test
    void aPardonEndsTheProbationButNotAFailure() {
        at(0, "hot");
        at(1, null);
        at(2, "hot");
        ailment = ailment.pardoned();
        assertThat(at(3, "no fabric")).isEqualTo("no fabric");
        assertThat(at(4, null)).isNull();
    }
}
