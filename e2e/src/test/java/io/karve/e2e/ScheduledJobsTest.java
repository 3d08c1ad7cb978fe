package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import io.karve.lab.Ran;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ScheduledJobsTest extends LabTest {
    private static final Path SAMPLE = Layout.checkout().resolve("samples/nightly.yaml");

    @AfterEach
    void leaveTheSiteAsFound() {
        sh.out("kubectl delete kcron --all -A; kubectl delete kjob -A -l karve.io/cronjob");
    }

    private Shell user() {
        return TestLab.AS_ROOT ? lab.shell(TestLab.USER) : sh;
    }

    @Test
    void theSampleIsReadyAndShowsItsNextTick() {
        sh.out("sed 's#nightly.out#" + sh.dir() + "/out#' " + SAMPLE
                + " | kubectl apply -f -; kubectl wait --for=condition=Ready kcron/nightly");
        assertThat(sh.out("kubectl get kcron nightly --no-headers")).containsPattern("Europe/Oslo .*T0[01]:[03]0:00Z");
    }

    @Test
    void aTableIsEditedAsItsUserAndABadEditIsKept() {
        Shell user = user();
        user.out("printf '\\xef\\xbb\\xbf# mine\\r\\n@yearly true\\r\\n' | scrontab");
        user.out("EDITOR='id -un >editor; sed -i s/true/false/' scrontab -e");
        assertThat(user.read("editor")).isEqualTo(user.user() + "\n");

        Ran bad = user.run("TMPDIR=. EDITOR='echo 0 25 \\* \\* \\* late >>' scrontab -e");
        assertThat(bad.err()).contains("scrontab line 3: the hour 25", "your edit is kept in");
        assertThat(user.out("cat scrontab-*")).endsWith("0 25 * * * late");
        assertThat(user.out("scrontab -l")).isEqualTo("# mine\n@yearly false");
        assertThat(user.out("scrontab -r; ! scrontab -l 2>&1")).isEqualTo("no crontab");
    }

    @Test
    @Tag("accept")
    void eachMinuteHasOneRunThroughAnOperatorThatIsKilledOverATick() {
        Shell user = user();
        user.out("echo '* * * * * id -un >>" + user.dir() + "/ran' | scrontab -");
        sh.out("sed 's#30 2 .*#\"* * * * *\"#; s#nightly.out#" + sh.dir() + "/out#' " + SAMPLE
                + " | kubectl apply -f -");
        Instant first = tick("nextScheduleTime");
        lab.dev("kill operator").orFail();
        sh.out("until (($(date +%s) > " + first.getEpochSecond() + ")); do sleep 1; done");
        lab.dev("start operator").orFail();
        sh.awaitOutput("kubectl get kjob -l karve.io/cronjob=nightly --no-headers | grep -cm1 Completed", "1");
        user.awaitFile("ran");
        sh.out(
                "kubectl patch kcron nightly --type merge -p '{\"spec\":{\"suspend\":true}}'; kubectl wait --for=condition=Suspended kcron/nightly");

        String runs = sh.out("kubectl get kjob -l karve.io/cronjob=nightly -o name | wc -l");
        sh.awaitOutput("wc -l <out", runs);
        assertThat(Long.parseLong(runs))
                .isBetween(
                        1L,
                        1 + Duration.between(first, tick("lastScheduleTime")).toMinutes());
        assertThat(user.read("ran").lines()).containsOnly(user.user());
    }

    private Instant tick(String field) {
        String path = "jsonpath='{.status." + field + "}' kcron/nightly";
        return Instant.parse(sh.out("kubectl wait --for=" + path + " >&2; kubectl get -o " + path));
    }
}
