package io.karve.core.cluster;

import static io.karve.core.site.Policies.account;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.node.End;
import io.karve.core.site.Settings;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import org.junit.jupiter.api.Test;

class DeletedJobsTest {
    private final Scenario lab = Scenario.lab(2);
    private JobId deleted;
    private JobId next;

    /** The first of two jobs that cannot run together is deleted while no operator runs. Its node has yet to report. */
    private void deleteBehindTheOperator(String fields) {
        deleted = lab.submit("nodeList=n2 " + fields);
        next = lab.submit("nodeList=n1 " + fields);
        lab.deleteUnseen(deleted);
        lab.restart("n1");
    }

    private void needTheOneLicense() {
        lab.configure(new Event.SettingsPut(Settings.DEFAULT.withLicenses(Licenses.parse("matlab:1"))));
        deleteBehindTheOperator("licenses=matlab");
    }

    private void assertNextWaitsUntilItHasEnded(String state) {
        assertThat(lab.state(next)).startsWith("PD");
        lab.connect("n2");
        lab.pass(60);
        lab.put(Sites.partition("other", "n1"));
        assertThat(lab.state(next)).isEqualTo(state);

        lab.end(deleted, "n2", End.Cause.STOPPED, null);
        assertThat(lab.state(next)).isEqualTo("R");
    }

    @Test
    void itsLicenseIsNotGivenAgainUntilItHasEnded() {
        needTheOneLicense();
        assertNextWaitsUntilItHasEnded("PD Licenses");
    }

    @Test
    void itCountsAgainstLimitsUntilItHasEnded() {
        lab.configure(account("lab").limits("total.CORES=3").put());
        deleteBehindTheOperator("tasks=2 account=lab");
        assertNextWaitsUntilItHasEnded("PD AssocGrpCpuLimit");
    }

    @Test
    void markingItsNodeDownFreesWhatItHeld() {
        needTheOneLicense();
        lab.connect("n2");
        lab.disconnect("n2");
        assertThat(lab.state(next)).isEqualTo("PD Licenses");

        lab.markDown("n2");
        assertThat(lab.state(next)).isEqualTo("R");
    }

    @Test
    void aNodeThatNeverReportsHoldsTheQueueUpOnlyBriefly() {
        needTheOneLicense();
        lab.pass(Strays.ROLL_CALL.toSeconds());
        assertThat(lab.state(next)).isEqualTo("R");
    }
}
