package io.karve.core.cluster;

import io.karve.core.maintenance.Power.Stage;
import io.karve.core.maintenance.Turn;
import io.karve.core.site.PowerPolicy;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;

/** Nodes of 8 cores go off after 10 minutes and boot in 5. n1 is a login node, and in no partition. */
abstract class SleepyLab {
    static final int IDLE = 600;
    static final int BOOT = 300;
    static final int WAKE_TIMEOUT = 900;
    static final int SHUTDOWN = 60;
    static final String WHOLE = "tasks=8";

    final Scenario lab = Scenario.lab(5);

    @BeforeEach
    void configure() {
        lab.put(Sites.partition("main", "n[2-5]"));
        lab.configure(new Event.NodeKeptOn("n1", "it is a login node"));
        policy(100, Set.of());
    }

    void policy(int perMinute, Set<String> kept) {
        lab.configure(new Event.PowerPut(new PowerPolicy(
                Duration.ofSeconds(IDLE),
                Duration.ofSeconds(BOOT),
                Duration.ofSeconds(WAKE_TIMEOUT),
                Duration.ofSeconds(SHUTDOWN),
                perMinute,
                perMinute,
                kept,
                Set.of())));
    }

    List<String> at(Stage stage) {
        return lab.machine().nodes().stream()
                .filter(node -> node.power() != null && node.power().stage() == stage)
                .map(node -> node.config().name())
                .toList();
    }

    /** Time passes, and then the nodes that were told to go off do. */
    void pass(int seconds) {
        lab.pass(seconds);
        for (String node : at(Stage.POWERING_DOWN)) {
            lab.disconnect(node);
            lab.feed(new Event.NodeTurned(node, new Turn.SwitchedOff()));
        }
        lab.pass(2);
    }

    void boot() {
        at(Stage.POWERING_UP).forEach(lab::reboot);
        lab.pass(2);
    }

    JobId submit(String fields) {
        JobId job = lab.submit(fields);
        lab.pass(2);
        return job;
    }

    Optional<String> ask(String node, Turn turn) {
        Optional<String> refusal = lab.ask(new Event.ChangeNode(0, node, turn));
        lab.pass(2);
        return refusal;
    }
}
