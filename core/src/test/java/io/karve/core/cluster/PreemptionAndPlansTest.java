package io.karve.core.cluster;

import static io.karve.core.job.Preemption.Mode.CANCEL;
import static io.karve.core.job.Preemption.Mode.SUSPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Schedule;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreemptionAndPlansTest {
    private final Scenario lab = Scenario.lab(2)
            .put(Sites.partition("main", "n[1-2]").priority(1).preemptible(CANCEL, 600))
            .put(Sites.partition("high", "n[1-2]").priority(2));

    @ParameterizedTest
    @CsvSource({"16, 30, R Preempted", "16, 120, R", "15, 120, R Preempted"})
    void aJobPreemptsOnlyWhereItDelaysNoReservedStart(int tasksAhead, int minutes, String victim) {
        lab.submit("partition=high nodeList=n1 tasks=8 timeLimit=60");
        JobId ahead = lab.submit("partition=high timeLimit=60 tasks=" + tasksAhead);
        Instant reserved = lab.estimates().get(ahead).start();
        JobId backfilled = lab.submit("tasks=8 timeLimit=50");

        lab.submit("partition=high timeLimit=" + minutes);

        assertThat(lab.state(backfilled)).isEqualTo(victim);
        assertThat(lab.estimates().get(ahead).start()).isEqualTo(reserved);
    }

    @ParameterizedTest
    @CsvSource({"45, R Preempted", "55, R"})
    void nobodyIsPreemptedForAJobThatMaintenanceWouldKeepOutAfterTheGrace(int minutes, String victim) {
        planMaintenanceInAnHour();
        JobId low = lab.submit("tasks=16 timeLimit=58");

        lab.submit("partition=high timeLimit=" + minutes);

        assertThat(lab.state(low)).isEqualTo(victim);
    }

    @Test
    void aNodeWithTooFewGpusIsPassedOverInTheSearchForVictims() {
        lab.put(Sites.node("n1").gpus("v100", "v100")).put(Sites.node("n2").gpus("v100"));
        JobId low = lab.submit("gpusPerNode=2");

        lab.submit("partition=high tasks=2 gpusPerTask=1");

        assertThat(lab.state(low)).isEqualTo("R Preempted");
    }

    private void planMaintenanceInAnHour() {
        ZonedDateTime zero = lab.now().atZone(ZoneOffset.UTC);
        lab.feed(new Event.ReservationsPut(List.of(new ReservationConfig(
                "patch",
                List.of("n1", "n2"),
                null,
                new Schedule(zero.plusHours(1), zero.plusHours(2), true, null),
                true,
                new ReservationConfig.Guests(List.of(), List.of(), List.of())))));
    }

    @ParameterizedTest
    @CsvSource({"30, 1800, ''", "50, 2370, before maintenance reservation patch", "90, 5400, ''"})
    void aSuspensionCarriesNoJobIntoMaintenance(int minutes, long seconds, String note) {
        lab.put(Sites.partition("main", "n[1-2]").priority(1).preemptible(SUSPEND, 0));
        JobId low = lab.submit("tasks=16 memory=100 timeLimit=" + minutes);
        planMaintenanceInAnHour();
        JobId high = lab.submit("partition=high memory=100 timeLimit=30");
        assertThat(lab.state(low)).startsWith("S");

        lab.pass(1200);
        lab.finish(high, 0);

        assertThat(lab.state(low)).isEqualTo("R");
        assertThat(lab.report(low).timeLimit().seconds()).isEqualTo(seconds);
        assertThat(lab.report(low).status().why().message()).contains(note);
    }

    @Test
    void aVictimIsRequeuedThoughItsNodesClockIsBehind() {
        lab.put(Sites.partition("main", "n[1-2]").priority(1).preemptible(Preemption.Mode.REQUEUE, 0));
        JobId low = lab.submit("tasks=16");
        lab.pass(60);
        lab.submit("partition=high");

        lab.setClockBack(1);
        lab.stopped(low);

        assertThat(lab.records(low)).containsExactly(Phase.PREEMPTED);
        assertThat(lab.state(low)).startsWith("PD");
    }

    @Test
    void aJobThatPreemptsTheOneWhoseStartItWaitedForTakesItsPlace() {
        lab.put(Sites.partition("main", "n[1-2]").priority(1).preemptible(Preemption.Mode.REQUEUE, 0));
        JobId low = lab.submit("tasks=16");
        JobId high = lab.submit("partition=high dependency=after:" + low);

        lab.stopped(low);

        assertThat(lab.state(high)).isEqualTo("R");
        assertThat(lab.state(low)).startsWith("PD");
    }
}
