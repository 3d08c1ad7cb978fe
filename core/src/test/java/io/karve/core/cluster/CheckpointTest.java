package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Checkpoint;
import io.karve.core.job.Phase;
import io.karve.core.job.Preemption;
import io.karve.core.node.End;
import io.karve.core.node.Order;
import io.karve.core.node.Timing;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointTest {
    private static final String SAVING = "checkpointSignal=USR1 ";

    private final Scenario lab = Scenario.lab(2);

    /** What the node was last told, as "DRAIN 1". */
    private String call(JobId job) {
        return lab.all(Effect.Send.class).stream()
                .flatMap(send -> Scenario.ordersIn(send.message()).stream())
                .filter(order -> order.attempt().job().equals(job))
                .reduce((_, later) -> later)
                .map(Order::timing)
                .map(Timing::checkpoint)
                .map(call -> call.purpose() + " " + call.number())
                .orElse("none");
    }

    private String explained(JobId job) {
        return String.join(" ", lab.explain(job));
    }

    @Test
    void aDrainMovesTheJobsThatCanSaveTheirWorkAndRunAgainAlsoThroughAFailover() {
        JobId moves = lab.submit(SAVING);
        JobId plain = lab.submit("nodeList=n1");
        JobId once = lab.submit(SAVING + "nodeList=n1 requeue=false");
        lab.drain("n1");
        assertThat(List.of(call(moves), call(plain), call(once))).containsExactly("DRAIN 1", "none", "none");
        lab.restart("n1", "n2");
        assertThat(call(moves)).isEqualTo("DRAIN 1");
        assertThat(explained(moves)).contains("One of its nodes is drained");

        lab.checkpointed(moves, 1, null, Checkpoint.Leave.DRAIN);
        assertThat(lab.records(moves)).containsExactly(Phase.REQUEUED);
        assertThat(lab.report(moves).nodes()).containsExactly("n2");
        assertThat(lab.report(moves).status().restarts()).isOne();
        assertThat(call(moves)).isEqualTo("none");
    }

    @Test
    void aJobWhoseCheckpointFailsRunsOnAndStaysOnceTheDrainIsLifted() {
        JobId job = lab.submit(SAVING + "nodes=2");
        lab.drain("n2");
        lab.checkpointed(job, 1, "the disk is full", null);
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(explained(job)).contains("failed: the disk is full. It runs on, and leaves its drained node");
        lab.resume("n2");
        assertThat(call(job)).isEqualTo("SAVE 1");
    }

    @Test
    void eachMigrationKeepsOffTheNodesJustLeft() {
        JobId job = lab.submit(SAVING);
        for (String node : List.of("n2", "n1")) {
            assertThat(lab.command(job, Event.JobChange.MIGRATE)).isEmpty();
            assertThat(lab.command(job, Event.JobChange.CHECKPOINT)).contains("job 1 is being moved already");
            lab.checkpointed(job, 1, null, Checkpoint.Leave.MIGRATION);
            assertThat(lab.report(job).nodes()).containsExactly(node);
        }
    }

    @Test
    void aMigrationMovesAPartThatExcludesNodesOfItsOwnToo() {
        var wide = Scenario.lab(5);
        JobId job = wide.submit(SAVING + "furtherParts={exclude=n5}");
        for (int round = 0; round < 3; round++) {
            List<String> left = wide.report(job).nodes();
            assertThat(wide.command(job, Event.JobChange.MIGRATE)).isEmpty();
            wide.checkpointed(job, 1, null, Checkpoint.Leave.MIGRATION);
            assertThat(wide.report(job).nodes()).hasSize(2).doesNotContainAnyElementsOf(left);
            assertThat(wide.report(job).nodes().getLast()).isNotEqualTo("n5");
        }
    }

    @Test
    void aJobThatIsRequeuedAtItsLimitLeavesItsNodeToTheReservedStartAlsoThroughAFailover() {
        lab.firstCome();
        JobId saving = lab.submit(SAVING + "exclusive=true timeLimit=10");
        JobId other = lab.submit("exclusive=true timeLimit=15");
        lab.pass(60);
        JobId wide = lab.submit("nodes=2 exclusive=true timeLimit=10");
        assertThat(lab.estimates().get(wide).reserved()).isTrue();
        lab.pass(480);
        lab.checkpointed(saving, 0, null, Checkpoint.Leave.TIME_LIMIT);
        lab.restart("n1", "n2");
        lab.pass(300);
        lab.finish(other, 0);
        assertThat(lab.state(wide)).isEqualTo("R");
        lab.finish(wide, 0);
        assertThat(lab.state(saving)).isEqualTo("R");
    }

    @Test
    void anArraysTaskMigratesAlone() {
        JobId array = lab.submit(SAVING + "array=0-1");
        JobId task = new JobId(array.value() + 1);
        assertThat(lab.command(task, Event.JobChange.MIGRATE)).isEmpty();
        lab.restart("n1", "n2");
        lab.checkpointed(task, 1, null, Checkpoint.Leave.MIGRATION);
        assertThat(lab.report(task).nodes()).containsExactly("n2");
        assertThat(lab.report(task).status().restarts()).isOne();
        assertThat(call(new JobId(array.value() + 2))).isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource({
        "tasks=1, takes no checkpoints; submit it with --checkpoint-signal",
        "checkpointSignal=USR1 hold=true, is not running yet",
        "checkpointSignal=USR1 requeue=false, has --no-requeue",
        "checkpointSignal=USR1 nodes=2, could not run again without n[1-2]",
        "checkpointSignal=USR1 nodeList=n1, could not run again without n1"
    })
    void aMigrationThatCannotWorkIsRefused(String fields, String words) {
        assertThat(lab.command(lab.submit(fields), Event.JobChange.MIGRATE).orElseThrow())
                .contains(words);
    }

    @Test
    void aRepeatedCommandCountsOnceAndItsResultIsExplained() {
        JobId job = lab.submit(SAVING);
        var command = new Event.ChangeJob(99, job, Event.JobChange.CHECKPOINT, null, true, "key");
        lab.ask(command);
        lab.ask(command);
        assertThat(call(job)).isEqualTo("SAVE 1");
        lab.checkpointed(job, 1, null, null);
        assertThat(explained(job)).endsWith("Its last checkpoint was done at 2030-01-01T00:00:00Z.");
    }

    @Test
    void aGangThatSavedAtItsLimitWithNoOperatorIsRequeuedThoughItsOtherNodeTimedOut() {
        JobId job = lab.submit(SAVING + "nodes=2 timeLimit=10");
        lab.disconnect("n1");
        lab.disconnect("n2");
        lab.checkpointed(job, 0, null, Checkpoint.Leave.TIME_LIMIT);
        lab.end(job, "n2", End.Cause.TIME_LIMIT, null);
        lab.restart("n1", "n2");
        assertThat(lab.records(job)).containsExactly(Phase.REQUEUED);
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @ParameterizedTest
    @CsvSource({"checkpointRestarts=0, --checkpoint-restarts is 0", "tasks=1, failed: the disk is full"})
    void aJobThatIsNotRequeuedAtItsLimitIsToldWhy(String fields, String words) {
        JobId job = lab.submit(SAVING + "timeLimit=10 " + fields);
        lab.checkpointed(job, 0, "the disk is full", null);
        lab.pass(600);
        lab.end(job, "n1", End.Cause.TIME_LIMIT, null);
        assertThat(lab.state(job)).isEqualTo("TO TimeLimit");
        assertThat(explained(job)).contains(words, "scontrol requeue");
    }

    @ParameterizedTest
    @CsvSource({"0, 90s, 90", "600, 90s, 600", "0, 1h, 300", "900, 1h, 900"})
    void aVictimHasItsTimeoutWithinABoundAndThePreemptorIsPlannedAfterThat(int grace, String timeout, int seconds) {
        lab.put(Sites.partition("main", "n1").priority(1).preemptible(Preemption.Mode.REQUEUE, grace));
        lab.put(Sites.partition("high", "n1").priority(2));
        JobId victim = lab.submit(SAVING + "tasks=8 checkpointTimeout=" + timeout);
        JobId urgent = lab.submit("partition=high");
        assertThat(lab.estimates().get(urgent).start())
                .isEqualTo(lab.now().plusSeconds(seconds).plus(Settings.DEFAULT.killGrace()));
        lab.pass(seconds - 1);
        assertThat(lab.orders(victim)).doesNotContain("STOP n1");
        lab.pass(1);
        assertThat(lab.orders(victim)).contains("STOP n1");
        lab.stopped(victim);
        assertThat(lab.state(urgent)).isEqualTo("R");
        assertThat(explained(victim)).contains("requeued to go on from its last checkpoint");
    }
}
