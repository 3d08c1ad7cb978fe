package io.karve.node.keeper;

import static io.karve.node.keeper.TestKeeper.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.node.End;
import io.karve.jobspec.value.IndexSet;
import io.karve.protocol.keeper.ToKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeadStartTest {
    private TestKeeper keeper;

    @BeforeEach
    void findKeeper() throws IOException {
        keeper = TestKeeper.shared();
    }

    private List<Path> cgroupsOf(TestJob job) throws IOException {
        var found = new ArrayList<Path>();
        for (Path base : keeper.cgroups()) {
            try (var children = Files.newDirectoryStream(base, "job-" + job.attempt + ".*")) {
                children.forEach(found::add);
            }
        }
        return found;
    }

    private long awaitWaitingProcess(TestJob job) {
        var pid = new AtomicLong();
        eventually(() -> {
            // Again and again, since on a slow machine it may lapse before it is seen.
            job.foretell();
            cgroupsOf(job).stream()
                    .flatMap(cgroup ->
                            TestJob.read(cgroup.resolve("script/cgroup.procs")).lines())
                    .forEach(line -> pid.set(Long.parseLong(line)));
            return TestJob.read(Path.of("/proc/" + pid + "/cmdline")).startsWith("/bin/sh\0/dev/fd/3");
        });
        return pid.get();
    }

    private void awaitNothingLeft(TestJob job, long pid) {
        eventually(() -> cgroupsOf(job).isEmpty()
                && !Files.exists(keeper.state.resolve("scripts/job-" + job.attempt))
                && !Files.exists(keeper.state.resolve("attempts/" + job.attempt + ".v1.jsonl")));
        assertThat(TestKeeper.runs(pid)).isFalse();
        assertThat(job.folder).isEmptyDirectory();
    }

    @Test
    void theProcessThatWaitedRunsTheScriptOnceItIsOrdered() throws IOException {
        // On a busy machine a head start can lapse before the order comes.
        eventually(() -> {
            TestJob job = keeper.job("cat; echo $$");
            long waiting = awaitWaitingProcess(job);
            assertThat(job.folder).isEmptyDirectory();
            assertThat(job.stages()).isEmpty();
            return Long.parseLong(job.run().strip()) == waiting;
        });
    }

    @Test
    void withNoOrderNothingRunsAndNothingIsLeft() throws IOException {
        TestJob job = keeper.job("touch ran");
        awaitNothingLeft(job, awaitWaitingProcess(job));
        assertThat(job.stages()).isEmpty();
        assertThat(job.run()).isEmpty();
        assertThat(job.folder.resolve("ran")).exists();
    }

    @Test
    void theOrderWinsWhereItDiffersFromWhatWasForetold() throws IOException {
        TestJob moved = keeper.job("grep Cpus_allowed_list /proc/self/status | cut -f2");
        awaitWaitingProcess(moved);
        moved.cpus = IndexSet.of(TestJob.ALL_CPUS.next(0));
        assertThat(moved.run().strip()).isEqualTo(moved.cpus.toString());

        TestJob changed = keeper.job("echo $1");
        awaitWaitingProcess(changed);
        changed.args = List.of("later");
        assertThat(changed.run()).isEqualTo("later\n");
    }

    @Test
    void aJobThatIsStoppedWhileHeldNeverRuns() throws IOException {
        TestJob job = keeper.job("touch ran");
        long waiting = awaitWaitingProcess(job);
        End end = job.hold().stop().end();
        assertThat(end.cause()).isEqualTo(End.Cause.STOPPED);
        assertThat(end.started()).isNull();
        keeper.link.send(new ToKeeper.Drop(job.attempt));
        awaitNothingLeft(job, waiting);
    }

    @Test
    void theNextKeeperClearsAwayWhatADeadOneMadeReady() throws IOException {
        try (var own = new TestKeeper().start()) {
            keeper = own;
            TestJob job = own.job("touch ran");
            long waiting = awaitWaitingProcess(job);
            own.kill();
            assertThat(own.start().inventory().attempts()).isEmpty();
            awaitNothingLeft(job, waiting);
        }
    }
}
