package io.karve.e2e.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code ./dev accept soak}: steady work for an hour, or for {@code KARVE_SOAK_MINUTES}. */
@Tag("accept")
@Tag("soak")
class SoakTest {
    private static final int READINGS = 32;
    private static final Duration LENGTH =
            Duration.ofMinutes(Long.parseLong(System.getenv().getOrDefault("KARVE_SOAK_MINUTES", "60")));
    private static final Duration ROUND = Duration.ofSeconds(8);

    @Test
    void memoryThreadsDescriptorsAndEtcdStayFlat() throws IOException, InterruptedException {
        assumeTrue(TestLab.AS_ROOT, "needs root, for cgroups and further users");
        try (TestLab lab = TestLab.empty()) {
            lab.dev("up --nodes 2 --cores 8 --gpus 1").orFail();
            Shell admin = lab.shell();
            List<Shell> users = List.of(lab.shell(TestLab.USER), lab.shell(TestLab.OTHER_USER));
            String round = Files.readString(Layout.checkout().resolve("e2e/src/test/resources/soak/round.sh"));
            String lasting = admin.submit("--nodes=2 --wrap 'while srun true; do sleep 5; done'");
            var gauges = new Gauges(admin);

            Instant began = Instant.now();
            int rounds = 0;
            for (int reading = 1; reading <= READINGS; reading++) {
                Instant due = began.plus(LENGTH.multipliedBy(reading).dividedBy(READINGS));
                do {
                    Instant next = Instant.now().plus(ROUND);
                    users.get(rounds++ % users.size()).out(round);
                    Thread.sleep(Duration.between(Instant.now(), next));
                } while (Instant.now().isBefore(due));
                useTheKubeconfig(admin, reading);
                System.out.printf("Reading %d of %d: %s%n", reading, READINGS, gauges.read());
            }

            System.out.printf(
                    "%d rounds, %s jobs and tasks. The median of each quarter of %d minutes:%n",
                    rounds, admin.out("sacct -aXn -S now-1days | wc -l"), LENGTH.toMinutes());
            gauges.series().forEach(System.out::println);
            assertThat(gauges.series()).allMatch(Series::isFlat, "flat");
            admin.awaitOutput("squeue -h -o '%i %T'", lasting + " RUNNING");
        }
    }

    private static void useTheKubeconfig(Shell admin, int number) {
        admin.apply("soak-" + number, "{script: 'true', output: /dev/null, ttlSecondsAfterFinished: 10}");
        admin.out("kubectl karve squeue; kubectl karve srun --quiet true </dev/null");
    }
}
