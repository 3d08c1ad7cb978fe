package io.karve.e2e.power;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** One story on a lab of its own, in which n1 is the login node, and n2 and n3 have stand-in BMCs. */
@Tag("accept")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RedfishTest {
    private static final String STATES = "sinfo -h -N -o %t | xargs";

    private static TestLab lab;
    private static Shell sh;
    private static StandInBmc n2;
    private static StandInBmc n3;

    @BeforeAll
    static void up() throws Exception {
        lab = TestLab.empty();
        lab.dev("up --nodes 3 --cores 2").orFail();
        sh = lab.shell();
        sh.out("""
                openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=bmc \\
                  -addext subjectAltName=IP:127.0.0.1 -keyout bmc.key -out ca.crt 2>&1
                openssl pkcs12 -export -in ca.crt -inkey bmc.key -passout pass:stand-in -out bmc.p12""");
        n2 = new StandInBmc(lab, "n2", sh.dir().resolve("bmc.p12"));
        n3 = new StandInBmc(lab, "n3", sh.dir().resolve("bmc.p12"));
        n3.roundabout = true;
        patch("knode n2", "{login: false, bmc: '" + n2.address() + "'}");
        patch("knode n3", "{login: false, bmc: '" + n3.address() + "/redfish/v1/Systems/Self.1'}");
    }

    @AfterAll
    static void down() {
        n2.close();
        n3.close();
        lab.close();
    }

    private static void patch(String resource, String spec) {
        sh.write("patch.yaml", "---\n{spec: " + spec + "}");
        sh.out("""
                kubectl patch RESOURCE --type merge --patch-file patch.yaml
                kubectl wait RESOURCE --for=jsonpath='{.status.observedGeneration}'=$(kubectl get RESOURCE -o jsonpath='{.metadata.generation}')
                """.replace("RESOURCE", resource));
    }

    private static void secret(String words) {
        sh.out("kubectl -n karve-system create secret generic karve-bmc --from-literal=username=karve " + words
                + " --dry-run=client -o yaml | kubectl apply -f -");
    }

    private static void awaitProblem(String words) {
        Shell.await(
                words,
                () -> sh.out("kubectl get knode n2 -o jsonpath='{.status.upkeep.power.reason}'"),
                problem -> problem.contains(words));
    }

    @Test
    @Order(1)
    void nothingIsSwitchedWithoutTheRightCertificatePasswordAndLinks() {
        patch("cluster karve", "{power: {redfish: {}, idleSeconds: 0, bootSeconds: 20, shutdownSeconds: 600}}");
        n2.target = n3.address() + n3.target;
        sh.out("scontrol power down n2");
        awaitProblem("needs the keys username and password");
        secret("--from-literal=password=guess");
        awaitProblem("certificate was not accepted");
        secret("--from-literal=password=guess --from-file=ca.crt");
        awaitProblem("answered 401");
        secret("--from-literal=password=$'sesame\\r\\n' --from-file=ca.crt");
        awaitProblem("which is not at");

        assertThat(sh.out(STATES)).isEqualTo("idle idle% idle");
        assertThat(n2.resets).isEmpty();
        assertThat(n3.resets).isEmpty();
        n2.target = n3.target;
        sh.awaitOutput(STATES, "idle idle~ idle");
    }

    @Test
    @Order(2)
    void anIdleNodeGoesOffAndASubmissionWakesItAndRuns() {
        patch("cluster karve", "{power: {idleSeconds: 3}}");
        sh.awaitOutput(STATES, "idle idle~ idle~");
        patch("cluster karve", "{power: {idleSeconds: 3600}}");
        assertThat(n3.resets).containsExactly("GracefulShutdown");
        assertThat(sh.out("scontrol show node n3")).contains("State=IDLE+POWERED_DOWN ");
        assertThat(sh.out("sinfo -h -t powered_down -o %N; sinfo -h -R")).isEqualTo("n[2-3]");
        assertThat(sh.out("scontrol show config")).containsPattern("SuspendTime += 3600 sec");
        assertThat(sh.outputOf("--wrap 'echo $SLURMD_NODENAME'")).isEqualTo("n1");

        lab.dev("kill operator").orFail();
        lab.dev("start operator").orFail();
        assertThat(sh.outputOf("-w n3 --wrap 'echo $SLURMD_NODENAME'")).isEqualTo("n3");
        assertThat(n3.resets).containsExactly("GracefulShutdown", "ForceOn");
        assertThat(n2.resets).containsExactly("GracefulShutdown");
        assertThat(sh.out("scontrol show nodehistory n3"))
                .containsSubsequence("State=PoweringDown", "State=PoweredDown", "State=PoweringUp", "State=Ready");
    }

    @Test
    @Order(3)
    void aShutdownThatHangsIsForcedWithNoCertificateCheckedIfThatIsAsked() {
        secret("--from-literal=password=sesame");
        patch("cluster karve", "{power: {shutdownSeconds: 20, redfish: {insecureSkipTlsVerify: true}}}");
        n3.hangsInShutdown = true;
        String job = sh.submit("-w n3 --wrap 'until [ -e go ]; do sleep 0.1; done'");
        sh.awaitState(job, "RUNNING");
        assertThat(sh.out("scontrol update NodeName=n3 State=POWER_DOWN; " + STATES))
                .isEqualTo("idle idle~ mix!");
        sh.out("touch go");

        assertThat(sh.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        sh.awaitOutput(STATES, "idle idle~ idle~");
        assertThat(n3.resets).endsWith("GracefulShutdown", "ForceOff");
    }

    @Test
    @Order(4)
    void aNodeThatFailsToWakeIsMarkedAndItsJobGoesElsewhere() {
        n2.broken = true;
        String job = sh.submit("-x n1 --wrap 'echo $SLURMD_NODENAME'");
        sh.awaitOutput("squeue -h -o %r -j " + job, "NodesPoweringUp");

        assertThat(sh.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(job).strip()).isEqualTo("n3");
        assertThat(sh.out("sinfo -h -R -o '%N %t %E'"))
                .isEqualTo("n2 down~ It did not wake: its BMC answered 500: The power supply has failed"
                        + ". It returns by itself once its BMC can be read");

        n2.broken = false;
        sh.out("scontrol power up n2");
        sh.awaitOutput(STATES, "idle idle idle");
    }

    @Test
    @Order(5)
    void aWrongPasswordIsTriedOnceAndItsNodesReturnWhenItIsMended() {
        sh.out("scontrol power down n2");
        sh.awaitOutput(STATES, "idle idle~ idle");
        n2.refusedLogins.clear();
        secret("--from-literal=password=typo");
        // The operator keeps a Secret for a few seconds, and n3 shows when it has the new one.
        n3.broken = true;
        sh.out("scontrol power down n3");
        Shell.await("a refusal", n3.refusedLogins::size, count -> count > 0);

        String job = sh.submit("-w n2 --wrap true");
        Shell.await(
                "n2 to be given up",
                () -> sh.out("sinfo -h -R -n n2 -o %E"),
                reason -> reason.contains("answered 401"));
        assertThat(n2.refusedLogins).hasSize(1);
        lab.dev("kill operator").orFail();
        lab.dev("start operator").orFail();
        secret("--from-literal=password=sesame");
        assertThat(sh.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
    }
}
