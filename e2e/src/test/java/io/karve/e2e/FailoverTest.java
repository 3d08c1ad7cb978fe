package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two replicas on PostgreSQL. The bounds on time hold on a busy machine; the times themselves are printed. */
@Tag("accept")
class FailoverTest extends TwoReplicas {
    private static final Duration LEASE = Duration.ofSeconds(10);

    /** The times from a signal until another replica has the Lease, and until it starts its first job. */
    private record Handover(Duration elected, Duration resumed) {}

    private String pidOf(String replica) {
        return sh.out("cat " + lab.labDir().resolve("private").resolve(replica + ".pid"));
    }

    /** Submits by the socket and by the kubeconfig at once.  */
    private Handover signalTheLeaderUnderSubmissions(String signal) {
        String leader = sh.out(LEADER);
        sh.write("job", "#!/bin/sh\necho $SLURM_JOB_ID $1 $(date +%s%3N) >>runs");
        sh.out("""
                touch runs ids
                stream() {
                  for ((n = 1; ; n++)); do
                    echo "$($2 --parsable -D $PWD -o /dev/null job $1$n) $1$n $(date +%s%3N)" >>ids
                    [ ! -e stop ] || break
                  done
                  touch done-$1
                }
                stream socket sbatch >/dev/null 2>>errors &
                stream kube kubectl-sbatch >/dev/null 2>>errors &
                """);
        try {
            sh.awaitOutput("grep -q socket2 runs && grep -q kube2 runs && echo flowing", "flowing");
            long signalled = Long.parseLong(sh.out("date +%s%3N; kill -" + signal + " " + pidOf(leader)));
            Shell.await("another leader", () -> sh.out(LEADER), name -> !name.isEmpty() && !name.equals(leader));
            long elected = Long.parseLong(
                    sh.out("date +%s%3N -d " + "$(" + LEADER.replace("holderIdentity", "acquireTime") + ")"));
            // Both its answer and its start must be later, since an order of the old leader may still be under way.
            String later = "awk '$3 > " + elected + " && /%s/ && seen[$1]++ {print $3}' ids runs | sort -n | sed -n 1p";
            Shell.await("a job by the kubeconfig", () -> sh.out(later.formatted("kube")), time -> !time.isEmpty());
            String first = Shell.await("a job", () -> sh.out(later.formatted(".")), time -> !time.isEmpty());
            var resumed = Duration.ofMillis(Long.parseLong(first) - signalled);
            System.out.println(
                    "Scheduling resumed " + resumed.toMillis() + " ms after SIG" + signal + " to the leader");
            return new Handover(Duration.ofMillis(elected - signalled), resumed);
        } finally {
            sh.write("stop", "");
            sh.awaitFile("done-socket");
            sh.awaitFile("done-kube");
        }
    }

    private void assertEachSubmissionRanOnceUnderItsOwnId() {
        sh.awaitOutput("squeue -h 2>&1", "");
        assertThat(sh.read("errors")).isEmpty();
        List<String> ids = sh.out("cut -d' ' -f1 ids").lines().toList();
        assertThat(ids).doesNotHaveDuplicates();
        assertThat(sh.out("cut -d' ' -f1,2 runs").lines())
                .containsExactlyInAnyOrderElementsOf(
                        sh.out("cut -d' ' -f1,2 ids").lines().toList());
        assertThat(sh.out("sacct -DXnP -o jobid,state -j " + String.join(",", ids))
                        .lines())
                .containsExactlyInAnyOrderElementsOf(
                        ids.stream().map(id -> id + "|COMPLETED").toList());
    }

    @Test
    void aKilledLeaderLosesNoJobDoublesNoneAndReusesNoId() {
        String running = sh.submit("--wrap '" + LabTest.until("end") + "; exit 7'");
        sh.awaitState(running, "RUNNING");

        assertThat(signalTheLeaderUnderSubmissions("KILL").resumed()).isLessThan(LEASE.multipliedBy(3));

        sh.write("end", "");
        assertThat(sh.awaitEnd(running)).isEqualTo("FAILED|7:0");
        assertEachSubmissionRanOnceUnderItsOwnId();
    }

    @Test
    void aLeaderThatStopsCleanlyHandsOverWithoutWaitingForItsLease() {
        Handover handover = signalTheLeaderUnderSubmissions("TERM");

        assertThat(handover.elected()).isLessThan(LEASE.minusSeconds(3));
        assertThat(handover.resumed()).isLessThan(LEASE.multipliedBy(2));
        assertEachSubmissionRanOnceUnderItsOwnId();
    }

    @Test
    void aPausedLeaderThatWakesAfterLosingItsLeaseStartsNothingAndWritesNothing() {
        String paused = sh.out(LEADER);
        String pid = pidOf(paused);
        String blocker = sh.submit("--exclusive --wrap 'echo $$ >pid; " + LabTest.until("end") + "'");
        sh.awaitFile("pid");
        String next = sh.submit("--wrap 'echo ran >>runs'");
        String versions = "kubectl -n karve-jobs get kjobs -o jsonpath='{.items[*].metadata.resourceVersion}'";

        sh.out("kill -STOP " + pid);
        String before;
        try {
            // The paused leader is sent the end, which would let it start the next job. Its successor finds the
            // partition down.
            sh.write("end", "");
            sh.awaitOutput("ls -d /proc/$(<pid)", "");
            sh.out("kubectl patch partition main --type merge -p '{\"spec\":{\"state\":\"Down\"}}'");
            sh.awaitOutput("timeout 10 sacct -XnP -o state -j " + blocker, "COMPLETED");
            sh.awaitOutput("squeue -h -o %i", next);
            before = sh.out(versions);
        } finally {
            sh.out("kill -CONT " + pid);
        }
        sh.awaitOutput("cat /proc/" + pid + "/cmdline", "");

        assertThat(sh.out("cat " + lab.labDir().resolve("log").resolve(paused + ".log")))
                .contains("stopping: ");
        assertThat(sh.out(versions)).isEqualTo(before);
        assertThat(sh.dir().resolve("runs")).doesNotExist();
        sh.out("kubectl patch partition main --type merge -p '{\"spec\":{\"state\":\"Up\"}}'");
        assertThat(sh.awaitEnd(next)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.read("runs")).isEqualTo("ran\n");
    }

    @Test
    void forgedIdentityHeadersAreRefusedThroughAStandbyToo() {
        TrustTest.assertOnlyTheApiServerNamesCallers(sh);
    }
}
