package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Ran;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReservationsAndSwitchesTest extends LabTest {
    @AfterEach
    void leaveNoneBehind() {
        sh.out("kubectl delete kresv --all");
        sh.awaitOutput("sinfo -T", "No reservations in the system");
    }

    private static String refusal(Shell shell, String command) {
        Ran ran = shell.run(command);
        assertThat(ran.status()).as(command).isNotZero();
        return ran.err();
    }

    @Test
    void maintenanceLetsAShortJobInAndHoldsBackALongOne() {
        assertThat(
                        sh.out(
                                "scontrol create reservation ReservationName=Patch_1 StartTime=now+1hour Duration=60 Nodes=ALL Flags=MAINT"))
                .isEqualTo("Reservation created: Patch_1");
        String unlimited = sh.submit("--wrap true");
        String brief = sh.submit("-t 30 -w n1 --wrap '" + until("go") + "'");
        sh.awaitState(brief, "RUNNING");

        assertThat(sh.out("squeue -h -o %r -j " + unlimited)).isEqualTo("ReqNodeNotAvail, Reserved for maintenance");
        assertThat(sh.out("karve explain " + unlimited)).contains("give it a --time that ends before");
        assertThat(refusal(sh, "scontrol update JobId=" + brief + " TimeLimit=90"))
                .contains("would run into");
        assertThat(refusal(sh, "scontrol update ReservationName=Patch_1 StartTime=now"))
                .contains("Requested nodes are busy", brief);

        sh.out("kubectl karve scontrol update reservation Patch_1 StartTime=now Flags=IGNORE_JOBS");
        assertThat(sh.out("sinfo -h -o '%t %N'").lines()).containsExactlyInAnyOrder("maint n[2-4]", "mix$ n1");
        sh.awaitOutput(
                "kubectl get kresv/patch-1 -o jsonpath='{.status.state} {.status.conditions[?(@.type==\"JobsInTheWay\")].status}'",
                "Active True");

        sh.out("scontrol update ReservationName=Patch_1 StartTime=now-1minute EndTime=now+1second");
        assertThat(sh.awaitEnd(unlimited)).isEqualTo("COMPLETED|0:0");
        sh.out("kubectl wait kresv/patch-1 --for=condition=Ended --timeout=60s; scontrol delete reservation=Patch_1");
        assertThat(sh.out("kubectl get kresv -o name")).isEmpty();
    }

    @Test
    void aGroupRunsInItsReservationAndNobodyElseDoes() {
        needsRoot();
        Shell member = lab.shell(TestLab.USER);
        Shell other = lab.shell(TestLab.OTHER_USER);
        sh.write("course.yaml", """
                apiVersion: karve.io/v1
                kind: Reservation
                metadata: {name: course}
                spec: {nodeCount: 1, start: now+1hour, duration: 2h, repeat: Daily, groups: [physics]}
                """);
        sh.out("kubectl apply -f course.yaml; kubectl wait kresv/course --for=condition=Ready --timeout=60s");
        String job = member.submit("--reservation=course --wrap 'echo $SLURM_JOB_RESERVATION $SLURM_JOB_NODELIST'");

        assertThat(member.out("squeue -h -o '%r %v' -R course")).isEqualTo("Reservation course");
        assertThat(member.out("scontrol show res course"))
                .contains(
                        "Duration=02:00:00",
                        "Nodes=n1 NodeCnt=1 CoreCnt=8",
                        "Flags=DAILY\n",
                        "Groups=physics",
                        "State=INACTIVE");
        assertThat(refusal(other, "sbatch --reservation=course --wrap true")).contains("Access denied");
        assertThat(refusal(other, "scontrol update res=course Users+=" + TestLab.OTHER_USER))
                .contains("only an admin");
        assertThat(refusal(member, "sbatch --reservation=course -t 3:00:00 --wrap true"))
                .contains("does not fit");
        assertThat(refusal(other, "sbatch -N 4 --wrap true")).contains("between the repeats");
        assertThat(refusal(sh, "scontrol delete reservation=course")).contains("in use");
        assertThat(refusal(sh, "scontrol create res StartTime=now Duration=2- Nodes=n1 Users=root"))
                .contains("overlaps");

        sh.out("scontrol update res=course StartTime=now Users+=" + TestLab.OTHER_USER);
        assertThat(member.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        assertThat(member.output(job)).isEqualTo("course n1");
        assertThat(other.out("srun --reservation=course printenv SLURMD_NODENAME"))
                .isEqualTo("n1");
        sh.awaitOutput("sinfo -h -t resv -o '%t %N'", "resv n1");
    }

    @Test
    void aJobGetsNodesUnderOneSwitchAndIsToldWhich() {
        sh.out(
                "kubectl label knode n1 n3 rack=a; kubectl label knode n2 n4 rack=b; kubectl label knode --all hall=top");
        try {
            sh.configure("{topology: {labels: [hall, rack]}}");
            sh.awaitOutput("scontrol show topology", """
                    SwitchName=a Level=0 LinkSpeed=1 Nodes=n[1,3]
                    SwitchName=b Level=0 LinkSpeed=1 Nodes=n[2,4]
                    SwitchName=top Level=1 LinkSpeed=1 Nodes=n[1-4] Switches=a,b""");

            assertThat(sh.out("srun -N 2 sh -c 'echo $SLURM_TOPOLOGY_ADDR $SLURM_TOPOLOGY_ADDR_PATTERN'")
                            .lines())
                    .containsExactlyInAnyOrder("top.a.n1 switch.switch.node", "top.a.n3 switch.switch.node");
            String wide = sh.submit("-N 3 --switches=1@60 --wrap true");
            assertThat(sh.out("karve explain " + wide)).contains("only nodes under one leaf switch");
            sh.out("scontrol update JobId=" + wide + " Switches=1@0:01");
            assertThat(sh.awaitEnd(wide)).isEqualTo("COMPLETED|0:0");
        } finally {
            sh.configure("{topology: null}");
            sh.out("kubectl label knode --all rack- hall-");
        }
    }
}
