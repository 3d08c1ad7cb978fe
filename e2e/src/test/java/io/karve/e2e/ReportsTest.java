package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ReportsTest extends LabTest {
    private static final String PARTITION = """
            kubectl apply -f - <<END
            ---
            {apiVersion: karve.io/v1, kind: Partition, metadata: {name: billed}, spec: {billing: {cpu: %d, gpu: 0.5}}}
            END
            """;

    private JsonNode json(String command) throws IOException {
        return new ObjectMapper().readTree(sh.out(command + " --json"));
    }

    private static BigDecimal sum(JsonNode rows, String key) {
        return rows.findValues(key).stream().map(JsonNode::decimalValue).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Waits for a second to begin, and gives it. */
    private String nextSecond() {
        long now = Instant.now().getEpochSecond();
        return Instant.ofEpochSecond(
                        Shell.await("the next second", () -> Instant.now().getEpochSecond(), second -> second > now))
                .toString();
    }

    @Test
    void totalsEqualTheSumOverSacctForJobsThatWereSuspendedRequeuedOrCrossABorder() throws IOException {
        sh.out(PARTITION.formatted(3600));
        sh.awaitOutput("sinfo -h -p billed -o %D", "4");
        try {
            String paused = sh.submit("-p billed -n2 --gres=gpu:1 --wrap 'sleep 999'");
            String requeued = sh.submit("-p billed -n3 --requeue --wrap 'sleep 999'");
            String array = sh.submit("-p billed -a 1-2 --wrap 'sleep 999'");
            sh.awaitOutput("squeue -h -r -p billed -t R | wc -l", "4");
            String from = nextSecond();
            sh.out(PARTITION.formatted(7200));
            sh.out("scontrol suspend " + paused);
            nextSecond();
            sh.out("scontrol requeue " + requeued);
            String middle = nextSecond();
            sh.out("scontrol resume " + paused + "; scancel " + array + "_1");
            sh.awaitOutput("squeue -h -j " + requeued + " -O restartcnt:1,statecompact:2", "1R");
            nextSecond();
            String until = nextSecond();
            assertThat(sh.out("sacct -DXnP -o alloctres -j " + requeued).lines().map(tres -> tres.split(",", 2)[0]))
                    .containsExactly("billing=10800", "billing=21600");

            BigDecimal whileRunning = agreedCost(from, until);
            sh.out("scancel -p billed");
            sh.awaitOutput("squeue -h -p billed", "");

            assertThat(agreedCost(from, until)).isPositive().isEqualTo(whileRunning);
            assertThat(agreedCost(from, middle).add(agreedCost(middle, until)))
                    .isCloseTo(whileRunning, within(new BigDecimal("0.00001")));
            agreedCost("now-1hour", nextSecond());
        } finally {
            sh.out("kubectl delete partition billed");
        }
    }

    private BigDecimal agreedCost(String from, String until) throws IOException {
        JsonNode jobs =
                json("sacct -aDXT -r billed -S " + from + " -E " + until).get("jobs");
        String terms = " partitions=billed start=" + from + " end=" + until;
        BigDecimal cost = sum(json("sreport cost" + terms), "cost");
        assertThat(cost).isCloseTo(sum(jobs, "cost"), within(new BigDecimal("0.00001")));
        assertThat(sum(json("sreport -t seconds user top" + terms), "used"))
                .isEqualByComparingTo(sum(jobs, "cpu_time"));
        return cost;
    }

    @Test
    @Tag("accept")
    void aNodeThatIsDownCountsAsDownAndTheAttemptThatItLostIsFree() throws IOException {
        String from = nextSecond();
        String lost = sh.submit("-w n4 -n2 --wrap 'sleep 999'");
        sh.awaitState(lost, "RUNNING");
        nextSecond();
        sh.out("scontrol update nodename=n4 state=down reason=test");
        try {
            assertThat(sh.awaitEnd(lost)).startsWith("NODE_FAIL");
            sh.awaitOutput(
                    "sreport -nP -t sec cluster utilization start=now-1 end=now format=allocated,down,idle,reported",
                    "0|8|24|32");
            assertThat(sh.out("sacct -XnP -o cost -j " + lost)).isEqualTo("0.00");
            assertThat(json("sreport cost start=" + from + " end=now").get("usage"))
                    .isEmpty();
        } finally {
            sh.out("scontrol update nodename=n4 state=resume");
            sh.awaitOutput("sinfo -h -n n4 -o %t", "idle");
        }
    }

    @Test
    @Tag("accept")
    void maintenanceCountsAsPlannedDownTime() {
        sh.out(
                "scontrol create reservation reservationname=repair starttime=now duration=10 nodes=n[1-2] flags=maint users="
                        + sh.user());
        try {
            sh.awaitOutput(
                    "sreport -nP -t sec cluster utilization start=now-1 end=now format=down,planneddown,idle",
                    "0|16|16");
        } finally {
            sh.out("scontrol delete reservationname=repair");
        }
    }

    @Test
    void reportsAreInTheSitesZoneWhateverTheReadersIs() {
        sh.configure("{timeZone: Asia/Kathmandu}");
        try {
            sh.awaitOutput(
                    "TZ=America/Lima sreport -n --csv cluster utilization start=2020-01-01 end=2020-02-01 format=start",
                    "2019-12-31T18:15:00Z");
        } finally {
            sh.configure("{timeZone: null}");
        }
    }

    @Test
    void sdiagCountsJobsBackfillAndCallsSinceItsReset() {
        sh.out("sdiag -r");
        String first = sh.submit("-t 10 --wrap 'sleep 999'");
        sh.awaitState(first, "RUNNING");
        String wide = sh.submit("-N4 --exclusive -t 10 --wrap true");
        sh.outputOf("-t 1 --wrap true");
        sh.out("scancel " + wide);
        sh.awaitOutput("sdiag | grep ^Jobs | tr -s ' '", """
                Jobs submitted: 3
                Jobs started: 2
                Jobs completed: 1
                Jobs canceled: 1
                Jobs failed: 0
                Jobs pending: 0
                Jobs running: 1""");
        assertThat(sh.out("sdiag --csv"))
                .contains(
                        ",backfill,total_backfilled_jobs,1,",
                        ",calls_by_kind,submit,3,",
                        ",calls_by_user," + sh.user() + ",");
        if (TestLab.AS_ROOT) {
            assertThat(sh.lab().shell(TestLab.USER).run("sdiag -r").err()).contains("only an admin");
        }
    }
}
