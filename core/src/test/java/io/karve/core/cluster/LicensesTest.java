package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.backfill.Estimate;
import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.core.site.Settings;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Licenses;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LicensesTest {
    private final Scenario lab = Scenario.lab(2);

    LicensesTest() {
        have("cfd:4,fem:1");
    }

    private void have(String licenses) {
        lab.configure(new Event.SettingsPut(Settings.DEFAULT.withLicenses(Licenses.parse(licenses))));
    }

    @Test
    void aJobWaitsForLicencesWhileOthersUseTheCores() {
        JobId first = lab.submit("licenses=cfd:3");
        JobId second = lab.submit("licenses=cfd:2,fem");
        assertThat(lab.state(second)).isEqualTo("PD Licenses");
        assertThat(lab.explain(second)).anyMatch(line -> line.contains("licences of cfd"));
        assertThat(lab.state(lab.submit("tasks=8"))).isEqualTo("R");

        lab.finish(first, 0);
        assertThat(lab.state(second)).isEqualTo("R");
    }

    @Test
    void whatCouldNeverBeHadIsRefusedWithTheNumbers() {
        assertThat(lab.refusal("licenses=cfd:5"))
                .contains("Invalid license specification: cfd:5 is more than the cluster has (most: 4)");
        assertThat(lab.refusal("licenses=cdf"))
                .contains("Invalid license specification: there is no licence cdf; the cluster has cfd:4,fem:1");
    }

    @Test
    void aLicenceIsHeldUntilTheLastNodeIsClearAlsoAcrossARestart() {
        JobId gang = lab.submit("nodes=2 licenses=fem");
        JobId next = lab.submit("licenses=fem");
        lab.end(gang, "n1", End.Cause.EXITED, Exit.SUCCESS);
        lab.restart("n1", "n2");
        assertThat(lab.state(next)).isEqualTo("PD Licenses");

        lab.end(gang, "n2", End.Cause.STOPPED, null);
        assertThat(lab.state(next)).isEqualTo("R");
    }

    @Test
    void aLoweredCountEndsNoJobAndHoldsForTheNext() {
        JobId first = lab.submit("licenses=cfd:2");
        JobId second = lab.submit("licenses=cfd:2");
        JobId third = lab.submit("licenses=cfd");
        have("cfd:2");
        lab.finish(first, 0);
        assertThat(List.of(lab.state(second), lab.state(third))).containsExactly("R", "PD Licenses");

        have("cfd:3");
        assertThat(lab.state(third)).isEqualTo("R");
    }

    @Test
    void aJobThatWantsAllIsPassedOnlyByThoseThatEndInTime() {
        JobId running = lab.submit("licenses=cfd timeLimit=60");
        JobId greedy = lab.submit("licenses=cfd:4 timeLimit=10");
        JobId longer = lab.submit("licenses=cfd timeLimit=90");
        JobId endless = lab.submit("licenses=cfd");
        JobId brief = lab.submit("licenses=cfd timeLimit=30");
        assertThat(Stream.of(longer, endless, brief).map(lab::state))
                .containsExactly("PD Priority", "PD Priority", "R");
        Map<JobId, Estimate> estimates = lab.estimates();
        assertThat(estimates.get(greedy).start()).isEqualTo(lab.now().plusSeconds(3630));
        assertThat(estimates.get(longer).start()).isEqualTo(lab.now().plusSeconds(3630 + 630));

        lab.finish(brief, 0);
        lab.finish(running, 0);
        assertThat(lab.state(greedy)).isEqualTo("R");
    }

    @Test
    void eachTaskOfAnArrayHoldsItsOwn() {
        lab.submit("array=0-5 licenses=cfd:2");
        assertThat(lab.on("n1").size() + lab.on("n2").size()).isEqualTo(2);
    }
}
