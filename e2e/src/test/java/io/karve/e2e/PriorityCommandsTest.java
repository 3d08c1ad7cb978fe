package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class PriorityCommandsTest extends LabTest {
    private static final String SETTINGS = "kubectl patch cluster karve --type merge -p '{\"spec\":{\"priority\":%s}}'";

    private void apply(String kind, String name, String spec) {
        sh.write(
                "resource.yaml",
                "---\n{apiVersion: karve.io/v1, kind: %s, metadata: {name: %s}, spec: %s}".formatted(kind, name, spec));
        sh.out("kubectl apply -f resource.yaml");
    }

    @Test
    void aListOfPartitionsStartsInWhicheverIsFirst() {
        try {
            apply("Partition", "a", "{nodes: n1, priority: 2}");
            apply("Partition", "b", "{nodes: n2, defaultTime: '7'}");
            sh.awaitOutput("sinfo -h -o %R | sort | xargs", "a b main");
            // Estimates go by how long the owner's other jobs with this limit ran, so it is one that none had.
            sh.submit("-p a -t 987 --exclusive --wrap 'sleep 600'");
            String inB = sh.submit("-p b --exclusive --wrap '" + until("free") + "'");
            sh.awaitState(inB, "RUNNING");
            String id = sh.submit("-p a,b --wrap 'srun -p a,b printenv SLURM_JOB_PARTITION'");
            String applied = sh.apply("listed", "{partition: 'a,b', script: hostname}");

            assertThat(sh.out("squeue -h -t PD -p b -S i -o '%i %P'").lines())
                    .containsExactly(id + " a,b", applied + " a,b");
            assertThat(sh.out("scontrol show job " + id)).contains("Partition=a,b ");
            assertThat(sh.out("sprio -h -o '%r %P' -j " + id).lines()).containsExactly("a 40320", "b 20160");
            assertThat(sh.out("sbatch --test-only -p a,b --wrap true 2>&1")).endsWith("in partition b");
            assertThat(sh.run("sbatch -p a,typo --wrap true").err()).contains("there is no partition typo");

            sh.write("free", "");
            sh.awaitEnd(id);
            sh.out("kubectl wait --for=condition=Complete kjob/listed");
            assertThat(sh.output(id)).isEqualTo("b");
            assertThat(sh.out("sacct -XnP -o partition,timelimit -j " + id)).isEqualTo("b|00:07:00");
            assertThat(sh.out("kubectl get kjob listed -o jsonpath='{.status.partition}'"))
                    .isEqualTo("b");
        } finally {
            sh.run("kubectl delete kjob listed; squeue -h -o %i | xargs -r scancel; kubectl delete partition a b");
            sh.awaitOutput("sinfo -h -o %R", "main");
        }
    }

    @Test
    void sprioAndSshareShowWhyTheUserWhoHasUsedNothingGoesFirst() throws IOException {
        needsRoot();
        Shell heavy = lab.shell(TestLab.USER);
        Shell light = lab.shell(TestLab.OTHER_USER);
        try {
            apply("Account", "busy", "{shares: 3, groups: [physics]}");
            apply("Account", "quiet", "{users: [{name: %s}]}".formatted(TestLab.OTHER_USER));
            sh.out(SETTINGS.formatted("{\"weights\":{\"size\":400,\"runTime\":1}}"));
            sh.awaitOutput("sprio -wh -o '%A %F %J'", "1 40320 400");
            heavy.awaitOutput("sshare -U --format Account%256 --noheader | xargs -n1 | grep -vx root", "busy");
            String running = heavy.submit("-N4 --exclusive --wrap '" + until("end") + "'");
            sh.awaitOutput("sshare -nP -A busy -o RawUsage | awk '{print ($1 > 64)}'", "1");
            String first = heavy.submit("-N4 -n16 --nice=5 --wrap true");
            String second = light.submit("-N4 --exclusive --wrap 'sleep 600'");
            light.submit("--hold --wrap true");

            assertThat(light.out("sprio").lines().findFirst().orElseThrow().strip())
                    .isEqualTo(
                            "JOBID PARTITION   PRIORITY       SITE        AGE  FAIRSHARE    JOBSIZE    RUNTIME  PARTITION        QOS");
            assertThat(light.out("sprio -h -S -Y -o '%i %o %J %N'").lines())
                    .containsExactly(second + " quiet 400 0", first + " busy 200 5");
            JsonNode job = new ObjectMapper()
                    .readTree(light.out("sprio --json -u " + TestLab.USER))
                    .at("/jobs/0");
            assertThat(job.get("priority").asLong())
                    .isEqualTo(10_000
                            + 200
                            + 20_160
                            - 5
                            + job.get("run_time_points").asLong()
                            + job.get("age_points").asLong()
                            + job.get("fair_share_points").asLong());
            assertThat(light.out("sprio -j " + running)).startsWith("Unable to find jobs");
            assertThat(light.out("sshare -nP -A quiet -o Account,User,RawShares,RawUsage,FairShare,LevelFS")
                            .lines())
                    .containsExactly("quiet||1|0||inf", " quiet|" + TestLab.OTHER_USER + "|1|0|1.000000|inf");
            assertThat(light.out("sshare -aP"))
                    .startsWith("Account|User|RawShares|NormShares|RawUsage|EffectvUsage|FairShare\nroot|||0.000000|")
                    .contains("\n busy||3|", "\n  busy|" + TestLab.USER + "|1|1.000000|");

            heavy.write("end", "");
            sh.awaitState(second, "RUNNING");
            sh.awaitState(first, "PENDING");

            sh.awaitEnd(running);
            assertThat(sh.out("karve simulate --history -S now-1hour -p main --policy easy --schedule starts.csv"))
                    .contains(" jobs on 32 processors", "recorded", "Waits by width (s), easy");
            assertThat(sh.out("cat starts.csv")).startsWith("job,start").contains("\n" + running + ",");
        } finally {
            sh.run("squeue -h -o %i | xargs -r scancel; kubectl delete account busy quiet; "
                    + SETTINGS.formatted("null"));
            sh.awaitOutput("sshare -nP -o Account -u nobody -A busy,quiet; sprio -wh -o %J", "6480");
        }
    }
}
