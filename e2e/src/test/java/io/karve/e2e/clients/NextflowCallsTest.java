package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The calls of Nextflow's Slurm executor, read as it reads them. */
class NextflowCallsTest extends LabTest {
    private static final String STATUS = "squeue --noheader -o '%i %t' -t all ";

    private String submitTask(String directive, String body) {
        sh.write(".command.run", """
                #!/bin/bash
                %s
                #SBATCH -J nf-ALIGN_(sample_1)
                #SBATCH -o %s/.command.log
                #SBATCH --no-requeue
                #SBATCH --signal B:USR2@30
                #SBATCH -c 2
                #SBATCH -t 01:00:00
                #SBATCH --mem 1024M
                #SBATCH -p main
                ### ---
                ### name: 'ALIGN (sample_1)'
                %s
                """.formatted(directive, sh.dir(), body));
        Matcher reply = Pattern.compile("Submitted batch job (\\d+)").matcher(sh.out("sbatch .command.run"));
        assertThat(reply.find()).isTrue();
        return reply.group(1);
    }

    private Map<String, String> states(String call) {
        var states = new HashMap<String, String>();
        sh.out(call).lines().map(line -> line.split("\\s+", -1)).forEach(columns -> {
            assertThat(columns).hasSize(2);
            states.put(columns[0], columns[1]);
        });
        return states;
    }

    @Test
    void tasksAreFollowedByTwoColumnsFromWaitingToTheirEnd() {
        String running = submitTask("", "touch up; sleep 99");
        String waiting = submitTask("#SBATCH --hold", "true");
        String array = submitTask("#SBATCH --array 0-1", "touch up$SLURM_ARRAY_TASK_ID; sleep 99");
        String failed = submitTask("", "false");
        sh.awaitOutput("echo up*", "up up0 up1");
        sh.awaitState(failed, "FAILED");

        for (String call : List.of(STATUS + "-p main -u " + sh.user(), STATUS + "--only-job-state")) {
            assertThat(states(call))
                    .containsAllEntriesOf(
                            Map.of(running, "R", waiting, "PD", array + "_0", "R", array + "_1", "R", failed, "F"));
        }
        assertThat(sh.out("squeue -h -o '%j %C %m %l' -j " + running)).isEqualTo("nf-ALIGN_(sample_1) 2 1G 1:00:00");
        sh.out("scancel " + running + " " + waiting + " " + array + "_0");
        sh.awaitState(running, "CANCELLED");
        assertThat(states(STATUS + "-u " + sh.user())).containsAllEntriesOf(Map.of(running, "CA", waiting, "CA"));
    }
}
