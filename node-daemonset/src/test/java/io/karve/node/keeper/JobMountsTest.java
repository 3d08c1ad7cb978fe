package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.value.Environment;
import io.karve.protocol.keeper.HostCall;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On a host with Slurm, whose only name service is /etc/hosts. No address here is dialled. */
class JobMountsTest {
    private static final Map<String, String> AGENTS = Map.of(
            "known", "192.0.2.1:6818", "n2", "192.0.2.2:6818", "n3", "[2001:db8::3]:6818", "lab", "127.0.0.1:6818");

    private static TestKeeper keeper;

    @BeforeAll
    static void start() throws IOException {
        keeper = new TestKeeper();
        keeper.settings.put("KARVE_COMMANDS_DIR", keeper.root + "/bin");
        keeper.setUp = """
                umask 022 && cd $0 && echo '192.0.2.9 known' >hosts && mount --bind hosts /etc/hosts &&
                echo 'hosts: files' >nsswitch && mount --bind nsswitch /etc/nsswitch.conf &&
                mkdir bin slurm && printf '#!/bin/bash\\necho karve "$@"; module' >bin/srun && echo 'echo slurm' >slurm/srun &&
                chmod +x bin/srun slurm/srun && echo "PATH=$0/slurm:/usr/bin:/bin" >profile && mount --bind profile /etc/profile""";
        keeper.start();
    }

    @AfterAll
    static void stop() {
        if (keeper != null) {
            keeper.close();
        }
    }

    @Test
    void nodesThatDoNotResolveDoInTheirJobAndNowhereElse() throws IOException {
        TestJob job = keeper.job(
                "for n in n2 n3 lab; do echo $(getent hosts $n); done; getent hosts known | head -1 | cut -d' ' -f1");
        job.agents = AGENTS;
        assertThat(job.run()).isEqualTo("192.0.2.2 n2\n2001:db8::3 n3\n\n192.0.2.9\n");
        assertThat(keeper.job("cat /etc/hosts").run()).isEqualTo("192.0.2.9 known\n");
    }

    @Test
    void inspectionOfAComputeNodeNamesOneThatDoesNotResolve() {
        assertThat(keeper.link.call(new HostCall.Inspect(true, AGENTS)).findings())
                .anyMatch(finding -> finding.problem().startsWith("node names such as n2 do not resolve"));
        assertThat(keeper.link.call(new HostCall.Inspect(false, AGENTS)).findings())
                .isEmpty();
    }

    @Test
    void jobGetsKarvesSrunThoughSlurmsIsFirstOnItsPathOrItsProfiles() throws Exception {
        TestJob job =
                keeper.job("module() { echo loaded; }; export -f module; type -p srun; . /etc/profile; srun 'a  b'");
        job.environment = Environment.of(Map.of("PATH", keeper.root + "/slurm:/usr/bin:" + keeper.root + "/bin"));
        assertThat(job.run()).isEqualTo(keeper.root + "/bin/srun\nkarve a  b\nloaded\n");
        keeper.inItsNamespace("grep -q 'echo slurm' " + keeper.root + "/slurm/srun");
    }
}
