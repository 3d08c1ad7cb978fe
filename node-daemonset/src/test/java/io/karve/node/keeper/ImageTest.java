package io.karve.node.keeper;

import static io.karve.node.keeper.TestKeeper.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.core.node.Holding.Stage;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.IndexSet;
import io.karve.protocol.launch.RegistryLogins.Login;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.MpiService;
import io.karve.protocol.step.MpiWorld;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A real keeper, containerd, registry and runc. */
class ImageTest {
    private static final Login RIGHT = new Login("ada", "open-sesame", "");

    private static TestKeeper keeper;
    private static TestRegistries registries;

    @BeforeAll
    static void start() throws IOException {
        keeper = new TestKeeper();
        registries = new TestRegistries(keeper.root.resolve("registries"));
        keeper.settings.put("KARVE_CONTAINERD", registries.socket().toString());
        keeper.settings.put("KARVE_HOST_ROOT", keeper.root.toString());
        if (System.getProperty("karve.ociRuntime") != null) {
            keeper.settings.put("KARVE_OCI_RUNTIME", System.getProperty("karve.ociRuntime"));
        }
        keeper.setUp =
                "umask 022 && cd $0 && echo 'hosts: files' >nsswitch && mount --bind nsswitch /etc/nsswitch.conf";
        keeper.start();
    }

    @AfterEach
    void nothingIsLeftBehind() {
        keeper.logins = List::of;
        eventually(() -> registries.held().isEmpty());
        assertThat(TestJob.read(Path.of("/proc/" + keeper.process.pid() + "/mountinfo")))
                .doesNotContain(keeper.state.toString());
        assertThat(registries.folder.resolve("outside")).isEmptyDirectory();
    }

    @AfterAll
    static void stop() throws IOException {
        if (registries != null) {
            registries.close();
            keeper.close();
        }
    }

    private static TestJob job(String script) throws IOException {
        TestJob job = keeper.job(script);
        job.options.put("image", registries.open + "/public:1");
        return job;
    }

    private static String failureOf(TestJob job) {
        End end = job.start().end();
        assertThat(end.cause()).as("%s %s", end, job.read("out")).isEqualTo(End.Cause.LAUNCH_FAILED);
        return end.message();
    }

    @Test
    void aScriptIsItsUserInTheImageAndInTheJobsCgroups() throws IOException {
        TestJob job = job("""
                cat /etc/image; id; pwd; echo $IMAGE_KIND $PATH $MINE $KEPT
                while read -r key value; do [[ $key =~ Cap(Eff|Prm|Amb)|NoNewPrivs ]] && echo $key $value; done </proc/self/status
                [[ $(</proc/self/cgroup) == *job-*/script* ]] && echo confined
                readlink /proc/self/ns/net
                echo 2>/dev/null >/etc/new || echo read-only
                echo >made >$TMPDIR/a >/tmp/b >/dev/shm/c >%s/ada/d && ls /proc/$$/fd; true""".formatted(keeper.root));
        job.environment = job.environment.with("MINE", "mine").with("KEPT", "kept");

        assertThat(job.run().lines())
                .containsExactly(
                        "public:1",
                        "uid=41001(ada) gid=41001(ada) groups=41001(ada),41100(lab)",
                        job.folder.toString(),
                        "base /opt/karve/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin mine kept",
                        "CapPrm: 0000000000000000",
                        "CapEff: 0000000000000000",
                        "CapAmb: 0000000000000000",
                        "NoNewPrivs: 1",
                        "confined",
                        Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString(),
                        "read-only",
                        "0",
                        "1",
                        "2",
                        "255");
        assertThat(Files.getAttribute(job.folder.resolve("made"), "unix:uid")).isEqualTo(41001);
        assertThat(keeper.root.resolve("ada/d")).exists();
        assertThat(job.stages()).contains(Stage.HELD);
    }

    @Test
    void theImagesVariablesLoseToThoseThatWereNamed() throws IOException {
        TestJob kept = job("echo $IMAGE_KIND");
        kept.environment = kept.environment.with("IMAGE_KIND", "mine");
        kept.options.put("containerEnv", "IMAGE_KIND");
        TestJob applied = job("echo $IMAGE_KIND $USER $HOME");
        applied.environment = Environment.of(Map.of("IMAGE_KIND", "mine"));
        applied.login = true;

        assertThat(kept.run()).isEqualTo("mine\n");
        assertThat(applied.run()).isEqualTo("mine ada " + keeper.root + "/ada\n");
    }

    @Test
    void nodesThatTheHostDoesNotResolveAreInTheContainersHosts() throws IOException {
        TestJob job = job("tail -n 1 /etc/hosts");
        job.agents = Map.of("n2", "192.0.2.2:6818");

        assertThat(job.run()).isEqualTo("192.0.2.2 n2\n");
        eventually(() -> Files.notExists(keeper.state.resolve("scripts/hosts-" + job.attempt)));
    }

    @Test
    void mountsGiveTheUsersOwnRightsAndNoMore() throws Exception {
        keeper.inItsNamespace("cd " + keeper.root + """
                 && umask 0 && mkdir -p closed/open ours/deep data/below && echo secret >closed/open/file && chmod 700 closed
                echo shared >ours/deep/file && chgrp 41100 ours && chmod 750 ours && ln -s ../closed/open ada/link
                mount -t tmpfs -o size=1m,nosuid,nodev,noexec tmpfs data/below""");
        TestJob job = job("""
                pwd; cat /etc/one; ls -d %s/ada 2>/dev/null
                for folder in /data /data/below; do echo 2>/dev/null >$folder/new || echo read-only; done""".formatted(keeper.root));
        job.options.put("containerMounts", keeper.root + "/ours/deep/file:/etc/one," + keeper.root + "/data:/data:ro");
        job.options.put("containerWorkdir", "/data");
        job.options.put("containerMountHome", "false");
        assertThat(job.run().lines()).containsExactly("/data", "shared", "read-only", "read-only");

        for (String source : List.of(keeper.root + "/closed/open", "~/link")) {
            TestJob refused = job("cat /mnt/file");
            refused.options.put("containerMounts", source + ":/mnt");
            assertThat(failureOf(refused)).endsWith("does not exist, or ada may not reach it");
        }
    }

    @Test
    void linksInTheImageLeadNoMountPointOntoTheHost() throws IOException {
        TestJob job = job("echo >/out/a/one; echo >/up/b/two");
        job.options.put("containerMounts", ".:/out/a,.:/up/b");

        job.run();

        assertThat(job.folder.resolve("one")).exists();
        assertThat(job.folder.resolve("two")).exists();
    }

    @Test
    void aCachedPrivateImageStillNeedsItsLoginWhichIsKeptNowhere() throws IOException {
        String image = registries.closed + "/private:1";
        TestJob allowed = job("cat /etc/image; env; sleep 999");
        allowed.options.put("image", image);
        keeper.logins = () -> List.of(new Login("ada", "expired", ""), RIGHT);
        allowed.start().await(Stage.RUNNING);
        eventually(() -> allowed.read("out").contains("KARVE_IMAGE=" + image));

        for (List<Login> logins : List.of(List.<Login>of(), List.of(new Login("ada", "guessed", "")))) {
            TestJob refused = job("cat /etc/image");
            refused.options.put("image", image);
            keeper.logins = () -> logins;
            assertThat(failureOf(refused))
                    .startsWith("cannot pull " + image)
                    .endsWith("Ask an admin.")
                    .doesNotContain("guessed");
        }
        String journal = TestJob.read(keeper.state.resolve("attempts/" + allowed.attempt + ".v1.jsonl"));
        assertThat(allowed.read("out") + journal + keeper.log())
                .contains("private:1", "Pulled")
                .doesNotContain(RIGHT.password());
        allowed.stop().end();
    }

    @Test
    void anImageThatWasRemovedFromTheNodeIsPulledAgain() throws IOException {
        job("true").run();
        eventually(() -> registries.held().isEmpty());
        registries.removeImages();

        assertThat(job("cat /etc/image").run()).isEqualTo("public:1\n");
    }

    @Test
    void whatIsMissingIsTheJobsFaultAndIsNamed() throws IOException {
        TestJob noTag = job("true");
        noTag.options.put("image", registries.open + "/public:2");
        TestJob noShell = job("true");
        noShell.options.put("image", registries.open + "/bare:1");
        TestJob noFolder = job("true");
        noFolder.options.put("containerWorkdir", "/nowhere");

        assertThat(failureOf(noTag)).contains("cannot pull", "public:2: not found");
        assertThat(failureOf(noShell)).contains("\"/bin/bash\" is not a program in the image");
        assertThat(failureOf(noFolder)).contains("no working folder /nowhere");
    }

    @Test
    void aJobThatWaitsForItsImageIsNotHeldAndCanBeStopped() throws IOException {
        keeper.logins = () -> {
            throw new CallException(CallException.Kind.UNAVAILABLE, "the operator is away");
        };
        TestJob job = job("echo >ran");
        job.options.put("image", registries.open + "/public:latest");
        job.start().await(Stage.PREPARING);

        assertThat(job.stop().end().cause()).isEqualTo(End.Cause.STOPPED);
        assertThat(job.stages()).doesNotContain(Stage.HELD);
        assertThat(job.folder.resolve("ran")).doesNotExist();
    }

    @Test
    void stepsShareTheContainerAndKeepExitsSignalsTerminalsAndPmi() throws IOException {
        TestJob job = job("echo shared >/tmp/file; echo >ready; sleep 999");
        job.start().awaitLine("ready");

        TestStep two = job.step(0, "cat /tmp/file; [ $RANK = 0 ] && exit 7; kill -SEGV $$")
                .spawn(2)
                .finish();
        assertThat(two.out(0) + two.out(1)).isEqualTo("shared\nshared\n");
        assertThat(List.of(two.exit(0).exit(), two.exit(1).exit())).containsExactly(new Exit(7, 0), new Exit(0, 11));

        TestStep waiting = job.step(1, "trap 'exit 5' USR1; echo >trapped; while :; do sleep 0.01; done")
                .spawn(1);
        job.awaitLine("trapped");
        keeper.link.call(new StepIo.SignalStep("n1", waiting.id, 10));
        assertThat(waiting.finish().exit(0).exit()).isEqualTo(new Exit(5, 0));

        TestStep onTerminal = job.step(2, "stty size </dev/tty");
        onTerminal.terminal = new Window(24, 80);
        assertThat(onTerminal.spawn(1).finish().out(0)).contains("24", "80");

        TestStep rank = job.step(3, "echo cmd=init pmi_version=1 pmi_subversion=1 >&$PMI_FD; head -n1 <&$PMI_FD");
        rank.world = new MpiWorld("w", List.of("n1"), List.of(IndexSet.of(0)), 0, 1, MpiService.DESCRIPTOR);
        assertThat(rank.spawn(1).finish().out(0)).contains("cmd=response_to_init");
        job.stop().end();
    }

    @Test
    void oneStepOfAHostsJobRunsInAnImageThatHasNoShell() throws IOException {
        TestJob job = keeper.job("sleep 999").start();
        TestStep step = job.step(0, "");
        step.container = Map.of("image", registries.open + "/bare:1");
        step.command = List.of("sleep", "--version");
        TestStep missing = job.step(1, "true");
        missing.container = step.container;

        assertThat(step.spawn(1).finish().out(0)).as(step.err(0)).startsWith("sleep");
        assertThat(missing.spawn(1).finish().exit(0).exit()).isEqualTo(new Exit(127, 0));
        job.stop().end();
    }

    @Test
    void aGpuComesWithWhatItsCdiFileSays() throws IOException {
        TestJob undescribed = job("true");
        undescribed.gpus = IndexSet.of(0);
        assertThat(failureOf(undescribed)).contains("no CDI file");

        Path library = Files.writeString(keeper.root.resolve("libgpu.so"), "driver\n");
        Files.setAttribute(library, "unix:mode", 0644);
        Files.writeString(
                Files.createDirectories(keeper.root.resolve("etc/cdi")).resolve("gpu.yaml"),
                """
                cdiVersion: 0.6.0
                kind: example.org/gpu
                devices:
                  - {name: "0", containerEdits: {deviceNodes: [{path: /dev/full}], env: [FIRST=yes]}}
                  - {name: "1", containerEdits: {deviceNodes: [{path: /dev/random}], env: [SECOND=yes]}}
                containerEdits:
                  mounts: [{hostPath: %s, containerPath: /usr/lib/libgpu.so.1, options: [ro, nosuid, nodev, bind]}]
                  hooks: [{hookName: createContainer, path: /bin/sh, args: [sh, -c, 'echo hooked >%s/container/root/etc/hook']}]
                """.formatted(library, keeper.state));
        TestJob job = job("""
                cat /usr/lib/libgpu.so.1 /etc/hook; echo "$FIRST,$SECOND"
                for device in full random; do head -c1 /dev/$device &>/dev/null && echo $device; done; true""");
        job.gpus = IndexSet.of(0);
        job.denied = List.of("/dev/random");

        assertThat(job.run().lines()).containsExactly("driver", "hooked", "yes,", "full");
    }

    @Test
    void aJobOutlivesItsKeeperAndTheNextNeedsNoLoginForItsSteps() throws IOException {
        TestJob job = job("");
        job.script = Bytes.of("echo >ready; until [ -e go ]; do sleep 0.01; done; cat /etc/image");
        job.options.put("image", registries.closed + "/private:1");
        keeper.logins = () -> List.of(RIGHT);
        job.start().await(Stage.RUNNING);
        assertThat(registries.held()).contains("-" + job.attempt);

        keeper.kill();
        keeper.logins = List::of;
        keeper.start();

        assertThat(job.step(0, "cat /etc/image").spawn(1).finish().out(0)).isEqualTo("private:1\n");
        job.go();
        job.end();
        assertThat(job.read("out")).isEqualTo("private:1\n");
    }
}
