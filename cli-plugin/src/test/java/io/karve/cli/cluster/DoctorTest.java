package io.karve.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.protocol.gateway.GatewayCall;
import java.util.List;
import org.junit.jupiter.api.Test;

class DoctorTest {
    private final Site site = new Site();

    private Terminal.Result doctor(int inspected, GatewayCall.Finding... findings) {
        site.replies.add(new GatewayCall.Diagnosis(inspected, List.of(findings)));
        return new Terminal(site).run(new Doctor());
    }

    @Test
    void aHealthyClusterIsOneLine() {
        assertThat(doctor(1)).isEqualTo(new Terminal.Result(0, "Checked the cluster and 1 node: no problems.\n", ""));
    }

    @Test
    void eachProblemComesWithItsFixAndFailsTheCommand() {
        assertThat(doctor(
                        3,
                        new GatewayCall.Finding(List.of(), "No partition is the default.", "Make one so."),
                        new GatewayCall.Finding(List.of("n1", "n2"), "Users\u001b[2J have crontabs.", "Deny cron.")))
                .isEqualTo(new Terminal.Result(1, """
                cluster: No partition is the default.
                  Fix: Make one so.

                n[1-2]: Users?[2J have crontabs.
                  Fix: Deny cron.

                Checked the cluster and 3 nodes: 2 problems.
                """, ""));
    }
}
