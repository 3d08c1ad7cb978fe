package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.protocol.keeper.ToKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;

class RestartTest {
    private static final String WAIT = "echo $$ >>pid; until [ -e go ]; do sleep 0.02; done; ";

    @Test
    void newAgentHearsOfAnEndThatTheOldOneMissedUntilItIsDropped() throws IOException {
        TestKeeper keeper = TestKeeper.shared();
        TestJob job = keeper.job(WAIT + "exit 3").start();
        long pid = job.awaitPid("pid");
        keeper.link.close();
        job.go();
        TestKeeper.eventually(() -> !TestKeeper.runs(pid));
        keeper.connect();
        assertThat(job.end().exit()).hasToString("3:0");
        assertThat(keeper.connect().inventory().attempts())
                .anyMatch(kept -> kept.launch().attempt().equals(job.attempt));

        keeper.link.send(new ToKeeper.Drop(job.attempt));
        TestKeeper.eventually(() -> !Files.exists(keeper.state.resolve("attempts/" + job.attempt + ".v1.jsonl")));
        assertThat(keeper.connect().inventory().attempts())
                .noneMatch(kept -> kept.launch().attempt().equals(job.attempt));
        assertThat(keeper.state.resolve("scripts/job-" + job.attempt)).doesNotExist();
    }

    @Test
    void secondKeeperOfAStateFolderGivesUp() throws Exception {
        TestKeeper keeper = TestKeeper.shared();
        assertThat(keeper.spawn().waitFor()).isEqualTo(1);
        assertThat(TestJob.read(keeper.state.resolve("keeper.pid"))).isEqualTo(keeper.process.pid() + "\n");
        keeper.job("true").run();
    }

    @Test
    void launchThatItsKeeperDiesUnderStillRunsTheScript() throws Exception {
        try (var keeper = new TestKeeper().start()) {
            TestJob slow = keeper.job("#!/bin/sh\nexec grep SigIgn /proc/self/status");
            keeper.inItsNamespace("mkfifo -m 666 " + slow.folder + "/fifo");
            slow.error = "fifo";
            slow.start();
            TestKeeper.eventually(() -> Files.exists(slow.folder.resolve("out")));

            keeper.kill();
            assertThat(Files.readString(slow.folder.resolve("fifo"))).isEmpty();

            assertThat(slow.read("out")).matches("SigIgn:\\s+0+\n");
            keeper.start();
            assertThat(slow.end().cause()).isEqualTo(End.Cause.EXIT_LOST);
        }
    }

    @Test
    void nextKeeperAdoptsTheJobsOfOneThatDied() throws IOException {
        try (var keeper = new TestKeeper().start()) {
            TestJob ended = keeper.job("exit 4");
            End before = ended.start().end();
            TestJob endsUnseen = keeper.job(WAIT).start();
            TestJob runsOn =
                    keeper.job(WAIT + "setsid sleep 999 & echo $! >daemon").start();
            TestJob held = keeper.job("echo late").hold();
            TestJob withStep = keeper.job("").hold();
            TestStep.number(keeper, withStep.attempt, "a");
            TestStep step = withStep.step(0, WAIT).spawn(1);
            TestJob limited = keeper.job("sleep 999");
            limited.seconds = 1;
            TestJob forgotten = keeper.job("");
            forgotten.seconds = 1;
            forgotten.hold().await(Holding.Stage.HELD);
            long unseen = endsUnseen.awaitPid("pid");
            runsOn.await(Holding.Stage.RUNNING);
            withStep.awaitPid("pid");
            limited.start().await(Holding.Stage.RUNNING);

            keeper.kill();
            keeper.progress(ended.attempt).clear();
            Files.writeString(
                    keeper.state.resolve("attempts/" + runsOn.attempt + ".v1.jsonl"),
                    "\n{\"entry\":{\"En",
                    StandardOpenOption.APPEND);
            // As if it had been held for years, with no word from its first node.
            Path journal = keeper.state.resolve("attempts/" + forgotten.attempt + ".v1.jsonl");
            Files.writeString(journal, Files.readString(journal).replaceFirst("\"at\":\\d+", "\"at\":0"));
            endsUnseen.go();
            TestKeeper.eventually(() -> !TestKeeper.runs(unseen));
            keeper.start();

            assertThat(ended.end()).isEqualTo(before);
            assertThat(endsUnseen.end()).extracting(End::cause, End::exit).containsExactly(End.Cause.EXIT_LOST, null);
            assertThat(limited.end().cause()).isEqualTo(End.Cause.TIME_LIMIT);
            assertThat(forgotten.end().cause()).isEqualTo(End.Cause.TIME_LIMIT);
            assertThat(held.run()).isEqualTo("late\n");

            assertThat(runsOn.start().stages()).endsWith(Holding.Stage.RUNNING);
            runsOn.go();
            assertThat(runsOn.end().cause()).isEqualTo(End.Cause.EXIT_LOST);
            assertThat(runsOn.read("pid").lines()).hasSize(1);
            assertThat(TestKeeper.runs(runsOn.awaitPid("daemon"))).isFalse();

            assertThat(TestStep.number(keeper, withStep.attempt, "b")).isEqualTo(1);
            step.spawn(1);
            withStep.go();
            assertThatThrownBy(step::finish).hasMessageContaining("keeper died");
            assertThat(withStep.read("pid").lines()).hasSize(1);
            assertThat(withStep.stop().end().steps())
                    .extracting(End.StepEnd::cause)
                    .containsExactly(End.Cause.EXIT_LOST);
        }
    }

    @Test
    void rebootAndShutdownEndJobsAsNodeDown() throws IOException {
        try (var keeper = new TestKeeper().start()) {
            TestJob beforeReboot = keeper.job(WAIT).start();
            long pid = beforeReboot.awaitPid("pid");
            keeper.kill();
            beforeReboot.go();
            TestKeeper.eventually(() -> !TestKeeper.runs(pid));
            keeper.setUp = "echo another >$0/boot && mount --bind $0/boot /proc/sys/kernel/random/boot_id";
            keeper.start();
            assertThat(beforeReboot.end())
                    .extracting(End::cause, End::message)
                    .containsExactly(End.Cause.NODE_DOWN, "n1 rebooted");

            TestJob stubborn = keeper.job("trap '' TERM; " + WAIT).start();
            long stubbornPid = stubborn.awaitPid("pid");
            keeper.terminate();
            assertThat(TestKeeper.runs(stubbornPid)).isFalse();
            assertThat(keeper.cgroups()).isNotEmpty().noneMatch(Files::exists);
            keeper.progress(stubborn.attempt).clear();
            keeper.start();
            assertThat(stubborn.end())
                    .extracting(End::cause, End::message)
                    .containsExactly(End.Cause.NODE_DOWN, "n1 was shut down");
        }
    }
}
