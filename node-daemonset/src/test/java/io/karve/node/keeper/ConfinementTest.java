package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.IndexSet;
import io.karve.protocol.keeper.HostCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConfinementTest {
    /** tail holds a line in memory until it ends. */
    static final String HOG = "head -c 300M /dev/zero | tail >/dev/null";

    private TestKeeper keeper;

    @BeforeEach
    void findKeeper() throws IOException {
        keeper = TestKeeper.shared();
        assertThat(keeper.inventory().unenforced()).isNull();
    }

    @Test
    void jobCannotWidenItsCpus() throws IOException {
        for (int cpu : TestJob.ALL_CPUS.stream().limit(2).toArray()) {
            TestJob job = keeper.job("taskset -c " + TestJob.ALL_CPUS + " grep Cpus_allowed_list /proc/self/status");
            job.cpus = IndexSet.of(cpu);
            assertThat(job.run()).isEqualTo("Cpus_allowed_list:\t" + cpu + "\n");
        }
    }

    @Test
    void childThatPassesTheMemoryLimitMarksTheJobThoughTheScriptSucceeds() throws IOException {
        TestJob job = keeper.job(HOG + "; exit 0");
        job.megabytes = 30;
        End end = job.start().end();
        assertThat(end.cause()).isEqualTo(End.Cause.OUT_OF_MEMORY);
        assertThat(end.exit()).isEqualTo(Exit.SUCCESS);
        assertThat(end.message()).contains("30 MB on n1");
        TestKeeper.eventually(() -> job.read("out").contains("oom-kill"));
    }

    @Test
    void onlyTheListedDevicesAreDenied() throws IOException {
        TestJob job = keeper.job("for d in full zero random urandom; do (true </dev/$d) 2>/dev/null && echo $d; done");
        job.denied = List.of("/dev/full", "/dev/random");
        assertThat(job.run()).isEqualTo("zero\nurandom\n");
    }

    @Test
    void whatTheNodeCannotConfineIsItsFault() throws IOException {
        TestJob noDevice = keeper.job("touch ran");
        noDevice.denied = List.of("/etc/passwd");
        TestJob noCpu = keeper.job("touch ran");
        noCpu.cpus = IndexSet.of(9999);
        assertThat(noDevice.start().end().message()).contains("/etc/passwd, which is not a device node");
        assertThat(noCpu.start().end().message()).contains("cpuset.cpus");
        for (TestJob job : List.of(noDevice, noCpu)) {
            assertThat(job.end().cause()).isEqualTo(End.Cause.NODE_FAULT);
            assertThat(job.folder).isEmptyDirectory();
        }
    }

    @Test
    void forksFailAtTheProcessLimit() throws IOException {
        TestJob job = keeper.job("");
        job.script = Bytes.of("#!/bin/sh\nfor i in $(seq 50); do sleep 999 & echo $i >count; done");
        job.processes = 20;
        assertThat(job.start().end().exit().isSuccess()).isFalse();
        assertThat(job.read("count")).isEqualTo("19\n");
    }

    @Test
    void jobGetsNoMoreOfTheHostsProcessIdsThanOfItsCores() throws IOException {
        TestJob job = keeper.job("sleep 999");
        job.processes = Integer.MAX_VALUE;
        job.ofNode = 0.25;
        job.start().await(Holding.Stage.RUNNING);

        long ofHost = Long.parseLong(
                Files.readAllLines(Path.of("/proc/sys/kernel/pid_max")).getFirst());
        assertThat(keeper.cgroups().stream()
                        .flatMap(base -> Stream.of(base.toFile().listFiles()))
                        .filter(group -> group.getName().startsWith("job-" + job.attempt + "."))
                        .map(group ->
                                TestJob.read(group.toPath().resolve("pids.max")).strip())
                        .filter(limit -> !limit.isEmpty()))
                .singleElement()
                .satisfies(limit -> assertThat(Long.parseLong(limit)).isBetween(512L, ofHost / 4));
        job.stop().end();
    }

    @Test
    void jobsShareNoSessionKeyring() throws IOException {
        // keyctl(KEYCTL_GET_KEYRING_ID, KEY_SPEC_SESSION_KEYRING, 0)
        String script = "perl -e 'print syscall($ARGV[0] eq x86_64 ? 250 : 219, 0, -3, 0)' $(uname -m)";
        String first = keeper.job(script).run();
        assumeFalse(first.equals("-1"), "keyrings are out of reach here");

        assertThat(keeper.job(script).run()).matches("\\d+").isNotEqualTo(first);
    }

    @Test
    void deviceThatAWildcardWouldLeaveOpenIsTheNodesFault() throws IOException {
        Path ownDevices = Path.of("/sys/fs/cgroup/devices"
                + TestJob.read(Path.of("/proc/self/cgroup")).replaceAll("(?s).*:devices:([^\n]*).*", "$1"));
        assumeTrue(Files.exists(ownDevices.resolve("devices.list")), "only cgroup v1 has such lists");
        Path listing = Files.createTempDirectory(ownDevices, "karve-test");
        try (var listed = new TestKeeper()) {
            listed.setUp = "(cd %s && echo a >devices.deny && echo 'c 1:* rwm' >devices.allow && echo $$ >tasks)"
                    .formatted(listing);
            TestJob job = listed.start().job("true </dev/full");
            job.denied = List.of("/dev/full");

            End end = job.start().end();

            assertThat(end.cause()).isEqualTo(End.Cause.NODE_FAULT);
            assertThat(end.message()).contains("allows c 1:* rwm");
        } finally {
            TestKeeper.eventually(listing.toFile()::delete);
        }
    }

    @Test
    void daemonIsKilledWhenTheScriptEndsAndTheCgroupsGo() throws IOException {
        TestJob job = keeper.job("(trap '' TERM; setsid env -i sleep 999 & echo $! >pid)");
        job.run();
        assertThat(TestKeeper.runs(job.awaitPid("pid"))).isFalse();
        for (Path base : keeper.cgroups()) {
            TestKeeper.eventually(() ->
                    Stream.of(base.toFile().list()).noneMatch(name -> name.startsWith("job-" + job.attempt + ".")));
        }
    }

    @Test
    void processThatKeepsForkingAndExitingIsCaught() throws IOException {
        // Each generation has one child and ends, up to a fixed depth. The lock is held for as long as one lives.
        TestJob job = keeper.job("""
                exec 9>lock; flock 9
                hop() { [ $1 = 20 ] && touch hopping; [ $1 -lt 2000 ] && hop $(($1 + 1)) & }
                hop 0; until [ -e hopping ]; do sleep 0.01; done""");
        job.processes = 4000;
        job.run();
        assertThat(keeper.job("flock -n " + job.folder + "/lock echo free").run())
                .isEqualTo("free\n");
    }

    @Test
    void sharedMemoryIsTheJobsOwnAndItsStepsShareIt() throws IOException {
        TestJob job = keeper.job("echo mine >/dev/shm/karve-test; echo >ready; sleep 999")
                .start();
        job.awaitLine("ready");
        assertThat(job.step(0, "cat /dev/shm/karve-test").spawn(1).finish().out(0))
                .isEqualTo("mine\n");
        assertThat(keeper.job("ls -A /dev/shm").run()).isEmpty();
        assertThat(Path.of("/proc/" + keeper.process.pid() + "/root/dev/shm/karve-test"))
                .doesNotExist();
        job.stop().end();
    }

    @Test
    void hostsLaterMountsShowInARunningJob() throws Exception {
        Path point = Files.createDirectory(keeper.root.resolve("later"));
        keeper.inItsNamespace("mount --make-shared /");
        TestJob job = keeper.job("until [ -e " + point + "/file ]; do sleep 0.01; done")
                .start();
        job.await(Holding.Stage.RUNNING);
        var question = new HostCall.MissingMounts(List.of(point + "/", "/", "/proc", "/etc"));
        assertThat(keeper.link.call(question).paths()).containsExactly(point + "/", "/etc");
        keeper.inItsNamespace("mount -t tmpfs -o size=4k none " + point + " && touch " + point + "/file");
        assertThat(job.end().exit()).isEqualTo(Exit.SUCCESS);
        assertThat(keeper.link.call(question).paths()).containsExactly("/etc");
    }
}
