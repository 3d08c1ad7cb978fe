package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.karve.core.plan.Blueprint;
import io.karve.core.plan.Gap;
import io.karve.core.plan.Lane;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class BlueprintTest {
    private final Scenario lab = Scenario.lab(2).firstCome();

    private static Blueprint plan(Scenario cluster) {
        return cluster.machine().blueprint("main", cluster.now());
    }

    private static String fitting(Gap gap) {
        return "tasks=" + gap.cpus() + " timeLimit=" + gap.longest();
    }

    private static void reserve(Scenario cluster, String node, int fromMinute, int untilMinute) {
        ZonedDateTime now = cluster.now().atZone(ZoneOffset.UTC);
        cluster.feed(new Event.ReservationsPut(List.of(new ReservationConfig(
                "patch",
                List.of(node),
                null,
                new Schedule(now.plusMinutes(fromMinute), now.plusMinutes(untilMinute), true, null),
                true,
                new ReservationConfig.Guests(List.of(), List.of(), List.of())))));
    }

    @Test
    void theCoresThatAWideJobWaitsWithAreAGapUntilItsStart() {
        JobId running = lab.submit("tasks=10 timeLimit=120");
        JobId wide = lab.submit("tasks=16 timeLimit=60");
        Instant start = lab.now().plusSeconds(7230);

        Blueprint plan = plan(lab);
        assertThat(plan.gaps())
                .extracting(Gap::cpus, Gap::until, Gap::longest)
                .containsExactly(tuple(6, start, new TimeLimit(119 * 60)));
        assertThat(plan.lanes().getLast().stays())
                .extracting(Lane.Stay::job, Lane.Stay::from, Lane.Stay::reserved)
                .containsExactly(tuple(running, lab.now(), false), tuple(wide, start, true));
        assertThat(plan.levels(Duration.ofHours(4), 4))
                .extracting(Blueprint.Level::running, Blueprint.Level::reserved)
                .containsExactly(tuple(10, 0), tuple(10, 0), tuple(10, 0), tuple(0, 16));

        assertThat(lab.state(lab.submit("tasks=7 timeLimit=119"))).startsWith("PD");
        assertThat(lab.state(lab.submit("tasks=6 timeLimit=121"))).startsWith("PD");
        assertThat(lab.state(lab.submit("tasks=6 timeLimit=119"))).isEqualTo("R");
        assertThat(plan(lab).gaps()).isEmpty();
    }

    @Test
    void aReservationEndsTheGapOfItsNodesAlone() {
        reserve(lab, "n2", 60, 120);

        assertThat(plan(lab).gaps())
                .extracting(Gap::cpus, Gap::gpus, Gap::longest)
                .containsExactly(tuple(16, 4, new TimeLimit(58 * 60)), tuple(8, 2, TimeLimit.UNLIMITED));
        assertThat(plan(lab).levels(Duration.ofHours(3), 3))
                .extracting(Blueprint.Level::closed)
                .containsExactly(0, 8, 0);
    }

    @Test
    void coresWithoutMemoryOnDrainedNodesOrInAPartitionThatIsDownAreNoGap() {
        lab.submit("nodeList=n1 memory=0");
        assertThat(plan(lab).gaps()).extracting(Gap::cpus).containsExactly(8);
        lab.drain("n2");
        assertThat(plan(lab).gaps()).isEmpty();
        lab.resume("n2");
        lab.put(Sites.partition("main", "n[1-2]").state(PartitionConfig.State.DOWN));
        assertThat(plan(lab).gaps()).isEmpty();
    }

    @Test
    void aGapIsNoLargerThanItsPartitionLetsAJobBe() {
        lab.put(Sites.partition("main", "n[1-2]")
                .times("10", "30")
                .nodesPerJob(1, 1)
                .mostPerNode(6, 32_000));

        assertThat(plan(lab).gaps()).containsExactly(new Gap(6, 1, 6, 2, null, new TimeLimit(1800)));
    }

    @Test
    void aJobThatFitsAnyGapStartsAtOnceAndDelaysNoReservedStart() {
        int tried = 0;
        for (int seed = 0; seed < 150; seed++) {
            for (int index = 0; index < plan(busyCluster(seed)).gaps().size(); index++, tried++) {
                Scenario cluster = busyCluster(seed);
                Gap gap = plan(cluster).gaps().get(index);
                Map<JobId, Instant> before = reservedStarts(cluster);

                assertThat(cluster.state(cluster.submit(fitting(gap))))
                        .as("seed %d: %s", seed, gap)
                        .isEqualTo("R");
                assertThat(reservedStarts(cluster)).as("seed %d", seed).isEqualTo(before);
            }
        }
        assertThat(tried).isGreaterThan(100);
    }

    private static Map<JobId, Instant> reservedStarts(Scenario cluster) {
        return plan(cluster).lanes().stream()
                .flatMap(lane -> lane.stays().stream())
                .filter(Lane.Stay::reserved)
                .collect(Collectors.toMap(
                        Lane.Stay::job, stay -> Objects.requireNonNullElse(stay.from(), Instant.MAX), (one, _) -> one));
    }

    private static Scenario busyCluster(int seed) {
        var random = new SplittableRandom(seed);
        Scenario cluster = Scenario.lab(4).firstCome();
        if (random.nextInt(3) == 0) {
            reserve(cluster, "n3", 30 + random.nextInt(200), 400);
        }
        for (int job = random.nextInt(2, 10); job > 0; job--) {
            cluster.submit("tasks=" + random.nextInt(1, 25)
                    + (random.nextInt(8) == 0 ? "" : " timeLimit=" + random.nextInt(10, 300))
                    + (random.nextInt(4) == 0 ? " memoryPerCpu=" + random.nextInt(1000, 5000) : ""));
        }
        return cluster;
    }
}
