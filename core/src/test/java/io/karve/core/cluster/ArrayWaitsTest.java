package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.JobId;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArrayWaitsTest {
    private final Scenario lab = Scenario.lab(2);

    /** Of an array whose first index is 0. */
    private static JobId task(JobId array, int index) {
        return new JobId(array.value() + 1 + index);
    }

    private String stateOf(JobId array, int index) {
        return lab.state(task(array, index));
    }

    @Test
    void eachTaskFollowsItsCounterpartAndThoseThatNeverCanAreCancelledLast() {
        JobId first = lab.submit("array=0-2");
        JobId second = lab.submit("array=0-2 killOnInvalidDep=true dependency=aftercorr:" + first);
        lab.finish(task(first, 0), 1);
        lab.finish(task(first, 2), 0);
        lab.restart("n1", "n2");
        assertThat(List.of(stateOf(second, 0), stateOf(second, 1), stateOf(second, 2)))
                .containsExactly("PD Dependency", "PD Dependency", "R");
        lab.finish(task(first, 1), 0);
        assertThat(List.of(stateOf(second, 0), stateOf(second, 1), stateOf(second, 2)))
                .containsExactly("CA", "R", "R");
    }

    @Test
    void aJobWaitsForOneTaskOrForAll() {
        JobId array = lab.submit("array=0-1");
        JobId byIndex = lab.submit("dependency=afterok:" + array + "_1");
        JobId byId = lab.submit("dependency=afterok:" + task(array, 1));
        JobId all = lab.submit("dependency=afterok:" + array);
        lab.finish(task(array, 1), 0);
        assertThat(Stream.of(byIndex, byId, all).map(lab::state)).containsExactly("R", "R", "PD Dependency");
        lab.finish(task(array, 0), 0);
        assertThat(lab.state(all)).isEqualTo("R");
    }

    @Test
    void aSingletonArrayIsNotKeptBackByItsOwnTasks() {
        JobId first = lab.submit("array=0-1%1 name=x dependency=singleton");
        JobId second = lab.submit("name=x dependency=singleton");
        lab.finish(task(first, 0), 0);
        assertThat(List.of(stateOf(first, 1), lab.state(second))).containsExactly("R", "PD Dependency");
    }

    @Test
    void aTaskThatWasUpdatedStillCountsAsWaitingAndRunsInASingletonArray() {
        JobId array = lab.submit("array=0-1%1 name=x dependency=singleton");
        JobId after = lab.submit("dependency=after:" + array);
        assertThat(lab.update(task(array, 1), false, "comment", "late")).isEmpty();
        assertThat(lab.state(after)).isEqualTo("PD Dependency");
        lab.finish(task(array, 0), 0);
        assertThat(List.of(stateOf(array, 1), lab.state(after))).containsExactly("R", "R");
    }

    @Test
    void aSingletonWaitsForTheRunningTasksOfALaterArray() {
        JobId single = lab.submit("name=x hold=true dependency=singleton");
        JobId array = lab.submit("array=0-1%1 name=x");
        assertThat(lab.command(single, Event.JobChange.RELEASE)).isEmpty();
        assertThat(lab.state(single)).isEqualTo("PD Dependency");
        assertThat(lab.command(array, Event.JobChange.HOLD)).isEmpty();
        lab.finish(task(array, 0), 0);
        assertThat(lab.state(single)).isEqualTo("R");
    }

    @Test
    void anUpdateReachesWaitingAndRunningTasksAndTheThrottle() {
        JobId array = lab.submit("array=0-2%1 timeLimit=10");
        assertThat(lab.update(array, true, "timeLimit", "+5")).isEmpty();
        assertThat(lab.update(array, false, JobRequest.ARRAY_THROTTLE, "2")).isEmpty();
        assertThat(IntStream.range(0, 3)
                        .mapToObj(index -> stateOf(array, index) + " "
                                + lab.report(task(array, index)).timeLimit().compact()))
                .containsExactly("R 15:00", "R 15:00", "PD JobArrayTaskLimit 15:00");
    }

    @ParameterizedTest
    @CsvSource({"ALL, BEGIN FAIL", "'ALL,ARRAY_TASKS', BEGIN BEGIN END FAIL"})
    void mailIsForTheWholeArrayUnlessItIsAskedForEachTask(String types, String mail) {
        JobId array = lab.submit("array=0-1 mailType=" + types);
        lab.finish(task(array, 0), 0);
        lab.finish(task(array, 1), 1);
        assertThat(lab.all(Effect.SendMail.class).stream()
                        .map(sent -> sent.about().name()))
                .containsExactly(mail.split(" ", -1));
    }

    @Test
    void anArrayWhoseOnlyTaskWasChangedAndIsHeldSaysSo() {
        JobId array = lab.submit("array=0 hold=true");
        assertThat(lab.update(task(array, 0), false, "comment", "changed")).isEmpty();
        assertThat(lab.state(array)).isEqualTo("PD JobHeldUser");
    }

    @Test
    void aChangedTaskSaysSoOnceItsCounterpartHasFailed() {
        JobId first = lab.submit("array=0-1");
        JobId second = lab.submit("array=0-1 dependency=aftercorr:" + first);
        assertThat(lab.update(task(second, 1), false, "comment", "changed")).isEmpty();
        lab.finish(task(first, 0), 0);
        lab.finish(task(first, 1), 1);
        assertThat(stateOf(second, 1)).isEqualTo("PD DependencyNeverSatisfied");
        assertThat(stateOf(second, 0)).isEqualTo("R");
    }

    @Test
    void anArrayThatFollowsTwoOthersWaitsUntilOneTaskHasBothOrNoneEverCan() {
        JobId one = lab.submit("array=0-1");
        JobId other = lab.submit("array=0-1");
        JobId both = lab.submit("array=0-1 dependency=aftercorr:" + one + ",aftercorr:" + other);
        lab.finish(task(one, 0), 0);
        lab.finish(task(other, 1), 0);
        assertThat(lab.state(both)).isEqualTo("PD Dependency");
        lab.finish(task(one, 1), 1);
        lab.finish(task(other, 0), 1);
        assertThat(lab.state(both)).isEqualTo("PD DependencyNeverSatisfied");
    }

    @Test
    void aTasksStartCountsForOthersOnlyOnceItIsStored() {
        JobId array = lab.submit("array=0-1%1");
        JobId afterAll = lab.submit("dependency=after:" + array);
        JobId afterOne = lab.submit("dependency=after:" + array + "_1");
        lab.pauseWrites(array);
        lab.finish(task(array, 0), 0);
        JobId later = lab.submit("dependency=after:" + array + "_1");
        lab.pass(1);
        assertThat(Stream.of(afterAll, afterOne, later).map(lab::state)).containsOnly("PD Dependency");
        lab.landWrites();
        assertThat(Stream.of(afterAll, afterOne, later).map(lab::state)).containsOnly("R");
    }

    @Test
    void aRequeuedTaskStartsAgainOnlyOnceItsLastEndIsStored() {
        var one = Scenario.lab(1);
        JobId array = one.submit("array=0-2");
        one.drain("n1");
        one.command(array, Event.JobChange.REQUEUE);
        one.stopped(task(array, 0));
        one.stopped(task(array, 1));
        one.pauseWrites(array);
        one.stopped(task(array, 2));
        one.resume("n1");
        one.landWrites();

        assertThat(one.on("n1").keySet().stream().map(attempt -> attempt.job()))
                .containsExactlyInAnyOrder(task(array, 0), task(array, 1), task(array, 2));
    }
}
