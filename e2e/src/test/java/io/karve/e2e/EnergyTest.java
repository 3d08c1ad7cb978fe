package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A lab's RAPL counters stand still, so here each job moves them itself. */
class EnergyTest {
    private final Shell sh = TestLab.shared().shell();

    /** Adds joules to a zone of n4, as the hardware would: with a wrap, and never half written. */
    private final String draw = """
            draw() {
              local zone=%s/nodes/n4/host/sys/class/powercap/intel-rapl:$1
              echo $((($(<$zone/energy_uj) + $2 * 1000000) %% $(<$zone/max_energy_range_uj))) >$zone/next
              mv $zone/next $zone/energy_uj
            }
            """.formatted(TestLab.shared().labDir());

    @Test
    void aJobIsChargedItsCoresPartOfPackagesAndMemoryAcrossAWrapAndNothingWhileSuspended() throws IOException {
        sh.write("draw", draw);
        sh.write("job.sh", "#!/bin/bash\n" + draw + """
                export -f draw
                srun -n1 --exact bash -c 'draw 0 8000; draw 0:0 5000; draw 0:1 800'
                sleep 1 # Reports count whole seconds.
                touch drawn
                until [[ -e done ]]; do sleep 0.1; done
                """);
        String id = sh.submit("-w n4 -n2 job.sh");
        try {
            sh.awaitFile("drawn");
            assertThat(sh.out("sstat -nP -o consumedenergyraw -j " + id)).isEqualTo("2200");
            sh.out("scontrol suspend " + id);
            sh.awaitOutput(
                    "sleep 1; . draw; draw 0 400; scontrol show node n4 | grep -c 'CurrentWatts=[1-9].* AveWatts=[1-9]'",
                    "1");
            sh.out("scontrol resume " + id);
        } finally {
            sh.write("done", "");
        }
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");

        assertThat(sh.out("sacct -nP -o consumedenergyraw,consumedenergy -j " + id)
                        .lines())
                .containsExactly("2200|2.20K", "2200|2.20K", "1100|1.10K");
        assertThat(sh.out("sacct -XnP -o alloctres,tresusageintot -j " + id))
                .matches(".*,energy=2200,.*\\|.*,energy=2200,.*");
        String report = "sreport -nP -T energy user top start=now-1hour end=now format=used";
        sh.awaitOutput(report + " -t seconds | awk '{ sum += $1 } END { print sum }'", "2200");
        sh.awaitOutput("scontrol show node n4 | grep -c Watts", "0");

        String unmeasured = sh.submit("-w n4 --wrap true");
        sh.awaitEnd(unmeasured);
        assertThat(new ObjectMapper()
                        .readTree(sh.out("sacct -X --json -j " + unmeasured))
                        .findValue("energy_joules")
                        .isNull())
                .isTrue();
    }
}
