package io.karve.core.cluster;

import static io.karve.core.site.Sites.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Job;
import io.karve.core.job.Phase;
import io.karve.core.maintenance.Turn;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.site.Outage;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTroubleTest {
    private final Scenario lab = Scenario.lab(3);

    @Test
    void aJobOnASilentNodeIsWaitedForAndEndsAsItTrulyDid() {
        JobId job = lab.submit("");
        lab.disconnect("n1");
        lab.finish(job, 3);
        lab.pass(86_400);
        assertThat(lab.state(job)).isEqualTo("R NodeUnreachable");
        assertThat(lab.report(lab.submit("")).nodes()).containsExactly("n2");

        lab.connect("n1");
        assertThat(lab.report(job).status().exit()).isEqualTo(new Exit(3, 0));
    }

    @Test
    void aCancelledJobOnASilentNodeEndsAndIsKilledBeforeTheNodeWorksAgain() {
        JobId job = lab.submit("");
        lab.disconnect("n1");
        lab.command(job, Event.JobChange.CANCEL);
        lab.pass(29);
        assertThat(lab.state(job)).isEqualTo("CG NodeUnreachable");
        lab.pass(1);
        assertThat(lab.state(job)).isEqualTo("CA");

        JobId next = lab.submit("nodeList=n1");
        lab.connect("n1");
        assertThat(lab.orders(job)).endsWith("STOP n1");
        assertThat(lab.state(next)).isEqualTo("PD ReqNodeNotAvail");
        lab.stopped(job);
        assertThat(lab.state(next)).isEqualTo("R");
    }

    @Test
    void aJobOnASilentNodeTimesOutAfterItsLimitAndTheGrace() {
        JobId job = lab.submit("timeLimit=10");
        lab.disconnect("n1");

        lab.pass(629);
        assertThat(lab.state(job)).isEqualTo("R NodeUnreachable");
        lab.pass(1);
        assertThat(lab.state(job)).isEqualTo("TO TimeLimit");
    }

    @Test
    void aJobThatAskedForRequeueMovesAfterFiveMinutesOfSilence() {
        JobId job = lab.submit("requeue=true");
        lab.disconnect("n1");

        lab.pass(299);
        assertThat(lab.report(job).nodes()).containsExactly("n1");
        lab.pass(1);
        assertThat(lab.report(job).nodes()).containsExactly("n2");
        assertThat(lab.records(job)).containsExactly(Phase.NODE_FAIL);
    }

    @Test
    void nothingIsRequeuedWhileMuchOfTheClusterIsSilent() {
        JobId job = lab.submit("requeue=true");
        lab.disconnect("n1");
        lab.disconnect("n2");
        lab.pass(3600);
        lab.connect("n2");

        lab.pass(299);
        assertThat(lab.state(job)).isEqualTo("R NodeUnreachable");
        lab.pass(1);
        assertThat(lab.report(job).status().restarts()).isEqualTo(1);
    }

    @Test
    void aGangThatCannotGatherWaitsAgainWithNothingRun() {
        lab.pauseWritesOfNextJob();
        JobId job = lab.submit("nodes=2");
        lab.disconnect("n2");
        lab.landWrites();
        lab.pass(30);
        lab.end(job, "n1", End.Cause.STOPPED, null);

        assertThat(lab.orders(job)).containsExactly("HOLD n1", "STOP n1", "HOLD n1", "HOLD n3", "RUN n1");
        assertThat(lab.records(job)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"has rebooted", "was marked down (smoke)", "has been deleted", "was marked down (taint)"})
    void aLostNodeFailsItsGang(String what) {
        JobId job = lab.submit("nodes=2");
        switch (what) {
            case "has rebooted" -> lab.reboot("n2");
            case "was marked down (smoke)" -> lab.markDown("n2");
            case "has been deleted" -> lab.removeNode("n2");
            default -> lab.put(node("n2").outage(new Outage(true, "taint", "kubernetes", lab.now())));
        }
        assertThat(lab.orders(job)).contains("STOP n1");
        lab.end(job, "n1", End.Cause.STOPPED, new Exit(0, 15));

        assertThat(lab.state(job)).isEqualTo("NF NodeDown");
        assertThat(lab.report(job).status().why().message()).startsWith("Node n2 " + what + ".");
    }

    @Test
    void deletingAnIdleNodeAndRestartingDisturbsNoJob() {
        JobId running = lab.submit("nodeList=n1 exclusive=true");
        JobId waiting = lab.submit("nodeList=n1");
        lab.removeNode("n2");
        lab.restart("n1", "n3");

        assertThat(List.of(running, waiting)).extracting(lab::state).containsExactly("R", "PD Resources");
        assertThat(lab.orders(running)).containsExactly("RUN n1", "HOLD n1");
    }

    @Test
    void aDrainedNodeFinishesItsJobsAndTakesNoneUntilResumed() {
        JobId running = lab.submit("nodeList=n1");
        lab.drain("n1");
        JobId next = lab.submit("nodeList=n1");
        lab.restart("n1");
        assertThat(List.of(running, next)).extracting(lab::state).containsExactly("R", "PD ReqNodeNotAvail");

        assertThat(lab.resume("n1")).isEmpty();
        assertThat(lab.state(next)).isEqualTo("R");
    }

    @Test
    void noCommandLiftsADrainInTheSpec() {
        lab.put(node("n1").outage(new Outage(false, "from Git", "spec", lab.now())));

        assertThat(lab.resume("n1")).get().asString().contains("drained in its spec");
        assertThat(lab.drain("n9")).contains("there is no node n9");
    }

    @Test
    void aNodeTakesNoJobUntilItIsHealthy() {
        lab.feed(new Event.NodeHealth("n1", "/scratch is not mounted"));
        JobId job = lab.submit("nodeList=n1");
        assertThat(lab.state(job)).isEqualTo("PD ReqNodeNotAvail");
        assertThat(lab.machine().nodes().getFirst().outage().reason()).isEqualTo("/scratch is not mounted");

        lab.feed(new Event.NodeHealth("n1", null));
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void aLaterBootsRefusalIsNoProofThatTheScriptNeverRan() {
        JobId job = lab.submit("");
        var refused = new End(End.Cause.REFUSED, null, "rebooted", null, lab.now(), List.of());
        var holding = new Holding(new Attempt(job, 1), lab.shares(job).getFirst(), Holding.Stage.ENDED, refused);
        lab.feed(new Event.NodeSaid("n1", new FromNode.AllHoldings("later boot", List.of(holding))));

        assertThat(lab.state(job)).isEqualTo("NF NodeDown");
    }

    @Test
    void aNodeThatIsResumedWhileItsDownMarkIsBeingStoredLosesNoNewJob() {
        var one = Scenario.lab(1);
        var job = new Job(new JobId(1), Sites.ADA, Sites.request(""), one.now(), false);

        one.feed(
                new Event.ChangeNode(1, "n1", new Turn.Marked(new Outage(true, "smoke", "root", one.now()))),
                new Event.ChangeNode(2, "n1", new Turn.Resumed()),
                new Event.JobPut(job, null));

        assertThat(one.state(job.id())).isEqualTo("R");
        assertThat(one.report(job.id()).status().attempt()).isEqualTo(1);
    }

    @Test
    void aNodeStaysFreeIfTheJobThatItHasLostIsResumedJustThen() {
        var one = Scenario.lab(1);
        JobId job = one.submit("tasks=8");
        one.pauseWrites(job);
        one.feed(
                new Event.ChangeJob(1, job, Event.JobChange.SUSPEND, 0L, true, ""),
                new Event.ChangeJob(2, job, Event.JobChange.RESUME, 0L, true, ""));
        one.reboot("n1");
        one.landWrites();

        assertThat(one.state(job)).startsWith("NF");
        assertThat(one.state(one.submit("tasks=8"))).isEqualTo("R");
    }
}
