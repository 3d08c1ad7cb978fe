package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrayTest {
    private final Scenario lab = Scenario.lab(2);

    /** Of an array whose first index is 0. */
    private static JobId task(JobId array, int index) {
        return new JobId(array.value() + 1 + index);
    }

    /** As squeue would put them: "3 R", or "4-9 PD Resources". */
    private List<String> lines(JobId array) {
        IndexSet all = lab.report(array).job().request().array().orElseThrow().indices();
        return lab.machine().folds(array, all, lab.now()).stream()
                .map(fold -> (fold.tasks() == null
                                ? fold.first()
                                        .job()
                                        .request()
                                        .arrayTask()
                                        .orElseThrow()
                                        .index()
                                : fold.tasks())
                        + " " + lab.state(fold.first().job().id()))
                .toList();
    }

    private Optional<String> command(JobId array, String tasks, Event.JobChange change, String key) {
        return lab.ask(new Event.ChangeTasks(
                new Event.ChangeJob(1, array, change, Sites.ADA.uid(), false, key), IndexSet.parse(tasks)));
    }

    @Test
    void anArrayThatNodeAfterNodeCannotStartIsHeldBeforeItDrainsThemAll() {
        Scenario lab = Scenario.lab(5);
        JobId array = lab.submit("array=0-99%1");
        for (int node = 0; node < 3; node++) {
            lab.failProlog(task(array, 0));
        }

        assertThat(lab.report(task(array, 0)).status().why().message())
                .contains("n[1-3]", "the prolog failed", "scontrol release");
        lab.restart("n4", "n5");
        assertThat(lab.state(task(array, 99))).isEqualTo("PD JobHeldUser");
        lab.command(array, Event.JobChange.RELEASE);
        assertThat(lab.state(task(array, 0))).isEqualTo("R");
    }

    @Test
    void anArrayWithARunningTaskGoesOnPastFaultyNodes() {
        Scenario lab = Scenario.lab(5);
        JobId array = lab.submit("array=0-99%2 exclusive=true");
        for (int node = 0; node < 3; node++) {
            lab.failProlog(task(array, 1));
        }

        assertThat(lab.state(task(array, 1))).isEqualTo("R");
        assertThat(lab.state(task(array, 2))).isEqualTo("PD JobArrayTaskLimit");
    }

    @Test
    void onePassFillsTheClusterWithOneWriteAndNoLaterJobGetsAhead() {
        JobId wide = lab.submit("nodes=2 exclusive=true");
        JobId array = lab.submit("array=0-999999");
        JobId later = lab.submit("");

        lab.finish(wide, 0);

        assertThat(lab.all(Effect.WriteArray.class).stream()
                        .map(write -> write.tasks().active().size()))
                .containsExactly(8, 16);
        assertThat(lines(array)).hasSize(17).endsWith("15 R", "16-999999 PD Resources");
        assertThat(lab.state(array)).isEqualTo("R");
        assertThat(lab.state(later)).isEqualTo("PD Priority");
    }

    @Test
    void theThrottleHoldsAcrossARestartAndLeavesRoomForOthers() {
        JobId array = lab.submit("array=0-4%2");
        assertThat(lab.state(lab.submit(""))).isEqualTo("R");

        lab.restart("n1", "n2");
        assertThat(lines(array)).containsExactly("0 R", "1 R", "2-4%2 PD JobArrayTaskLimit");

        lab.finish(task(array, 1), 0);
        assertThat(lines(array)).containsExactly("0 R", "2 R", "3-4%2 PD JobArrayTaskLimit");
    }

    @Test
    void aWideTaskHoldsAReservationThatOnlyAShortJobMayUse() {
        lab.firstCome();
        lab.submit("tasks=4 timeLimit=10");
        JobId array = lab.submit("array=0-99 nodes=2 exclusive=true timeLimit=10");

        assertThat(lab.state(lab.submit("timeLimit=60"))).isEqualTo("PD Priority");
        assertThat(lab.state(lab.submit("timeLimit=5"))).isEqualTo("R");
        assertThat(lab.estimates().get(task(array, 1)).reserved()).isTrue();
    }

    @Test
    void cancellingAMillionTasksRecordsOnlyThoseThatRanAndTheArray() {
        JobId array = lab.submit("array=0-999999%1");

        assertThat(lab.command(array, Event.JobChange.CANCEL)).isEmpty();
        lab.stopped(task(array, 0));

        assertThat(lab.all(Effect.StoreRecord.class))
                .extracting(record -> record.report().job().id())
                .containsExactly(task(array, 0), array);
        assertThat(lines(array)).containsExactly("1-999999%1 CA");
        assertThat(lab.report(array).status().why().message()).contains("1000000 cancelled");
    }

    @Test
    void anAdminsHoldOnACancelledTaskFailsNoRelease() {
        JobId array = lab.submit("array=0-1 hold=true");
        lab.ask(new Event.ChangeJob(1000, task(array, 0), Event.JobChange.HOLD, 0L, true, "key"));
        lab.command(task(array, 0), Event.JobChange.CANCEL);

        assertThat(lab.command(array, Event.JobChange.RELEASE)).isEmpty();
    }

    @Test
    void rangesAreHeldReleasedAndCancelledAndThatOutlivesARestart() {
        JobId array = lab.submit("array=0-9 hold=true");

        command(array, "2-7", Event.JobChange.CANCEL, "");
        command(array, "8-9", Event.JobChange.RELEASE, "");
        lab.restart("n1", "n2");

        assertThat(lines(array)).containsExactly("0-1 PD JobHeldUser", "2-7 CA", "8 R", "9 R");
    }

    @Test
    void onlyAnAdminReleasesWhatAnAdminHeld() {
        JobId array = lab.submit("array=0-9 hold=true");
        lab.ask(new Event.ChangeTasks(
                new Event.ChangeJob(1, array, Event.JobChange.HOLD, 0L, true, ""), IndexSet.parse("1-9")));

        assertThat(lab.command(array, Event.JobChange.RELEASE).orElseThrow()).contains("only an admin");
        assertThat(lines(array)).containsExactly("0 R", "1-9 PD JobHeldAdmin");
    }

    @Test
    void requeueingFailedTasksReopensTheArrayOnceForEachKey() {
        JobId array = lab.submit("array=0-2");
        IntStream.range(0, 3).forEach(index -> lab.finish(task(array, index), index));
        assertThat(lab.state(array)).isEqualTo("F NonZeroExitCode");
        assertThat(lab.report(array).status().exit()).isEqualTo(new Exit(2, 0));

        command(array, "1-2", Event.JobChange.REQUEUE, "key");
        lab.finish(task(array, 1), 0);
        command(array, "1-2", Event.JobChange.REQUEUE, "key");
        assertThat(lines(array)).containsExactly("2 R");
        assertThat(lab.report(task(array, 2)).status().restarts()).isEqualTo(1);
        lab.finish(task(array, 2), 0);

        assertThat(lab.records(task(array, 1))).containsExactly(Phase.FAILED, Phase.COMPLETED);
        assertThat(lab.records(array)).containsExactly(Phase.FAILED, Phase.COMPLETED);
    }

    @Test
    void onlySoManyWaitingTasksGetAStatusOfTheirOwn() {
        JobId array = lab.submit("array=0-9999 hold=true");
        Function<String, Optional<String>> update = tasks -> lab.ask(new Event.ChangeTasks(
                new Event.ChangeJob(
                        1, array, Event.JobChange.UPDATE, Sites.ADA.uid(), false, tasks, Map.of("nice", "5")),
                IndexSet.parse(tasks)));

        assertThat(update.apply("0-999")).isEmpty();
        assertThat(update.apply("1000").orElseThrow()).contains("at most 1000 waiting tasks");
        assertThat(update.apply("7")).isEmpty();
    }

    @Test
    void aDeletedArrayStopsItsTasksAndIsThenForgotten() {
        JobId array = lab.apply("array=0-9%1");

        lab.feed(new Event.JobDeleted(array));
        assertThat(lab.orders(task(array, 0))).endsWith("STOP n1");
        lab.stopped(task(array, 0));

        assertThat(lab.records(array)).containsExactly(Phase.CANCELLED);
        assertThat(lab.machine().jobs(lab.now())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2, 2500", "1-50, 101"})
    void anArrayHoldsNoMoreSharesThanItsStatusHasRoomFor(String nodes, int tasks) {
        var large = Scenario.lab(70);
        IntStream.rangeClosed(1, 70)
                .forEach(node -> large.put(Sites.node("n" + node).cores(120)));
        JobId array = large.submit("array=0-9999 memory=1 nodes=" + nodes);

        assertThat(large.all(Effect.WriteArray.class).getLast().tasks().active())
                .hasSize(tasks);
        assertThat(large.state(task(array, 9999))).isEqualTo("PD JobArrayTaskLimit");
    }
}
