package io.karve.node.keeper.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BacklogTest {
    private static final int WANTED = 1 << 20;

    private final Backlog node = new Backlog(100);

    @Test
    void unreadOutputSlowsOnlyItsOwnUsersStepsUntilItIsRead() {
        node.of(1).add(25);

        assertThat(node.of(1).share(WANTED)).isLessThan(WANTED);
        assertThat(node.of(2).share(WANTED)).isEqualTo(WANTED);

        node.of(1).add(-25);
        assertThat(node.of(1).share(WANTED)).isEqualTo(WANTED);
    }

    @Test
    void manyUsersTogetherCannotFillTheKeeper() {
        LongStream.rangeClosed(1, 5).forEach(uid -> node.of(uid).add(20));

        assertThat(node.of(6).share(WANTED)).isLessThan(WANTED);
    }
}
