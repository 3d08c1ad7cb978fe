package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Priority;
import io.karve.core.site.Settings;
import io.karve.crds.cluster.PrioritySettings;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobView;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PastUseTest extends Rig {
    private double use() {
        return n1.relay(ADA, new GatewayCall.ListShares(List.of()))
                .lines()
                .getFirst()
                .use();
    }

    /** Returns the seconds that it was charged for, times its CPUs. */
    private double runForOverASecond() {
        JobId id = submit(ADA, Map.of("nodeList", "n1"));
        Attempt attempt = n1.awaitStart(id).launch().attempt();
        double before = use();
        await().until(() -> use() > before + 2);
        n1.exit(attempt, Exit.SUCCESS);
        JobView job = awaitEnd(id);
        await().until(() -> !n1.holdings.containsKey(attempt));
        return Charge.secondsRun(job.times(), Instant.now()) * job.size().cpus();
    }

    @Test
    void aNewInstallHasThePolicyThatTheCoreAndSoTheReplayTakeAsDefault() {
        PrioritySettings installed = PrioritySettings.DEFAULT;

        assertThat(n1.relay(ADA, new GatewayCall.ListPriorities(List.of(), List.of()))
                        .weights())
                .isEqualTo(Settings.DEFAULT.priority().weights());
        assertThat(installed.reservations()).isEqualTo(Settings.DEFAULT.reservations());
        assertThat(Duration.ofSeconds(installed.halfLifeSeconds()))
                .isEqualTo(Settings.DEFAULT.priority().halfLife());
    }

    @Test
    void predictionsOutliveTheOperatorAndTheJobsThatTheyWereLearnedFrom() throws Exception {
        runForOverASecond();
        deleteAllJobs();
        operator.close();
        start();

        JobId running = submit(ADA, Map.of("nodeList", "n1", "exclusive", "true"));
        n1.awaitStart(running);
        JobId waiting = submit(ADA, Map.of("nodeList", "n1"));
        // A user of whom nothing is known would have a factor of 0.
        await().until(() -> n1.relay(ADA, new GatewayCall.ListPriorities(List.of(waiting), List.of())).lines().stream()
                .anyMatch(line -> line.priority().factors().get(Priority.Factor.RUN_TIME) > 0.7));
    }

    @Test
    void useOutlivesTheOperatorAndCountsOnceWhenTheDatabaseIsBack() throws Exception {
        double gone = runForOverASecond();
        deleteAllJobs();
        double before = use();
        runForOverASecond();
        double kept = use() - before;

        operator.close();
        Path away = Files.move(data.resolve("db"), data.resolve("away"));
        Path obstacle = Files.createFile(data.resolve("db"));
        start();
        assertThat(use()).isCloseTo(kept, within(0.1));

        Files.delete(obstacle);
        Files.move(away, data.resolve("db"));
        await().untilAsserted(() -> assertThat(use()).isCloseTo(kept + gone, within(0.1)));
    }
}
