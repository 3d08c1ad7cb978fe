package io.karve.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A lab of the latest release is upgraded part by part, under a job whose step never stops printing. The property
 * {@code karve.previous} names a built checkout of that release; without it, the commit in its fixtures is built.
 */
@Tag("accept")
class RollOutTest {
    private static final String COUNTING =
            "-N2 --wrap 'srun -l sh -c \"i=0; until [ -e stop ]; do echo \\$((i+=1)); sleep 0.2; done\" && srun -l echo again; exit 7'";

    private final Path present = Layout.checkout();
    private TestLab lab;
    private Shell admin;
    private Shell user;

    @Test
    void jobsAndStepsRunThroughEachStageFromTheOldProgramsToTheNew(@TempDir Path scratch) throws Exception {
        Path previous = previous(scratch);
        try (TestLab host = TestLab.empty()) {
            lab = host;
            admin = lab.shell();
            user = lab.shell(TestLab.AS_ROOT ? TestLab.USER : admin.user());
            try {
                unpack(previous, "old");
                unpack(present, "new");
                unpackForLab();
                labCommand(previous, "old", "up --nodes 2 --cores 4");
                rollOut();
            } finally {
                lab.dev("down");
                // The lab knows of no keeper here, since each has a folder by its release.
                lab.run(
                        lab.labDir(),
                        List.of(
                                "sh",
                                "-c",
                                "for node in nodes/*/state; do cat $node/keepers/*/keeper.pid; echo; done | xargs -r kill"));
            }
        }
    }

    private void rollOut() throws Exception {
        String early = user.submit("--wait --wrap true");
        String counting = user.submit(COUNTING);
        String doomed = user.submit("-N2 --wrap 'srun sleep 999'");
        String held = user.submit("--hold --wrap 'echo kept'");
        awaitMoreOutput(counting);

        admin.out(
                "helm template karve %s/charts/karve -n karve-system -s templates/operator-rbac.yaml | kubectl apply --server-side --force-conflicts -f - -f %<s/charts/karve/crds"
                        .formatted(present));
        lab.dev("kill operator").orFail();
        install("operator");
        lab.dev("start operator").orFail();
        assertThatStageWorks(counting, "old", "old");
        user.out("scontrol release " + held);
        assertThat(user.awaitEnd(held)).isEqualTo("COMPLETED|0:0");

        install("node");
        install("cli");
        upgradeAgent("n1");
        assertThatStageWorks(counting, "new", "old");
        user.out("scancel " + doomed);
        assertThat(user.awaitEnd(doomed)).startsWith("CANCELLED");

        upgradeAgent("n2");
        assertThatStageWorks(counting, "new", "new");
        user.write("stop", "");
        assertThat(user.awaitEnd(counting)).isEqualTo("FAILED|7:0");
        for (String task : List.of("0: ", "1: ")) {
            List<String> lines = user.output(counting)
                    .lines()
                    .filter(line -> line.startsWith(task))
                    .toList();
            assertThat(lines)
                    .containsExactlyElementsOf(IntStream.rangeClosed(1, lines.size())
                            .mapToObj(at -> task + (at < lines.size() ? at : "again"))
                            .toList());
        }
        assertThat(user.awaitEnd(early)).isEqualTo("COMPLETED|0:0");
        admin.awaitOutput("cat %s/nodes/*/state/keepers/*/keeper.pid | xargs -n1 | wc -l".formatted(lab.labDir()), "2");
        assertThat(admin.run("grep -h 'cannot read\\|cannot be read\\|starting over' %s/log/{operator,agent}*"
                                .formatted(lab.labDir()))
                        .out())
                .isEmpty();
    }

    /** The old step prints on, its job takes another step, and a new job's tasks are children of these releases' keepers. */
    private void assertThatStageWorks(String counting, String onN1, String onN2) {
        awaitMoreOutput(counting);
        assertThat(user.out("srun --jobid " + counting + " --overlap -N2 printenv SLURMD_NODENAME | sort | xargs"))
                .isEqualTo("n1 n2");
        user.write(
                "whose.sh", "echo $SLURMD_NODENAME $(grep -ao '[a-z]*[.]release/node' /proc/$PPID/cmdline | head -1)");
        assertThat(user.outputOf("-N2 --wrap 'srun sh -c \". ./whose.sh\" | sort'")
                        .lines())
                .containsExactly("n1 " + onN1 + ".release/node", "n2 " + onN2 + ".release/node");
        assertThat(user.out("sinfo -h -R")).isEmpty();
    }

    private void awaitMoreOutput(String job) {
        user.awaitFile("slurm-" + job + ".out");
        int before = user.output(job).length();
        Shell.await(
                "both tasks to print",
                () -> user.output(job).substring(before),
                more -> more.contains("\n0: ") && more.contains("\n1: "));
    }

    private void upgradeAgent(String node) {
        lab.dev("kill agent-" + node).orFail();
        labCommand(present, "new", "start agent-" + node);
    }

    /** A JVM has opened its jars by the time that it serves, and goes on reading those. */
    private void install(String part) {
        admin.out("cd %s/programs; mv %s %2$s.old; ln -s %s/new.release/lab-%2$s %2$s"
                .formatted(lab.labDir(), part, admin.dir()));
    }

    /** As an agent's pod copies it to the host. The dot keeps the agent from removing the folder that both nodes share. */
    private void unpack(Path checkout, String release) {
        admin.out("""
                to=$PWD/%s.release; mkdir -p $to/node; cd %s
                ln -s %s $to/runtime
                cp node-daemonset/target/{karve-node-daemonset.jar,lib/*} $to/node
                chmod -R a+rX $to
                """.formatted(release, checkout, System.getProperty("java.home")));
    }

    private void unpackForLab() {
        admin.out("""
                to=$PWD/new.release; mkdir $to/lab-node; cd %s
                cp -a node-daemonset/target/{karve-node-daemonset.jar,lib} $to/lab-node
                cat protocol/src/main/resources/latency.options node-daemonset/src/main/agent.options >$to/lab-node/agent.options
                cp -a operator/target/quarkus-app $to/lab-operator
                cat protocol/src/main/resources/latency.options operator/src/main/jvm.options >$to/lab-operator/jvm.options
                cp -a cli-plugin/target/dist $to/lab-cli
                ln -s $(type -P kubectl helm) $to/lab-cli/bin
                chmod -R a+rX $to
                """.formatted(present));
    }

    private void labCommand(Path checkout, String release, String words) {
        admin.out(
                "KARVE_PROGRAMS=$PWD/%s.release %s/bin/java -Dkarve.root=%s -cp %<s/e2e/target/classes:%<s/jobspec/target/classes io.karve.lab.LabCommand %s --dir %s"
                        .formatted(release, System.getProperty("java.home"), checkout, words, lab.labDir()));
    }

    private Path previous(Path scratch) throws IOException, InterruptedException {
        String built = System.getProperty("karve.previous", System.getenv("KARVE_PREVIOUS"));
        if (built != null) {
            return Path.of(built);
        }
        Process build = new ProcessBuilder("bash", "-ec", """
                git archive "$(cat "$(ls -dv fixtures/* | tail -1)/commit")" | tar -x -C "$0"
                cd "$0" && mvn --batch-mode --quiet -Dquick -Dmaven.test.skip package
                """, scratch.toString())
                .directory(present.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(build.getInputStream().readAllBytes(), UTF_8);
        assertThat(build.waitFor()).as(output).isZero();
        return scratch;
    }
}
