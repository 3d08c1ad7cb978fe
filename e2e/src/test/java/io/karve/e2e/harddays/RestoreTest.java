package io.karve.e2e.harddays;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Restores a snapshot of the lab's etcd, under jobs that have moved on since. */
@Tag("accept")
class RestoreTest {
    private static final String PAUSE =
            "kubectl get kcluster karve -o jsonpath='{.status.conditions[?(@.type==\"Paused\")].message}'";
    private static final String RENEWALS =
            "kubectl -n karve-system get lease karve-leader -o jsonpath='{.metadata.annotations.karve\\.io/renewals}'";
    private static final String ETCDCTL = "etcdctl --endpoints=unix://etcd.sock:1 --command-timeout=30s ";
    private static final String MEMBER =
            " --data-dir=etcd --initial-advertise-peer-urls=unix://etcd.sock:2 --initial-cluster=default=unix://etcd.sock:2";

    /** What etcdutl's --bump-revision and --mark-compacted leave, which the lab's etcd 3.4 has not got. */
    private static final String BUMP = """
            rm -f etcd.sock:?
            etcd --listen-client-urls=unix://etcd.sock:1 --advertise-client-urls=unix://etcd.sock:1 \
              --listen-peer-urls=unix://etcd.sock:2 %2$s 2>/dev/null &
            trap "kill $!; wait" EXIT
            until %1$s put bump x >/dev/null; do sleep 0.1; done
            revision() { %1$s put bump x -w fields | awk '/"Revision"/ {print $3}'; }
            while (( $(revision) <= $(<revision) + 50 )); do :; done
            %1$s compact $(revision)
            """.formatted(ETCDCTL, MEMBER);

    private static TestLab lab;

    @BeforeAll
    static void up() {
        lab = TestLab.empty();
        lab.dev("up --nodes 1 --cores 4").orFail();
    }

    @AfterAll
    static void down() {
        lab.close();
    }

    private static void inEtcdsFolder(String script) {
        lab.shell().out("cd " + lab.labDir() + "/private\n" + script);
    }

    private static void restore(boolean bump, boolean operatorStays) {
        inEtcdsFolder(ETCDCTL + "get none -w fields | awk '/\"Revision\"/ {print $3}' >revision");
        for (String name : operatorStays ? List.of("apiserver", "etcd") : List.of("operator", "apiserver", "etcd")) {
            lab.dev("kill " + name).orFail();
        }
        inEtcdsFolder("rm -r etcd; etcdctl snapshot restore backup.db" + MEMBER + "\n" + (bump ? BUMP : ""));
        // It fails if it waits for an operator that is just stopping.
        var _ = lab.dev("start etcd");
        lab.shell().awaitOutput("ps -o stat= -p $(<" + lab.labDir() + "/private/operator.pid) | grep -cv Z", "0");
        lab.dev("start operator").orFail();
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, false", "false, true"})
    void nothingRunsAgainAndNothingStartsOrDiesUntilAnAdminResumes(boolean bump, boolean operatorStays) {
        Shell sh = lab.shell();
        sh.write(
                "job.sh",
                "#!/bin/sh\necho $1$SLURM_ARRAY_TASK_ID >>ran; echo $$ >$1.pid\nuntil [ -e $1.go ]; do sleep 0.2; done; exit ${2:-0}");
        sh.out("touch queued.go task.go hook.go next.go");
        String running = sh.submit("job.sh running 3");
        String after = "-d afterany:" + running;
        String queued = sh.submit(after + " job.sh queued");
        String array = sh.submit(after + " -a 1-3 job.sh task");
        String late = sh.submit(after + " job.sh late 5");
        sh.awaitFile("running.pid");
        inEtcdsFolder(ETCDCTL + "snapshot save backup.db");

        sh.out("touch running.go");
        String forgotten = sh.submit("job.sh forgotten");
        String hook = "hook-" + forgotten;
        String hookSpec = "{script: 'sh job.sh hook', workingDir: " + sh.dir() + "}";
        String last = sh.apply(hook, hookSpec);
        sh.awaitOutput("squeue -h -o %i | sort -n | xargs", late + " " + forgotten);
        sh.awaitOutput("wc -l <ran", "8");
        long renewals = Long.parseLong(sh.out(RENEWALS));
        Shell.await("accounting's mark", () -> Long.parseLong(sh.out(RENEWALS)), now -> now > renewals + 1);
        restore(bump, operatorStays);

        Shell.await("the pause", () -> sh.out(PAUSE), why -> why.contains(late + ", " + forgotten + "."));
        String next = sh.submit("job.sh next");
        assertThat(Long.parseLong(next)).isGreaterThan(Long.parseLong(last));
        sh.awaitOutput("squeue -h -o %r -j " + next, "SchedulingPaused");
        sh.awaitState(running, "FAILED");
        sh.awaitState(queued, "COMPLETED");
        sh.apply(hook, hookSpec);
        sh.out("kill -0 $(<late.pid) $(<forgotten.pid); touch late.go");
        Shell.await("an end", () -> sh.out(PAUSE), why -> why.contains("not ended: " + forgotten + "."));

        sh.out(sh.out(PAUSE).replaceAll(".*To resume, run ", ""));
        assertThat(sh.awaitEnd(next)).isEqualTo("COMPLETED|0:0");
        sh.awaitOutput("squeue -h", "");
        assertThat(sh.run("kill -0 $(<forgotten.pid)").succeeded()).isFalse();
        assertThat(sh.read("ran").lines())
                .containsExactlyInAnyOrder(
                        "running", "queued", "task1", "task2", "task3", "late", "forgotten", "hook", "next");
        sh.awaitOutput(
                "sacct -XnP -o state,exitcode -j " + String.join(",", running, array, late, forgotten) + " | xargs",
                "FAILED|3:0 COMPLETED|0:0 COMPLETED|0:0 COMPLETED|0:0 FAILED|5:0 CANCELLED|0:0");
        assertThat(sh.out("kubectl get kjob " + hook + " -o jsonpath='{.status.phase} {.status.message}'"))
                .startsWith("Completed It ran as job " + last);

        lab.dev("kill operator").orFail();
        lab.dev("start operator").orFail();
        assertThat(sh.outputOf("--wrap 'echo on'")).isEqualTo("on");
        assertThat(sh.out(PAUSE)).isEmpty();
    }
}
