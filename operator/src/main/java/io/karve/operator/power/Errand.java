package io.karve.operator.power;

import io.karve.core.cluster.Event;
import io.karve.core.maintenance.Power;
import io.karve.core.maintenance.Turn;
import io.karve.crds.cluster.PowerSettings;
import io.karve.operator.election.Tenure;
import io.karve.operator.loop.Loop;
import io.karve.operator.site.Nodes;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** One stored stage of one node, as the thread that carries it out sees it. */
record Errand(Loop loop, Nodes nodes, Tenure tenure, String node, Power power, PowerSettings settings, Instant began) {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    boolean isUp() {
        return power.stage() == Power.Stage.POWERING_UP;
    }

    Duration limit() {
        return Duration.ofSeconds(isUp() ? settings.wakeTimeoutSeconds() : settings.shutdownSeconds());
    }

    /** No shutdown is asked for in the second half of its time, or it could begin just as the node is given back to jobs. */
    boolean isLate() {
        return Instant.now().isAfter(began.plus(limit().dividedBy(2)));
    }

    /** On the loop. */
    boolean isCurrent() {
        return nodes.power(node)
                .filter(now -> now.stage() == power.stage() && now.since().equals(power.since()))
                .isPresent();
    }

    boolean stands() {
        return ask(this::isCurrent);
    }

    boolean agentResponds() {
        return ask(() -> nodes.isConnected(node));
    }

    /** The last look before anything is switched, since a pod may have come after the decision. */
    void confirm() throws SwitchException {
        Optional<String> objection = ask(() -> !isCurrent() || !tenure.holds()
                ? Optional.of("it was called off")
                : isUp() ? Optional.empty() : nodes.whyKeptOn(node));
        if (objection.isPresent()) {
            throw new SwitchException(objection.get());
        }
    }

    /** Unlike a caller, this waits for as long as the loop is busy. It gives up with the operator. */
    <T> T ask(Supplier<T> question) {
        while (true) {
            try {
                return loop.ask(question);
            } catch (CallException e) {
                tenure.require();
            }
        }
    }

    void report(Turn turn) {
        loop.execute(() -> {
            if (isCurrent()) {
                loop.tell(new Event.NodeTurned(node, turn));
            }
        });
    }

    void failed(SwitchException e) {
        report(new Turn.SwitchFailed(String.valueOf(e.getMessage())));
    }

    /** Returns whether it still stands. */
    boolean pause() throws InterruptedException {
        return pause(PAUSE);
    }

    boolean pause(Duration time) throws InterruptedException {
        Thread.sleep(time);
        return stands();
    }
}
