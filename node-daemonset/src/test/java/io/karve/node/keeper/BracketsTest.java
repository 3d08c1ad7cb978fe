package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.Environment;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.protocol.keeper.JobUse;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.launch.JobScripts;
import io.karve.protocol.launch.JobScripts.Moment;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class BracketsTest {
    private static TestJob job(TestKeeper keeper, String script, long seconds, Map<Moment, String> commands)
            throws IOException {
        TestJob job = keeper.job(script);
        job.scripts = new JobScripts(
                commands, Duration.ofSeconds(seconds), Environment.of(Map.of("HERE", job.folder.toString())));
        return job;
    }

    @Test
    void theyRunInOrderAsRootWithNothingOfTheUsersOrTheKeepersEnvironment() throws IOException {
        String say =
                "echo $SLURM_SCRIPT_CONTEXT $(id -u) $SLURM_JOB_EXIT_CODE $SLURM_JOB_EXIT_CODE2 $MINE $POD_SECRET >>$HERE/log\r\n";
        TestJob job = job(
                TestKeeper.shared(),
                "wc -l <log; exit 3",
                60,
                Map.of(
                        Moment.NODE_PROLOG,
                        "umask 22;" + say,
                        Moment.JOB_PROLOG,
                        say,
                        Moment.JOB_EPILOG,
                        say + "exit 1",
                        Moment.NODE_EPILOG,
                        say));
        job.environment = job.environment.with("MINE", "x");

        assertThat(job.start().await(Holding.Stage.ENDED).fault()).isNull();
        assertThat(job.read("out")).isEqualTo("2\n");
        assertThat(job.read("log").lines())
                .containsExactly(
                        "prolog_slurmd 0",
                        "prolog_slurmctld 0",
                        "epilog_slurmctld 0 768 3:0",
                        "epilog_slurmd 0 768 3:0");
    }

    @Test
    void aJobHasNoCpuTimeToBeFoundIdleByUntilItsPrologIsOver() throws IOException {
        assumeTrue(ThisProcess.IS_ROOT, "only root has cgroups here");
        TestKeeper keeper = TestKeeper.shared();
        String prolog = "echo >$HERE/waiting; until [ -e $HERE/go ]; do sleep 0.02; done";
        TestJob job =
                job(keeper, "sleep 999", 60, Map.of(Moment.JOB_PROLOG, prolog)).start();
        Supplier<JobUse> use = () -> keeper.link.call(new KeeperCall.ReadUse()).jobs().stream()
                .filter(one -> one.attempt().equals(job.attempt))
                .findAny()
                .orElseThrow();
        job.awaitLine("waiting");
        assertThat(use.get().cpuMicros()).isNull();

        Files.createFile(job.folder.resolve("go"));
        job.await(Holding.Stage.RUNNING);
        assertThat(use.get().cpuMicros()).isNotNull();
        job.stop().end();
    }

    @Test
    void aNodePrologThatHangsIsTheNodesFaultAndAJobPrologThatFailsIsTheJobs() throws IOException {
        TestJob hung = job(
                        TestKeeper.shared(),
                        "echo ran",
                        1,
                        Map.of(Moment.NODE_PROLOG, "exec sleep 999", Moment.JOB_EPILOG, "echo no >$HERE/log"))
                .start();
        TestJob refused = job(
                        TestKeeper.shared(),
                        "echo ran",
                        60,
                        Map.of(Moment.JOB_PROLOG, "echo first; echo no quota; exit 2"))
                .start();

        assertThat(hung.end().cause()).isEqualTo(End.Cause.NODE_FAULT);
        assertThat(hung.end().message()).contains("the node prolog", "more than 1 s");
        assertThat(hung.stages()).doesNotContain(Holding.Stage.HELD);
        assertThat(refused.end().cause()).isEqualTo(End.Cause.LAUNCH_FAILED);
        assertThat(refused.end().message()).endsWith("failed with status 2: no quota");
        assertThat(hung.read("out") + hung.read("log") + refused.read("out")).isEmpty();
    }

    @Test
    void aShareIsNeitherHeldNorFreeWhileAScriptRunsAndTheNextKeeperRunsItAgain() throws IOException {
        try (var keeper = new TestKeeper().start()) {
            String wait = "echo $$ >>$HERE/pid; until [ -e $HERE/go ]; do sleep 0.02; done; ";
            TestJob before =
                    job(keeper, "true", 60, Map.of(Moment.NODE_PROLOG, wait)).hold();
            TestJob after = job(keeper, "exit 4", 60, Map.of(Moment.NODE_EPILOG, wait + "echo dirty; exit 1"))
                    .start();
            before.awaitLine("pid");
            after.awaitLine("pid");
            keeper.kill();

            assertThat(keeper.start().inventory().attempts())
                    .extracting(kept -> kept.holding().stage())
                    .containsExactlyInAnyOrder(Holding.Stage.PREPARING, Holding.Stage.STOPPING);
            before.go();
            after.go();
            before.await(Holding.Stage.HELD);
            assertThat(after.await(Holding.Stage.ENDED).fault()).endsWith("status 1: dirty");
            assertThat(after.end().exit()).hasToString("4:0");
            assertThat(after.read("pid").lines()).hasSize(2);
        }
    }
}
