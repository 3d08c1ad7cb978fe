package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Checkpoint;
import io.karve.core.job.CheckpointCall;
import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.Timing;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.keeper.ToKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointsTest {
    private static final String LOOP = "echo $$ >pid; until [ -e go ]; do sleep 0.05; done";
    private static final String SAVING = "trap 'echo saved >>saves; touch $KARVE_CHECKPOINT_DONE' USR1; " + LOOP;

    private static TestJob job(TestKeeper keeper, String script, String... options) throws IOException {
        TestJob job = keeper.job(script);
        job.options = Stream.of(options)
                .map(option -> option.split("=", 2))
                .collect(Collectors.toMap(pair -> "checkpoint" + pair[0], pair -> pair[1]));
        return job;
    }

    private static void call(TestKeeper keeper, TestJob job, int number, CheckpointCall.Purpose purpose) {
        var call = new CheckpointCall(number, purpose, HostList.EMPTY);
        keeper.link.send(
                new ToKeeper.Retime(job.attempt, new Timing(TimeLimit.UNLIMITED, false, Timing.Yield.NOT, call)));
    }

    private static Checkpoint answer(TestKeeper keeper, TestJob job, int number) {
        Supplier<Optional<Checkpoint>> found = () -> keeper.progress(job.attempt).stream()
                .flatMap(holding -> Stream.ofNullable(holding.checkpoint()))
                .filter(taken -> taken.answers() == number)
                .findFirst();
        TestKeeper.eventually(() -> found.get().isPresent());
        return found.get().orElseThrow();
    }

    @Test
    void checkpointsComeByTheIntervalAndTheJobEndsAsItWould() throws IOException {
        TestJob job =
                job(TestKeeper.shared(), SAVING, "Signal=USR1", "Interval=1s").start();
        TestKeeper.eventually(() -> job.read("saves").lines().count() >= 2);
        job.go();
        assertThat(job.end().cause()).isEqualTo(End.Cause.EXITED);
        assertThat(job.read("out")).isEmpty();
    }

    @Test
    void aJobIsStoppedBeforeItsLimitOnceItHasSavedUntilItsRestartsAreUsedUp() throws IOException {
        TestJob first = job(TestKeeper.shared(), SAVING, "Signal=USR1", "Restarts=1");
        TestJob last = job(TestKeeper.shared(), SAVING, "Signal=USR1", "Restarts=1");
        first.seconds = 4;
        last.seconds = 4;
        last.restarts = 1;
        first.start();
        last.start();
        assertThat(first.end().cause()).isEqualTo(End.Cause.CHECKPOINTED);
        assertThat(first.await(Holding.Stage.ENDED).checkpoint().leave()).isEqualTo(Checkpoint.Leave.TIME_LIMIT);
        assertThat(first.read("out")).contains("AFTER A CHECKPOINT ***");
        assertThat(last.end().cause()).isEqualTo(End.Cause.TIME_LIMIT);
        assertThat(last.read("saves")).isEqualTo("saved\n");
    }

    @Test
    void aVictimGetsItsCheckpointSignalInPlaceOfTermAndMayExitOnceItHasSaved() throws IOException {
        TestKeeper keeper = TestKeeper.shared();
        TestJob job = job(keeper, "trap 'touch $KARVE_CHECKPOINT_DONE; exit 3' USR1; " + LOOP, "Signal=USR1")
                .start();
        job.awaitPid("pid");
        keeper.link.send(
                new ToKeeper.Retime(job.attempt, new Timing(TimeLimit.UNLIMITED, false, Timing.Yield.AFTER_GRACE)));
        assertThat(job.end().cause()).isEqualTo(End.Cause.CHECKPOINTED);
    }

    @Test
    void theCommandRunsAsTheUserInTheJobAlsoUnderANewKeeper() throws IOException {
        try (var keeper = new TestKeeper().start()) {
            TestJob job = job(
                    keeper,
                    LOOP,
                    "Command=echo $(id -un) $WORD $KARVE_CHECKPOINT_DIR; cmp /proc/$$/cgroup /proc/$KARVE_SCRIPT_PID/cgroup",
                    "Dir=saved/%u");
            job.environment = job.environment.with("WORD", "kept");
            job.start().awaitPid("pid");
            call(keeper, job, 1, CheckpointCall.Purpose.SAVE);
            assertThat(answer(keeper, job, 1).failure()).isNull();
            keeper.kill();
            keeper.start();
            call(keeper, job, 2, CheckpointCall.Purpose.MIGRATE);
            assertThat(job.end().cause()).isEqualTo(End.Cause.CHECKPOINTED);
            assertThat(job.read("out").lines().filter(line -> line.startsWith("ada")))
                    .containsExactlyElementsOf(Collections.nCopies(2, "ada kept " + job.folder.resolve("saved/ada")));
            assertThat(Files.getAttribute(job.folder.resolve("saved/ada"), "unix:uid"))
                    .isEqualTo(41001);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Command=exit 7, its command exited with code 7",
        "Command=sleep 999, its command did not end within the --checkpoint-timeout of 0:02",
        "Signal=USR1, the script does not catch USR1",
        "Signal=USR2, $KARVE_CHECKPOINT_DONE was not made after USR2"
    })
    void aJobWhoseCheckpointFailsIsToldWhyAndIsNotMoved(String how, String words) throws IOException {
        TestKeeper keeper = TestKeeper.shared();
        TestJob job = job(keeper, "trap : USR2; " + LOOP, how, "Timeout=2s").start();
        job.awaitPid("pid");
        call(keeper, job, 1, CheckpointCall.Purpose.MIGRATE);
        assertThat(answer(keeper, job, 1).failure()).contains(words);
        job.go();
        assertThat(job.end().exit()).isEqualTo(Exit.SUCCESS);
        assertThat(job.read("out")).contains("CHECKPOINT FAILED", words);
    }

    @Test
    void aFolderThatTheUserMayNotMakeFailsTheLaunch() throws IOException {
        TestKeeper keeper = TestKeeper.shared();
        End end = job(keeper, "true", "Signal=USR1", "Dir=" + keeper.root.resolve("others"))
                .start()
                .end();
        assertThat(end.cause()).isEqualTo(End.Cause.LAUNCH_FAILED);
        assertThat(end.message()).contains("cannot make the checkpoint folder");
    }
}
