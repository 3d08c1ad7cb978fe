package io.karve.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Has a lab of its own, since it drains nodes and changes their boots. */
@Tag("accept")
class SiteUpkeepTest {
    @AutoClose
    private static TestLab lab;

    private Shell sh;

    @BeforeAll
    static void up() {
        lab = TestLab.empty();
        lab.dev("up --nodes 2 --cores 2").orFail();
    }

    @BeforeEach
    void reset() {
        sh = lab.shell();
        sh.configure("{submitRules: null, scripts: null, completionHook: null}");
        sh.out("scontrol update NodeName=n[1-2] State=RESUME");
    }

    @Test
    void rulesHoldForEveryWayIn() {
        sh.out(
                "printf 'apiVersion: karve.io/v1\\nkind: Partition\\nmetadata: {name: serial}\\nspec: {}\\n' | kubectl apply -f -");
        sh.configure("""
                {submitRules: [
                  {name: small, when: "job.cpus < 2 && size(user.groups) > 0", defaults: {partition: serial}},
                  {name: terminals, when: "job.interactive", defaults: {timeLimit: "2-0"}},
                  {name: cap, when: "(job.interactive || isUpdate) && job.timeLimit > duration('48h')", refuse: At most two days}]}""");

        assertThat(sh.outputOf("--wrap 'echo $SLURM_JOB_PARTITION'")).isEqualTo("serial");
        assertThat(sh.outputOf("-n2 --wrap 'echo $SLURM_JOB_PARTITION'")).isEqualTo("main");
        assertThat(sh.out("sbatch --test-only --wrap true 2>&1")).endsWith("partition serial");
        assertThat(sh.out("srun sh -c 'squeue -h -o %l -j $SLURM_JOB_ID'")).isEqualTo("2-00:00:00");
        assertThat(sh.out("! salloc -t 3-0 true 2>&1")).contains("At most two days (site rule cap)");
        String applied = sh.apply("routed", "{script: 'true', hold: true}");
        assertThat(sh.out("kubectl get kjob routed -o jsonpath='{.spec.partition}/{.status.partition}'"))
                .isEqualTo("/serial");
        assertThat(sh.out("! scontrol update JobId=" + applied + " TimeLimit=3-0 2>&1"))
                .contains("At most two days");
        sh.out("kubectl delete kjob/routed kpart/serial");
    }

    @Test
    void aGangWaitsForEveryPrologAndAFailedScriptDrainsItsNode() {
        sh.configure("""
                {scripts: {
                  nodeProlog: "cd HERE; echo $SLURM_JOB_USER >$SLURMD_NODENAME.began; [ $SLURMD_NODENAME = n1 ] || [ -e mended ] || { until [ -e looked ]; do sleep 0.1; done; echo no scratch; exit 1; }",
                  nodeEpilog: "cd HERE; [ $SLURM_JOB_NAME = dirty ] || exit 0; until [ -e swept ]; do sleep 0.1; done; exit 1"}}""");
        String gang = sh.submit("-N2 --wrap 'cat n1.began n2.began; echo ${SLURM_RESTART_COUNT:-0}'");
        sh.awaitFile("n2.began");
        sh.awaitOutput("squeue -h -o %r -j " + gang, "Prolog");
        sh.out("touch looked");
        sh.awaitOutput("sinfo -h -R -o %N", "n2");
        assertThat(sh.out("sinfo -h -R -o %E")).contains("node prolog", "no scratch");
        sh.awaitState(gang, "PENDING");
        assertThat(sh.dir().resolve("slurm-" + gang + ".out")).doesNotExist();
        sh.out("touch mended; scontrol update NodeName=n2 State=RESUME");
        assertThat(sh.awaitEnd(gang)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.output(gang).lines()).containsExactly(sh.user(), sh.user(), "0");

        String dirty = sh.submit("-J dirty -w n1 -n2 --wrap true");
        String next = sh.submit("-w n1 --wrap true");
        sh.awaitState(dirty, "COMPLETING");
        sh.awaitState(next, "PENDING");
        sh.out("touch swept");
        assertThat(sh.awaitEnd(dirty)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.out("sinfo -h -R -o '%N %E'"))
                .isEqualTo("n1 the node epilog of job " + dirty + " failed with status 1");
        assertThat(sh.out("squeue -h -o %T -j " + next + "; scancel " + next)).isEqualTo("PENDING");
    }

    @Test
    void logsShowNothingOfAnEarlierJobsFileOfTheSameName() {
        sh.configure("{scripts: {nodeProlog: 'cd HERE; touch began; until [ -e looked ]; do sleep 0.1; done'}}");
        sh.write("out", "what an earlier job said\n");
        String id = sh.submit("-o out --wrap 'echo new'");
        sh.awaitFile("began");
        assertThat(sh.out("karve logs " + id)).isEmpty();
        assertThat(sh.out("karve logs -f " + id + " & touch looked; wait")).isEqualTo("new");
    }

    @Test
    void srunWaitsOutASlowPrologAndOneThatFailsOnItsFirstNode() {
        sh.configure("""
                {scripts: {
                  nodeProlog: "cd HERE; mkdir failed && exit 1; sleep 7",
                  nodeEpilog: sleep 2,
                  jobProlog: "[ $SLURM_JOB_NAME != broke ] || { echo no funds; exit 1; }"}}""");
        assertThat(sh.out("srun -Q echo ran")).isEqualTo("ran");
        assertThat(sh.out("sinfo -h -R -o %E")).contains("node prolog");
        assertThat(sh.out("! srun -J broke true 2>&1")).contains("no funds");
    }

    @Test
    void aRebootWaitsForTheJobsAndTheNodeReturnsOnceItsCheckPasses() {
        assertThat(sh.out("! scontrol reboot n2 2>&1")).contains("no reboot command");
        String bootFile = lab.labDir() + "/nodes/$SLURMD_NODENAME/host/proc/sys/kernel/random/boot_id";
        sh.configure("{scripts: {reboot: 'echo second-boot >" + bootFile
                + "; touch HERE/issued', bootCheck: 'until [ -e HERE/fit ]; do sleep 0.1; done'}}");
        String job = sh.submit("-w n2 --wrap 'touch began; until [ -e go ]; do sleep 0.1; done'");
        sh.awaitFile("began");
        String state = "sinfo -h -N -n n2 -o %t";
        assertThat(sh.out("scontrol reboot n2; " + state + "; scontrol cancel_reboot n2; " + state)
                        .lines())
                .containsExactly("mix@", "mix");
        assertThat(sh.out("scontrol reboot ASAP nextstate=RESUME reason='new kernel' n2; " + state))
                .isEqualTo("drng@");
        sh.out("touch go");
        assertThat(sh.awaitEnd(job)).isEqualTo("COMPLETED|0:0");
        sh.awaitFile("issued");
        assertThat(sh.out(state)).isEqualTo("boot^");

        lab.dev("kill agent-n2").orFail();
        lab.dev("start agent-n2").orFail();
        sh.awaitOutput("sinfo -h -R -o %E", "Node rebooted");
        sh.out("touch fit");
        sh.awaitOutput(state, "idle");
        assertThat(sh.out("scontrol update NodeName=n2 State=DOWN Reason=smoke; sinfo -h -R -o '%E %u %N %t'"))
                .isEqualTo("smoke " + sh.user() + " n2 down");
        assertThat(sh.out("scontrol show nodehistory n2"))
                .containsSubsequence(
                        "State=Drain+RebootIssued By=" + sh.user() + " Reason=new kernel",
                        "State=Ready By=karve",
                        "State=Down By=" + sh.user() + " Reason=smoke");
    }

    @Test
    void theHookHearsOfEachTaskAndOfTheirArray() throws IOException {
        var heard = new ConcurrentHashMap<String, String>();
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            heard.put(
                    exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                    exchange.getRequestHeaders().getFirst("Authorization")
                            + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
        try {
            sh.out("kubectl -n karve-system create secret generic karve-hook --from-literal=token=sesame");
            sh.configure("{completionHook: {url: 'http://127.0.0.1:"
                    + server.getAddress().getPort() + "/', token: true}}");
            String array = sh.submit("--array=1-2 -J hooked --wrap true");
            List<String> posts = Shell.await(
                    "three posts",
                    () -> heard.values().stream()
                            .filter(post -> post.contains("hooked"))
                            .toList(),
                    all -> all.size() == 3);
            assertThat(posts)
                    .allMatch(post -> post.startsWith("Bearer sesame{") && post.contains("\"phase\":\"Completed\""));
            assertThat(posts)
                    .filteredOn(post -> post.contains("\"arrayJobId\":" + array + ",\"arrayTaskId\":"))
                    .hasSize(2);
        } finally {
            server.stop(0);
        }
    }
}
