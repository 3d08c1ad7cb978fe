package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Exit;
import io.karve.core.job.Phase;
import io.karve.core.maintenance.Equipment;
import io.karve.core.maintenance.Power.Stage;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.jobspec.value.JobId;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Nodes that switch late or not at all, and operators that restart meanwhile. */
class PowerTroubleTest extends SleepyLab {
    @Test
    void aNodeThatDoesNotWakeIsMarkedAndItsJobGoesElsewhere() {
        pass(IDLE);
        JobId job = submit("");
        String dud = at(Stage.POWERING_UP).getFirst();

        lab.pass(WAKE_TIMEOUT + 2);
        assertThat(at(Stage.WAKE_FAILED)).containsExactly(dud);
        assertThat(lab.machine().nodes())
                .filteredOn(node -> node.outage() != null)
                .singleElement()
                .matches(node ->
                        node.outage().down() && node.outage().reason().contains("had not connected after 15:00"));
        boot();
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(lab.report(job).nodes()).doesNotContain(dud);

        lab.resume(dud);
        assertThat(at(Stage.POWERED_DOWN)).contains(dud);
    }

    @Test
    void aNodeThatComesLateReturnsByItself() {
        pass(IDLE);
        JobId job = submit("nodeList=n2");
        lab.feed(new Event.NodeTurned("n2", new Turn.SwitchFailed("no BMC")));
        assertThat(lab.state(job)).isEqualTo("PD ReqNodeNotAvail");
        lab.reboot("n2");
        lab.pass(3);
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void theChecksAfterAWakeKeepTheJobWaitingWithoutWakingAnother() {
        pass(IDLE);
        JobId job = submit("");
        String node = at(Stage.POWERING_UP).getFirst();
        lab.feed(new Event.NodeTurned(node, new Turn.Booted(new Equipment(8, 1, 2))));
        boot();
        lab.pass(60);
        assertThat(at(Stage.POWERING_UP)).containsExactly(node);
        assertThat(lab.state(job)).isEqualTo("PD NodesPoweringUp");

        lab.feed(new Event.NodeTurned(node, new Turn.Checked(null)));
        lab.pass(2);
        assertThat(lab.state(job)).isEqualTo("R");
    }

    @Test
    void aNodeThatMayBeGoingOffTakesNoJobEvenFromANewOperatorAndReturnsIfItStaysOn() {
        lab.pass(IDLE + SHUTDOWN - 1);
        lab.restart("n1", "n2", "n3", "n4", "n5");
        JobId job = lab.submit("");

        lab.pass(SHUTDOWN - 1);
        assertThat(lab.state(job)).startsWith("PD");
        lab.pass(2);
        assertThat(lab.state(job)).isEqualTo("R");
        assertThat(at(Stage.STAYED_ON)).hasSize(4);
        lab.pass(3590);
        assertThat(at(Stage.POWERING_DOWN)).isEmpty();
        lab.pass(20);
        assertThat(at(Stage.POWERING_DOWN)).hasSize(3);
    }

    @Test
    void aNodeThatGoesOffTooLateIsWokenForAJob() {
        lab.pass(IDLE + SHUTDOWN + 2);
        assertThat(at(Stage.STAYED_ON)).hasSize(4);
        lab.restart("n1", "n2", "n3", "n4");
        lab.pass(2);
        lab.connect("n5");
        lab.disconnect("n2");
        lab.pass(2);
        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n2");

        submit("nodeList=n2");
        assertThat(at(Stage.POWERING_UP)).containsExactly("n2");
    }

    @Test
    void aNodeStaysOnWhileItAloneKnowsHowAJobEnded() {
        JobId job = lab.submit("nodes=2 nodeList=n[2-3]");
        lab.end(job, "n2", End.Cause.EXITED, new Exit(0, 0));
        pass(IDLE + 2);
        lab.restart(
                at(Stage.POWERED_DOWN).contains("n2") ? new String[] {"n1", "n3"} : new String[] {"n1", "n2", "n3"});
        lab.end(job, "n3", End.Cause.STOPPED, null);
        assertThat(lab.records(job)).containsExactly(Phase.COMPLETED);

        pass(IDLE);
        assertThat(at(Stage.POWERED_DOWN)).hasSize(4);
    }

    @Test
    void aNodeIsClosedUntilItsWakingIsStored() {
        pass(IDLE);
        JobId job = submit("nodeList=n2");
        List<Effect> effects = lab.machine()
                .on(
                        List.of(
                                new Event.NodeSaid("n2", new FromNode.AllHoldings("new", List.of())),
                                new Event.NodeHealth("n2", null)),
                        lab.now().plusSeconds(5));

        assertThat(effects)
                .contains(new Effect.WriteNode("n2", Upkeep.NONE))
                .noneMatch(Effect.WriteJob.class::isInstance);
        assertThat(lab.state(job)).startsWith("PD");
    }

    @Test
    void aNewOperatorWakesWhatTheLastLeftAsleep() {
        pass(IDLE);
        lab.restart("n1");
        lab.pass(3600);
        submit("nodes=2");
        assertThat(at(Stage.POWERING_UP)).hasSize(2);
    }

    @Test
    void sleepingNodesAreNotMuchOfTheClusterBeingSilent() {
        JobId job = lab.submit("requeue=true nodeList=n2");
        pass(IDLE);
        lab.disconnect("n2");
        lab.pass(301);
        assertThat(lab.records(job)).containsExactly(Phase.NODE_FAIL);
    }
}
