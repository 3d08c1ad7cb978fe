package io.karve.core.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeMachineTest {
    private static final Instant NOW = Instant.EPOCH;
    private static final Attempt ONE = new Attempt(new JobId(1), 1);
    private static final Attempt TWO = new Attempt(new JobId(2), 1);
    private static final Share SHARE = share("boot", 0, 600, "0");

    private NodeMachine machine = new NodeMachine("boot", new Memory(1000), 5);

    private static Share share(String boot, int core, long megabytes, String gpus) {
        return new Share("n1", boot, IndexSet.of(core), 1, new Memory(megabytes), IndexSet.parse(gpus), 1);
    }

    private List<NodeEffect> hear(ToNode message) {
        return machine.on(new NodeEvent.OperatorSaid(message), NOW);
    }

    private List<NodeEffect> order(Attempt attempt, Share share, Order.Want want) {
        return hear(new ToNode.OneOrder(5, new Order(attempt, share, want)));
    }

    private static End.Cause causeOf(NodeEffect effect) {
        return ((FromNode.OneHolding) ((NodeEffect.Report) effect).message())
                .holding()
                .end()
                .cause();
    }

    @BeforeEach
    void connect() {
        assertThat(machine.on(new NodeEvent.OperatorConnected(), NOW)).isEmpty();
        assertThat(machine.on(new NodeEvent.KeeperInventory(List.of()), NOW))
                .containsExactly(new NodeEffect.Report(new FromNode.AllHoldings("boot", List.of())));
    }

    @Test
    void aJobThatLendsItsCoresIsFrozenBeforeAnotherHasThemAndKeepsItsGpu() {
        order(ONE, SHARE, Order.Want.RUN);
        var lending = new Timing(TimeLimit.UNLIMITED, true, Timing.Yield.CORES);
        Share borrowed = share("boot", 0, 100, "");
        assertThat(hear(new ToNode.AllOrders(
                        5,
                        List.of(
                                new Order(TWO, borrowed, Order.Want.HOLD),
                                new Order(ONE, SHARE, Order.Want.HOLD, lending)))))
                .containsExactly(new NodeEffect.Retime(ONE, lending), new NodeEffect.Hold(TWO, borrowed));
        assertThat(causeOf(order(new Attempt(new JobId(3), 1), share("boot", 1, 100, "0"), Order.Want.HOLD)
                        .getFirst()))
                .isEqualTo(End.Cause.REFUSED);
    }

    @Test
    void aRepeatedOrderChangesNothing() {
        assertThat(order(ONE, SHARE, Order.Want.RUN))
                .containsExactly(new NodeEffect.Hold(ONE, SHARE), new NodeEffect.Run(ONE));
        assertThat(order(ONE, SHARE, Order.Want.RUN)).isEmpty();
        assertThat(order(ONE, SHARE, Order.Want.STOP)).containsExactly(new NodeEffect.Stop(ONE));
        assertThat(order(ONE, SHARE, Order.Want.STOP)).isEmpty();
    }

    @Test
    void onlyTheHighestTermIsObeyedAndItIsPersistedFirst() {
        assertThat(hear(new ToNode.OneOrder(6, new Order(ONE, SHARE, Order.Want.HOLD))))
                .containsExactly(new NodeEffect.PersistTerm(6), new NodeEffect.Hold(ONE, SHARE));
        assertThat(order(ONE, SHARE, Order.Want.RUN)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"boot, 0, 100, ''", "boot, 1, 100, 0", "boot, 1, 401, ''", "earlier boot, 1, 100, ''"})
    void aShareThatIsTakenOrFromAnotherBootIsRefused(String boot, int core, long megabytes, String gpus) {
        order(ONE, SHARE, Order.Want.HOLD);

        assertThat(order(TWO, share(boot, core, megabytes, gpus), Order.Want.RUN))
                .extracting(NodeMachineTest::causeOf)
                .containsExactly(End.Cause.REFUSED);
    }

    @Test
    void anAttemptStoppedBeforeItWasHeldCannotStartLater() {
        assertThat(order(ONE, SHARE, Order.Want.STOP))
                .extracting(NodeMachineTest::causeOf)
                .containsExactly(End.Cause.STOPPED);
        assertThat(order(ONE, SHARE, Order.Want.RUN)).isEmpty();
    }

    @Test
    void whatHasNoOrderIsStoppedAndOnlyAnEndIsForgotten() {
        order(ONE, SHARE, Order.Want.RUN);

        assertThat(hear(new ToNode.AllOrders(5, List.of()))).containsExactly(new NodeEffect.Stop(ONE));
        assertThat(hear(new ToNode.Forget(5, ONE))).isEmpty();
        machine.on(
                new NodeEvent.KeeperProgress(new Holding(
                        ONE, SHARE, Holding.Stage.ENDED, new End(End.Cause.STOPPED, null, "", NOW, NOW, List.of()))),
                NOW);
        assertThat(hear(new ToNode.Forget(5, ONE))).containsExactly(new NodeEffect.Drop(ONE));
    }

    @Test
    void anOrderThatALostKeeperNeverGotIsGivenToTheNext() {
        order(ONE, SHARE, Order.Want.RUN);
        // An agent that loses its keeper starts over.
        machine = new NodeMachine("boot", new Memory(1000), 5);
        assertThat(order(ONE, SHARE, Order.Want.STOP)).isEmpty();

        machine.on(new NodeEvent.KeeperInventory(List.of(new Holding(ONE, SHARE, Holding.Stage.HELD, null))), NOW);
        assertThat(order(ONE, SHARE, Order.Want.RUN)).containsExactly(new NodeEffect.Run(ONE));
    }
}
