package io.karve.node.keeper;

import static io.karve.node.keeper.TestKeeper.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.node.End;
import io.karve.core.node.Holding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ScratchTest {
    private final TestKeeper keeper = TestKeeper.shared();

    ScratchTest() throws IOException {}

    @Test
    void scriptAndStepsShareAFolderThatIsTheUsersAlone() throws IOException {
        TestJob job = keeper.job("echo mine >$TMPDIR/file; stat -c '%U %a %n' $TMPDIR >seen; sleep 999");
        job.environment = job.environment.with("TMPDIR", "/of/the/login/node");

        String seen = job.start().awaitLine("seen");

        assertThat(seen).startsWith("ada 700 " + keeper.root + "/tmp/job-" + job.attempt);
        assertThat(job.step(0, "cat $TMPDIR/file").spawn(1).finish().out(0)).isEqualTo("mine\n");
        job.stop().end();
        eventually(() -> Files.notExists(Path.of(seen.substring("ada 700 ".length()))));
    }

    @Test
    void itGoesWithLockedFoldersAndWithoutWhatItsLinksLeadTo() throws IOException {
        TestJob job = keeper.job("""
                mkdir -p kept $TMPDIR/a/b; echo >kept/file; echo >$TMPDIR/a/b/c; ln -s $PWD/kept $TMPDIR/a/link
                chmod 0 $TMPDIR/a/b $TMPDIR/a; chmod 500 $TMPDIR; echo $TMPDIR""");

        Path folder = Path.of(job.run().strip());

        eventually(() -> Files.notExists(folder));
        assertThat(job.folder.resolve("kept/file")).exists();
    }

    @Test
    void aNameThatAnotherUserTookFirstIsTakenBack() throws IOException {
        TestJob earlier = keeper.job("echo $TMPDIR");
        String pattern = earlier.run().strip();
        TestJob job = keeper.job("stat -c '%U %F' $TMPDIR; ls -A $TMPDIR");
        Path link = Path.of(pattern.replace("job-" + earlier.attempt, "job-" + job.attempt));
        Files.createSymbolicLink(link, keeper.root.resolve("bob"));

        assertThat(job.run()).isEqualTo("ada directory\n");
        assertThat(Files.getAttribute(keeper.root.resolve("bob"), "unix:uid")).isEqualTo(41002);

        TestJob next = keeper.job("stat -c %a $TMPDIR");
        Path open = Files.createDirectory(Path.of(pattern.replace("job-" + earlier.attempt, "job-" + next.attempt)));
        Files.setAttribute(open, "unix:mode", 0777);
        Files.setAttribute(open, "unix:uid", 41001);
        assertThat(next.run()).isEqualTo("700\n");
    }

    @Test
    void theNextKeeperRemovesItAndAMissingParentIsTheNodesFault() throws IOException {
        try (var own = new TestKeeper().start()) {
            TestJob job = own.job("echo >$TMPDIR/file; echo $TMPDIR >seen; until [ -e go ]; do sleep 0.01; done");
            job.start().await(Holding.Stage.RUNNING);
            Path folder = Path.of(job.awaitLine("seen"));
            own.kill();
            job.go();
            own.start();
            eventually(() -> Files.notExists(folder));

            Files.delete(folder.getParent());
            End end = own.job("true").start().end();
            assertThat(end.cause()).isEqualTo(End.Cause.NODE_FAULT);
            assertThat(end.message())
                    .isEqualTo("cannot make the job's TMPDIR in " + folder.getParent() + ": no such folder");
        }
    }
}
