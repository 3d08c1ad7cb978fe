package io.karve.node.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.node.keeper.KeeperCommand;
import io.karve.node.keeper.TestSteps;
import io.karve.node.keeper.linux.ThisProcess;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Link;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent as a process in a pod, from one release after another. */
class OnHostTest {
    private static final String UNTIL_GO = "echo started; until [ -e go$SLURM_JOB_ID ]; do sleep 0.05; done; ";

    private Path dir;
    private TestHost host;
    private TestSite site;
    private TestNode node;

    @BeforeEach
    void start(@TempDir Path temporary) throws Exception {
        assumeTrue(ThisProcess.IS_ROOT, "namespaces and cgroups need root");
        assumeTrue(
                TestHost.IS_SYSTEMD || !Files.exists(Path.of("/sys/fs/cgroup/cgroup.controllers")),
                "under cgroup v2 the test's own cgroup has no controllers to pass on");
        Awaitility.setDefaultTimeout(TestSite.PATIENCE);
        dir = temporary;
        host = new TestHost(dir);
        host.run("for slurms in $(which -a sbatch); do mount --bind /dev/null $slurms; done");
        site = new TestSite(dir);
        node = new TestNode(dir, "n1", site.operator);
        node.variables.keySet().removeAll(Set.of("KARVE_COMMANDS_DIR", "KARVE_CGROUP", "KARVE_ALLOW_UNENFORCED"));
        node.variables.put("KARVE_ON_HOST", "true");
        node.variables.put("KARVE_LINK_DIR", host.hostOnly.resolve("bin").toString());
        deploy("one");
        site.add(node);
    }

    @AfterEach
    void stop() throws Exception {
        if (host != null) {
            host.deletePod();
            if (TestHost.IS_SYSTEMD) {
                host.run(
                        "systemctl kill --kill-who=main karve-jobs; while systemctl list-units 'karve-*' | grep -q service; do sleep 0.2; done");
            }
            host.close();
            site.operator.close();
        }
    }

    private void deploy(String name) throws IOException {
        Path release = node.useRelease(name);
        var command = new ArrayList<>(KeeperCommand.words(release.resolve("runtime"), release + "/node/*"));
        command.set(command.size() - 1, Agent.class.getName());
        host.startPod(command, node.variables);
    }

    private void redeploy(String name) throws Exception {
        Link old = site.operator.stream("n1").link;
        host.deletePod();
        old.awaitClose();
        deploy(name);
    }

    private String output(Launch job) throws IOException {
        assertThat(site.end(job).exit()).as("%s", site.end(job)).isNotNull();
        return Files.readString(Path.of(job.files().output()));
    }

    private Launch running(int core, String then) {
        Launch job = site.run(core, UNTIL_GO + then);
        TestSite.awaitLine(Path.of(job.files().output()));
        return job;
    }

    private void go(Launch job) throws IOException {
        Files.createFile(dir.resolve("go" + job.attempt().job()));
    }

    @Test
    void jobHasNothingOfThePodAndOutlivesItAndAnUpgrade() throws Exception {
        String surroundings = "hostname; ls " + host.hostOnly + "; cd /proc/self/ns; readlink cgroup ipc net uts";
        await().until(() -> Files.exists(host.hostOnly.resolve("bin/srun")));
        assertThat(output(site.run(surroundings)).strip()).isEqualTo(host.run(surroundings.replace("self", "1")));
        assertThat(output(site.run(
                        "cat /proc/self/oom_score_adj; bash -c 'ulimit -t; ulimit -i'; env; cat /proc/self/cgroup")))
                .startsWith("0\nunlimited\n")
                .doesNotContain("\n100\n", "KARVE_TOKEN_FILE", "/pod");
        site.clear();

        Launch old = running(0, "srun; exit 7");
        Path slurms = host.hostOnly.resolve("bin/sbatch");
        Files.delete(slurms);
        TestNode.writeProgram(slurms, "echo slurm");
        redeploy("two");
        assertThat(output(site.run(1, "srun"))).isEqualTo("two\n");
        assertThat(node.keepers()).hasSize(2);
        await().until(() -> host.run(host.hostOnly + "/bin/kubectl-karve").equals("two"));
        await().until(() ->
                site.operator.stream("n1").link.call(new HostCall.Inspect(false, Map.of())).findings().stream()
                        .anyMatch(finding -> finding.problem().contains("Slurm is installed")));
        assertThat(host.run("ls " + slurms.getParent() + "; " + slurms)).isEqualTo("kubectl-karve\nsbatch\nslurm");
        try (Link srun = node.dial()) {
            assertThat(srun.call(TestSteps.place(old.attempt().job(), "key", Map.of("tasks", "1")))
                            .layout()
                            .step()
                            .number())
                    .isZero();
        }

        go(old);
        assertThat(output(old)).isEqualTo("started\none\n");
        assertThat(site.end(old).exit()).isEqualTo(new Exit(7, 0));
        assertThat(node.dir.resolve("programs/one")).exists();
        Link stream = site.operator.stream("n1").link;
        site.clear();
        await().until(() -> node.keepers().size() == 1
                && node.dir.resolve("programs").toFile().list().length == 1);
        assertThat(output(site.run("srun"))).isEqualTo("two\n");
        assertThat(stream.isOpen()).isTrue();
    }

    @Tag("accept")
    @Test
    void anInstalledPbsKeepsItsNames() throws Exception {
        Path qsub = host.hostOnly.resolve("bin/qsub");
        await().until(() -> Files.exists(host.hostOnly.resolve("bin/srun")));
        Files.delete(qsub);
        TestNode.writeProgram(qsub, "echo pbs");
        redeploy("two");
        await().until(() ->
                host.run("ls " + qsub.getParent() + "; " + qsub).equals("kubectl-karve\nqsub\nsbatch\nsrun\npbs"));
    }

    @Test
    void jobKeepsItsLimitsWhenItsKeeperDiesAndSystemdReloads() throws Exception {
        Launch job = running(
                0,
                "grep Cpus_allowed_list /proc/self/status; (true </dev/random) && echo given; "
                        + "(true </dev/full) 2>/dev/null || echo denied; head -c 300M /dev/zero | tail >/dev/null");
        Link stream = site.operator.stream("n1").link;
        host.run("kill -KILL $(cat " + node.keepers().getFirst() + "/keeper.pid)");
        stream.awaitClose();
        site.operator.stream("n1");
        if (TestHost.IS_SYSTEMD) {
            host.run(
                    "systemctl daemon-reload; systemd-run --quiet -p MemoryMax=1G true; ! systemctl restart karve-jobs");
            assertThat(host.run("systemctl show -p Delegate karve-jobs; systemd-cgls -u karve-jobs.service"))
                    .contains("Delegate=yes", "job-" + job.attempt());
        }
        go(job);
        assertThat(site.end(job).cause()).isEqualTo(End.Cause.OUT_OF_MEMORY);
        assertThat(Path.of(job.files().output()))
                .content()
                .containsPattern("Cpus_allowed_list:\t\\d+\ngiven\ndenied\n");
    }
}
