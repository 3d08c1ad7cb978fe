package io.karve.e2e.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Ran;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What breaks a command's connection, and what must not. */
@Tag("accept")
class StreamFaultsTest {
    @AutoClose
    private static TestLab lab;

    private final Shell sh = lab.shell();
    private String job;

    @BeforeAll
    static void up() {
        lab = TestLab.empty();
        lab.dev("up --nodes 2 --cores 2 --replicas 2").orFail();
    }

    @BeforeEach
    void startAJob() {
        lab.dev("up").orFail();
        job = sh.submit("-w n2 --wrap 'sleep 999'");
        sh.awaitState(job, "RUNNING");
    }

    @AfterEach
    void cancelIt() {
        sh.run("touch stop; scancel " + job);
    }

    private String pidOf(String program) {
        return sh.out("cat " + lab.labDir().resolve("private").resolve(program + ".pid"));
    }

    private String leader() {
        return sh.out("kubectl -n karve-system get lease karve-leader -o jsonpath='{.spec.holderIdentity}'");
    }

    /** A step that echoes what {@link #echoes} sends it, until the file stop appears. */
    private void startCat() {
        sh.out("""
                exec >/dev/null 2>&1
                touch in; { until [ -e stop ]; do sleep 0.1; done; } & stopper=$!
                { tail -f --pid=$stopper -n +1 in | sh -c 'echo $$ >pid; exec kubectl-karve srun --jobid=%s cat' >out; echo $? >code; } 2>err &
                """.formatted(job));
        echoes("first");
    }

    private void echoes(String line) {
        sh.out("echo " + line + " >>in");
        sh.awaitOutput("tail -n 1 out", line);
    }

    private void assertCatEndsWell() {
        sh.write("stop", "");
        sh.awaitOutput("cat code", "0");
        assertThat(sh.read("out")).isEqualTo(sh.read("in"));
        assertThat(sh.read("err")).isEmpty();
    }

    @Test
    void stepResumesAfterEachProgramOnItsWayIsKilled() {
        startCat();

        // The API server dials the first replica, which is a standby once the second has taken over.
        for (String program : List.of("leader", "apiserver", "agent-n2", "leader")) {
            String name = program.equals("leader") ? leader() : program;
            lab.dev("kill " + name).orFail();
            sh.out("echo while-" + name + "-is-down >>in");
            if (program.equals("leader")) {
                Shell.await("another leader", this::leader, next -> !next.isEmpty() && !next.equals(name));
            }
            lab.dev("start " + name).orFail();
            echoes("after-" + name);
        }

        assertCatEndsWell();
    }

    @Test
    void idleStreamStaysOnItsFirstConnection() throws InterruptedException {
        startCat();
        String connection = "ss -Htnp state established | grep \"pid=$(cat pid),\" | awk '{print $3}'";
        // The request for the ticket keeps its connection for a few seconds.
        sh.awaitOutput(connection + " | wc -l", "1");
        String before = sh.out(connection);

        Thread.sleep(Duration.ofSeconds(130));

        assertThat(sh.out(connection)).isNotEmpty().isEqualTo(before);
        echoes("still");
        assertCatEndsWell();
    }

    @Test
    void commandOnAFrozenAgentGivesUpAndOneThatWaitsCarriesOn() {
        sh.out("{ sbatch -W -w n2 --wrap 'touch began; until [ -e go ]; do sleep 0.1; done'; echo $? >code; }"
                + " >/dev/null 2>&1 &");
        sh.awaitFile("began");
        String agent = pidOf("agent-n1");
        sh.out("kill -STOP " + agent);
        try {
            Ran squeue = sh.run("squeue");

            assertThat(squeue.status()).isEqualTo(1);
            assertThat(squeue.err()).contains("Unable to contact slurm controller", "has been silent for 30 s");
        } finally {
            sh.out("kill -CONT " + agent + "; touch go");
        }
        sh.awaitOutput("cat code", "0");
    }

    @Test
    void forwardedConnectionOutlivesRestartsAndEndsWithItsCommand() {
        int port = PortForwardTest.serve(sh, job, "SYSTEM:'cat; touch " + sh.dir() + "/hung-up'");
        int local = PortForwardTest.forward(sh, "kubectl-karve ", job + " :" + port);
        sh.out("touch in; tail -f --pid=$(cat forward.pid) -n +1 in 2>&1 | socat - TCP:127.0.0.1:" + local
                + " >out 2>&1 &");
        echoes("first");

        for (String name : List.of("apiserver", "agent-n2")) {
            lab.dev("kill " + name).orFail();
            lab.dev("start " + name).orFail();
            echoes("after-" + name);
        }

        assertThat(sh.dir().resolve("hung-up")).doesNotExist();
        sh.out("kill $(cat forward.pid)");
        sh.awaitFile("hung-up");
    }
}
