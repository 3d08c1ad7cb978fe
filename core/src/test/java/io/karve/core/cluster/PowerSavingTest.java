package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.maintenance.Power.Stage;
import io.karve.core.maintenance.Reboot;
import io.karve.core.maintenance.Turn;
import io.karve.core.node.AfterReboot;
import io.karve.jobspec.value.JobId;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which nodes go off and when, by the policy and by an admin's word. */
class PowerSavingTest extends SleepyLab {
    @Test
    void idleNodesGoOffAndBusyKeptDrainedAndLoginNodesDoNot() {
        policy(100, Set.of("n3"));
        lab.submit("nodeList=n2");
        lab.drain("n4");

        lab.pass(IDLE - 1);
        assertThat(at(Stage.POWERING_DOWN)).isEmpty();
        pass(2);
        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n5");
        assertThat(lab.machine().nodes()).allMatch(NodeReport::responding);
        lab.pass(SHUTDOWN);
        assertThat(lab.machine().nextWakeUp()).isEmpty();
    }

    @Test
    void aJobRestartsTheIdleTime() {
        lab.pass(IDLE - 10);
        lab.finish(lab.submit("nodeList=n2"), 0);
        pass(20);
        assertThat(at(Stage.POWERED_DOWN)).containsExactly("n3", "n4", "n5");
    }

    @Test
    void nodesGoOffNoFasterThanTheRateThroughARestartToo() {
        policy(1, Set.of());
        lab.pass(IDLE + 1);
        assertThat(at(Stage.POWERING_DOWN)).hasSize(1);

        lab.restart("n1", "n2", "n3", "n4");
        assertThat(ask("n2", new Turn.PowerDownAsked(false, "", "root"))).isEmpty();
        lab.pass(50);
        assertThat(at(Stage.REQUESTED)).containsExactly("n2");
        lab.pass(8);
        assertThat(at(Stage.POWERING_DOWN)).contains("n2");
    }

    @Test
    void sleepersAreWokenAgainOnceThePolicyIsBack() {
        pass(IDLE);
        lab.feed(new Event.NodeTurned("n3", new Turn.PowerUpAsked("root")));
        lab.pass(WAKE_TIMEOUT + 4);
        lab.configure(new Event.PowerPut(null));
        lab.pass(2);
        lab.restart("n1");
        policy(100, Set.of());
        lab.pass(2);
        assertThat(at(Stage.WAKE_FAILED)).containsExactly("n3");

        submit("nodeList=n2");
        assertThat(at(Stage.POWERING_UP)).containsExactly("n2");
    }

    @Test
    void theLastNodeThatAnswersStaysOn() {
        lab.disconnect("n1");
        pass(IDLE);
        assertThat(at(Stage.POWERED_DOWN)).hasSize(3);
    }

    @Test
    void anAdminsPowerDownWaitsForTheJobsAndPowerUpAndRebootWake() {
        assertThat(ask("n1", new Turn.PowerDownAsked(false, "", "root")))
                .contains("node n1 must stay on: it is a login node");
        JobId job = lab.submit("nodeList=n2");
        ask("n2", new Turn.PowerDownAsked(true, "", "root"));
        JobId barred = submit("nodeList=n2");
        assertThat(lab.state(barred)).isEqualTo("PD ReqNodeNotAvail");
        lab.command(barred, Event.JobChange.CANCEL);
        pass(IDLE);
        assertThat(at(Stage.REQUESTED_ASAP)).containsExactly("n2");
        lab.finish(job, 0);
        pass(2);
        assertThat(at(Stage.POWERED_DOWN)).hasSize(4);

        ask("n2", new Turn.PowerUpAsked("root"));
        ask("n3", new Turn.RebootAsked(new Reboot(true, AfterReboot.UNCHANGED, "", "root", lab.now(), null)));
        assertThat(at(Stage.POWERING_UP)).containsExactly("n2", "n3");
    }

    @Test
    void withoutAPolicyCommandsAreRefusedAndSleepersAreMarkedUntilTheyAreSwitchedOn() {
        pass(IDLE);
        lab.feed(new Event.PowerPut(null));
        assertThat(ask("n2", new Turn.PowerUpAsked("root")).orElseThrow()).contains("set power in the Cluster");
        assertThat(at(Stage.WAKE_FAILED)).hasSize(4);

        lab.reboot("n2");
        assertThat(lab.state(submit(""))).isEqualTo("R");
    }
}
