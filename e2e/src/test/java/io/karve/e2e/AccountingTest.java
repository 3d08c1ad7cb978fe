package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class AccountingTest extends LabTest {
    private static final long MIB = 1 << 20;

    /** Takes 200 MiB and a second of CPU time, and says how much exactly once it is told to end. */
    private static final String LOAD = """
            #!/usr/bin/perl
            vec($memory, (200 << 20) - 1, 8) = 1;
            until ((times)[0] + (times)[1] >= 2) { $n++ for 1..9999 }
            open READY, ">ready$ENV{SLURM_PROCID}";
            select undef, undef, undef, 0.1 until -e "go";
            print((times)[0] + (times)[1], "\\n");
            """;

    private JsonNode json(String command) throws IOException {
        return new ObjectMapper().readTree(sh.out(command + " --json"));
    }

    @Test
    void theNumbersOfAJobOnTwoNodesMatchItsProgramWhileItRunsAndAfterwards() throws IOException {
        needsRoot();
        sh.write("load", LOAD);
        String id = sh.submit("-N2 --mem=1G --wrap 'srun perl load'");
        sh.awaitFile("ready0");
        sh.awaitFile("ready1");
        JsonNode live = json("sstat -j " + id).at("/steps/0");
        assertThat(live.get("id").asText()).isEqualTo(id + ".0");
        assertThat(live.get("max_rss_bytes").asLong()).isCloseTo(200 * MIB, withinPercentage(5));
        assertThat(live.get("total_cpu").asDouble()).isGreaterThanOrEqualTo(3.8);
        assertThat(sh.out("sstat -anP -o jobid -j " + id)).isEqualTo(id + ".batch\n" + id + ".0");
        assertThat(sh.out("jobinfo " + id)).containsPattern("Max Mem used +: 4\\d\\d");

        sh.out("touch go");
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        double own = sh.output(id).lines().mapToDouble(Double::parseDouble).sum();
        JsonNode lines = json("sacct -j " + id).get("jobs");
        JsonNode step = lines.get(2);
        assertThat(step.get("total_cpu").asDouble()).isCloseTo(own, withinPercentage(5));
        assertThat(step.get("total_rss_bytes").asLong()).isCloseTo(400 * MIB, withinPercentage(5));
        assertThat(lines.get(0).get("total_cpu").asDouble())
                .isCloseTo(own + lines.get(1).get("total_cpu").asDouble(), withinPercentage(5));
        assertThat(lines.get(0).get("gpu_percent").isNull()).isTrue();
        assertThat(sh.out("seff " + id)).containsPattern("Memory Efficiency: 2?1?\\d\\.\\d\\d% of 2.00 GB");
        assertThat(sh.run("sstat -j " + id).err()).contains("job " + id + " is not running");
    }

    @Test
    void anAdminAndNobodyElseGetsABackup() {
        String id = sh.submit("-J backed-up --wrap true");
        sh.awaitEnd(id);
        assertThat(sh.out("karve backup >copy && head -c 13 copy && grep -qa backed-up copy"))
                .isEqualTo("SQLite format");
        if (TestLab.AS_ROOT) {
            assertThat(lab.shell(TestLab.USER).run("karve backup").err()).contains("only an admin");
        }
    }
}
