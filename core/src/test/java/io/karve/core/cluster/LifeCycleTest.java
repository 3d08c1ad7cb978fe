package io.karve.core.cluster;

import static io.karve.core.cluster.Event.JobChange.CANCEL;
import static io.karve.core.cluster.Event.JobChange.HOLD;
import static io.karve.core.cluster.Event.JobChange.RELEASE;
import static io.karve.core.cluster.Event.JobChange.REQUEUE;
import static io.karve.core.site.Sites.partition;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Phase;
import io.karve.core.job.Reason;
import io.karve.core.job.Step;
import io.karve.core.job.Usage;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.Timing;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.TimeLimit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LifeCycleTest {
    private final Scenario lab = Scenario.lab(2);

    @Test
    void aGangIsOrderedOnlyOnceStoredAndRunsOnlyOnceHeld() {
        lab.pauseWritesOfNextJob();
        JobId job = lab.submit("nodes=2");
        assertThat(lab.orders(job)).isEmpty();

        lab.landWrites();
        lab.finish(job, 0);
        assertThat(lab.orders(job)).containsExactly("HOLD n1", "HOLD n2", "RUN n1", "STOP n2");
        assertThat(lab.all(Effect.WriteJob.class))
                .extracting(write -> write.status().phase())
                .containsExactly(Phase.RUNNING, Phase.COMPLETED);
        assertThat(lab.all(Effect.Ended.class)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "EXITED, 0, 0, STOPPED, CD",
        "EXITED, 143, 0, STOPPED, F NonZeroExitCode",
        "EXITED, 0, 15, STOPPED, F RaisedSignal",
        "EXITED, 0, 0, OUT_OF_MEMORY, OOM OutOfMemory",
        "OUT_OF_MEMORY, 0, 0, STOPPED, OOM OutOfMemory",
        "TIME_LIMIT, 0, 15, STOPPED, TO TimeLimit",
        "STOPPED, 0, 15, TIME_LIMIT, TO TimeLimit",
        "EXITED, 0, 0, TIME_LIMIT, CD",
        "EXITED, 1, 0, NODE_DOWN, NF NodeDown",
        "NODE_DOWN, 0, 9, STOPPED, NF NodeDown",
        "EXIT_LOST, , , STOPPED, F ExitStatusLost",
        "LAUNCH_FAILED, , , STOPPED, F JobLaunchFailure"
    })
    void theNodesEndsMakeOneOutcome(End.Cause first, Integer code, Integer signal, End.Cause second, String state) {
        JobId job = lab.submit("nodes=2 timeLimit=10");
        Exit exit = code == null ? null : new Exit(code, signal);

        lab.end(job, "n1", first, exit);
        assertThat(lab.state(job)).isEqualTo("CG");
        lab.end(job, "n2", second, null);
        assertThat(lab.state(job)).isEqualTo(state);
        assertThat(lab.report(job).status().exit()).isEqualTo(exit);
    }

    @Test
    void aStepIsSummedOverItsNodes() {
        JobId job = lab.submit("nodes=2");
        Instant now = lab.now();

        lab.end(
                job,
                "n1",
                End.Cause.EXITED,
                Exit.SUCCESS,
                new End.StepEnd(
                        0,
                        "a.out",
                        2,
                        4,
                        now,
                        now.plusSeconds(1),
                        Exit.SUCCESS,
                        End.Cause.EXITED,
                        Map.of(Meter.USER_CPU, 5L, Meter.DISK_READ, 1L)));
        lab.end(
                job,
                "n2",
                End.Cause.STOPPED,
                null,
                new End.StepEnd(
                        0,
                        "a.out",
                        1,
                        2,
                        now,
                        now.plusSeconds(2),
                        new Exit(3, 0),
                        End.Cause.EXITED,
                        Map.of(Meter.USER_CPU, 7L)));
        assertThat(lab.all(Effect.StoreRecord.class).getFirst().steps())
                .containsExactly(
                        new Step(
                                "batch",
                                "batch",
                                Phase.COMPLETED,
                                List.of("n1"),
                                1,
                                1,
                                now,
                                now,
                                Exit.SUCCESS,
                                Usage.UNKNOWN),
                        new Step(
                                "0",
                                "a.out",
                                Phase.FAILED,
                                List.of("n1", "n2"),
                                3,
                                6,
                                now,
                                now.plusSeconds(2),
                                new Exit(3, 0),
                                new Usage(Map.of(Meter.USER_CPU, new Usage.Figure(12, 7, "n2")))));
    }

    @Test
    void aCancelledJobIsCompletingUntilItIsGoneAndOnlyThenDoesTheNextStart() {
        JobId stubborn = lab.submit("nodes=2 exclusive=true");
        JobId next = lab.submit("exclusive=true");

        assertThat(lab.command(stubborn, CANCEL)).isEmpty();
        lab.pass(3600);
        assertThat(List.of(stubborn, next)).extracting(lab::state).containsExactly("CG", "PD Resources");
        assertThat(lab.machine().nodes()).allMatch(NodeReport::completing);
        lab.stopped(stubborn);
        assertThat(List.of(stubborn, next)).extracting(lab::state).containsExactly("CA", "R");
        assertThat(lab.report(stubborn).status().cancelledBy()).isEqualTo(1000);
        assertThat(lab.command(stubborn, CANCEL)).isEmpty();
    }

    @Test
    void aRestartBetweenOneJobsEndWriteAndTheNextOnesStartWriteLosesNeither() {
        JobId first = lab.submit("nodeList=n1 exclusive=true");
        JobId second = lab.submit("nodeList=n1 exclusive=true");
        JobId third = lab.submit("nodeList=n1");
        lab.pauseWrites(first);
        lab.finish(first, 7);
        assertThat(List.of(first, second)).extracting(lab::state).containsExactly("CG NonZeroExitCode", "R");
        assertThat(lab.on("n1")).hasSize(2);

        lab.restart("n1", "n2");
        assertThat(List.of(first, second, third))
                .extracting(lab::state)
                .containsExactly("F NonZeroExitCode", "R", "PD Resources");
        assertThat(lab.on("n1")).hasSize(1);
        assertThat(lab.orders(second)).containsOnlyOnce("RUN n1");
    }

    @Test
    void aScriptThatEndsAsItsGangIsSuspendedHasNotTimedOut() {
        JobId job = lab.submit("nodes=2 timeLimit=10");
        lab.command(job, Event.JobChange.SUSPEND);
        lab.end(job, "n2", End.Cause.TIME_LIMIT, new Exit(0, 15));
        lab.end(job, "n1", End.Cause.EXITED, Exit.SUCCESS);

        assertThat(lab.report(job).status().phase()).isEqualTo(Phase.COMPLETED);
    }

    @Test
    void aJobThatNodeAfterNodeCannotStartIsHeldBeforeItDrainsThemAll() {
        Scenario lab = Scenario.lab(4);
        JobId job = lab.submit("");
        for (int attempt = 1; attempt <= 3; attempt++) {
            lab.failProlog(job);
        }

        assertThat(lab.report(job).status().why().reason()).isEqualTo(Reason.JOB_HELD_USER);
        assertThat(lab.report(job).status().why().message())
                .contains("placed 3 times", "the prolog failed", "scontrol release");
    }

    @Test
    void aLaunchThatFailsThroughTheNodeDrainsItAndTheJobRunsElsewhere() {
        lab.pauseWritesOfNextJob();
        JobId job = lab.submit("");
        var fault = new End(End.Cause.NODE_FAULT, null, "no cgroup", null, lab.now(), List.of());
        lab.feed(new Event.NodeSaid(
                "n1",
                new FromNode.OneHolding(
                        new Holding(new Attempt(job, 1), lab.shares(job).getFirst(), Holding.Stage.ENDED, fault))));
        lab.landWrites();

        assertThat(lab.orders(job)).containsExactly("RUN n2");
        assertThat(lab.report(job).status().restarts()).isZero();
        assertThat(lab.records(job)).isEmpty();
        lab.restart("n1", "n2");
        assertThat(lab.machine().nodes().getFirst().outage().reason()).isEqualTo("job 1 could not start: no cgroup");
    }

    @Test
    void aHeldJobWaitsAndOnlyAnAdminLiftsAnAdminsHold() {
        JobId job = lab.submit("hold=true");
        assertThat(lab.state(job)).isEqualTo("PD JobHeldUser");

        lab.ask(new Event.ChangeJob(100, job, HOLD, 0L, true, ""));
        lab.command(job, HOLD);
        lab.restart("n1", "n2");
        assertThat(lab.command(job, RELEASE)).get().asString().contains("only an admin");
        assertThat(lab.state(job)).isEqualTo("PD JobHeldAdmin");
        lab.ask(new Event.ChangeJob(101, job, RELEASE, 0L, true, ""));
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void aRepeatedRequeueCountsOnceAndAnEndedJobCanBeRequeued() {
        JobId job = lab.submit("");
        var requeue = new Event.ChangeJob(100, job, REQUEUE, 1000L, false, "the key");

        lab.ask(requeue);
        lab.stopped(job);
        assertThat(lab.ask(requeue)).isEmpty();
        lab.finish(job, 0);
        assertThat(lab.records(job)).containsExactly(Phase.REQUEUED, Phase.COMPLETED);
        lab.command(job, REQUEUE);
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(lab.report(job).status().restarts()).isEqualTo(2);
    }

    @Test
    void deletingAJobCancelsItAndKeepsItsRecord() {
        JobId running = lab.apply("");
        JobId waiting = lab.apply("hold=true");

        lab.feed(new Event.JobDeleted(running), new Event.JobDeleted(waiting));
        lab.stopped(running);
        assertThat(List.of(running, waiting)).extracting(lab::records).containsOnly(List.of(Phase.CANCELLED));
        assertThat(lab.all(Effect.WriteJob.class)).hasSize(1);
        assertThat(lab.machine().jobs(lab.now())).isEmpty();
        assertThat(lab.on("n1")).isEmpty();
    }

    @Test
    void anAppliedJobsRefusalIsShownAndLookedAtAgainWhenTheClusterChanges() {
        JobId job = lab.apply("partition=later nodes=2 exclusive=true");
        JobId blocker = lab.submit("");
        lab.submit("hold=true");
        lab.put(partition("later", "n1"));
        lab.put(partition("later", "n[1-2]"));
        lab.restart("n1", "n2");
        lab.finish(blocker, 0);

        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(lab.all(Effect.ShowReason.class))
                .extracting(show -> show.status().why().reason())
                .containsExactly(Reason.PARTITION_CONFIG, Reason.BAD_CONSTRAINTS, Reason.RESOURCES);
    }

    @Test
    void anAppliedJobShowsWhenItGetsToTheFront() {
        JobId running = lab.submit("nodes=2 exclusive=true");
        lab.submit("nodes=2 exclusive=true");
        lab.apply("");
        lab.finish(running, 0);

        assertThat(lab.all(Effect.ShowReason.class))
                .extracting(show -> show.status().why().reason())
                .containsExactly(Reason.PRIORITY, Reason.RESOURCES);
    }

    @Test
    void aRestoredJobKeepsItsOrderWhileACommandIsBeingStored() {
        JobId job = lab.submit("");
        var machine = new ClusterMachine(2);

        List<Effect> effects = machine.on(
                List.of(
                        new Event.ChangeJob(1, job, HOLD, 1000L, false, ""),
                        new Event.NodeSaid(
                                "n1",
                                new FromNode.AllHoldings(
                                        "boot", List.copyOf(lab.on("n1").values()))),
                        new Event.JobPut(lab.report(job).job(), lab.report(job).status()),
                        new Event.NodePut(lab.machine().nodes().getFirst().config(), null),
                        new Event.Loaded()),
                lab.now());
        var order = new Order(
                new Attempt(job, 1),
                lab.shares(job).getFirst(),
                Order.Want.HOLD,
                new Timing(TimeLimit.UNLIMITED, false));
        assertThat(effects).contains(new Effect.Send("n1", new ToNode.AllOrders(2, List.of(order))));
    }
}
