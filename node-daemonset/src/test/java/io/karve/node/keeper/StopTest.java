package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.node.End;
import io.karve.core.node.Holding;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

class StopTest {
    private TestKeeper keeper;

    @BeforeEach
    void findKeeper() throws IOException {
        keeper = TestKeeper.shared();
    }

    @Test
    void stopReachesDaemonsTooAndLeavesALineInTheErrorFile() throws IOException {
        TestJob job = keeper.job("setsid sleep 999 & echo $! >pid; wait");
        job.error = "err";
        long daemon = job.start().awaitPid("pid");
        End end = job.stop().end();
        assertThat(end.cause()).isEqualTo(End.Cause.STOPPED);
        assertThat(end.exit()).hasToString("0:15");
        assertThat(TestKeeper.runs(daemon)).isFalse();
        assertThat(job.awaitLine("err"))
                .matches(
                        "karve: error: \\*\\*\\* JOB " + job.attempt.job() + " ON n1 CANCELLED AT [-0-9T:]+ \\*\\*\\*");
    }

    @RepeatedTest(8)
    void scriptHearsOfAStopBeforeTheChildrenThatItWaitsFor() throws IOException {
        TestJob job = keeper.job(
                "exec bash -c 'for _ in {1..100}; do sleep 999 & done; trap \"echo caught >said\" TERM; echo $$ >pid; wait -n'");
        job.start().awaitPid("pid");
        job.stop().end();
        assertThat(job.read("said")).isEqualTo("caught\n");
    }

    @Test
    void childMayFinishItsWorkInTheGraceAfterTheScriptHasDied() throws IOException {
        TestJob job = keeper.job(
                "(trap 'until [ -e go ]; do sleep 0.01; done; echo saved >saved; exit' TERM; echo $$ >pid; sleep 999 & wait) & wait");
        long script = job.start().awaitPid("pid");
        job.stop().await(Holding.Stage.STOPPING);
        TestKeeper.eventually(() -> !TestKeeper.runs(script));
        job.go();
        job.end();
        assertThat(job.read("saved")).isEqualTo("saved\n");
    }

    @Test
    void timeLimitSendsTermAndThenKillAfterTheGrace() throws IOException {
        TestJob job = keeper.job("trap 'echo got TERM' TERM; while :; do sleep 999 & wait; done");
        job.seconds = 1;
        job.grace = Duration.ofSeconds(1);
        End end = job.start().end();
        assertThat(end.cause()).isEqualTo(End.Cause.TIME_LIMIT);
        assertThat(end.exit()).hasToString("0:9");
        assertThat(Duration.between(end.started(), end.at())).isBetween(Duration.ofSeconds(2), Duration.ofMillis(2999));
        assertThat(job.read("out")).contains("DUE TO TIME LIMIT", "got TERM");
    }

    @Test
    void heldShareEndsWithNoExitWhenStopped() throws IOException {
        TestJob job = keeper.job("touch ran").hold().stop().start();
        assertThat(job.end())
                .extracting(End::cause, End::exit, End::started)
                .containsExactly(End.Cause.STOPPED, null, null);
        assertThat(job.folder).isEmptyDirectory();
    }
}
