package io.karve.chaos.check;

import static io.karve.chaos.check.Evidence.FAULTS;
import static io.karve.chaos.check.Evidence.LEFTOVERS;
import static io.karve.chaos.check.Evidence.MARKS;
import static io.karve.chaos.check.Evidence.SACCT;
import static io.karve.chaos.check.Evidence.SUBMISSIONS;
import static io.karve.chaos.check.Violation.Kind.BROKEN_STEP;
import static io.karve.chaos.check.Violation.Kind.ID_REUSED;
import static io.karve.chaos.check.Violation.Kind.LEFT_OVER;
import static io.karve.chaos.check.Violation.Kind.LOST;
import static io.karve.chaos.check.Violation.Kind.RAN_TWICE;
import static io.karve.chaos.check.Violation.Kind.SHARED;
import static io.karve.chaos.check.Violation.Kind.TOO_EARLY;
import static io.karve.chaos.check.Violation.Kind.WRONG_END;
import static io.karve.chaos.check.Violation.Kind.WRONG_RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test spoils the evidence of a sound campaign in one way. */
class CheckerTest {
    @TempDir
    Path folder;

    @BeforeEach
    void soundCampaign() throws IOException {
        Files.writeString(SUBMISSIONS.in(folder), """
                plain true 1 0 1 - NOTHING
                child true 2 0 1 plain NOTHING
                gang true 3 0 2 - NOTHING
                again true 4 0 1 - NOTHING
                array true 5 2 1 - SCANCEL
                orphan true 8 0 1 - NOTHING
                unanswered false - 0 1 - NOTHING
                """);
        Files.writeString(MARKS.in(folder), """
                start script plain - 1 0 a n1 0-1 0 10000000 -
                end script plain - 1 0 a n1 0-1 0 12000000 0:0
                start script child - 2 0 b n1 1 0 13000000 -
                end script child - 2 0 b n1 1 0 14000000 3:0
                start script gang - 3 0 c n2 0 - 10000000 -
                start task gang - 3 0 c n2 0 - 11000000 -
                start task gang - 3 0 c n3 0 - 11000000 -
                end task gang - 3 0 c n2 0 - 12000000 0:0
                end task gang - 3 0 c n3 0 - 12000000 0:0
                end script gang - 3 0 c n2 0 - 13000000 0:0
                start script again - 4 0 d n3 1 - 10000000 -
                requeue script again - 4 0 d n3 1 - 11000000 -
                end script again - 4 0 d n3 1 - 12000000 0:15
                start script again - 4 1 e n1 0 1 13000000 -
                end script again - 4 1 e n1 0 1 14000000 0:0
                start script array 0 6 0 f n4 0 - 10000000 -
                end script array 0 6 0 f n4 0 - 11000000 0:9
                start script orphan - 8 0 g n5 0 - 10000000 -
                end script orphan - 8 0 g n5 0 - 15000000 0:0
                """);
        Files.writeString(SACCT.in(folder), """
                plain|1|1|0|COMPLETED|0:0|None|n1|9|12
                child|2|2|0|FAILED|3:0|NonZeroExitCode|n1|9|14
                gang|3|3|0|COMPLETED|0:0|None|n[2-3]|9|13
                again|4|4|0|REQUEUED|0:15|None|n3|9|12
                again|4|4|1|COMPLETED|0:0|None|n1|9|14
                array|5_0|6|0|FAILED|0:9|RaisedSignal|n4|9|11
                array|5_1|7|0|CANCELLED by 7|0:0|None|None assigned|9|11
                orphan|8|8|0|FAILED|0:0|ExitStatusLost|n5|9|15
                """);
        Files.writeString(FAULTS.in(folder), "KILL_KEEPER keeper-n5 1970-01-01T00:00:15Z 1970-01-01T00:00:15Z\n");
        Files.writeString(LEFTOVERS.in(folder), "");
    }

    private void spoil(Evidence evidence, String regex, String replacement) throws IOException {
        String before = Files.readString(evidence.in(folder));
        assertThat(before).containsPattern(regex);
        Files.writeString(evidence.in(folder), before.replaceAll(regex, replacement));
    }

    private List<Violation.Kind> found() throws IOException {
        return new Checker(folder).violations().stream().map(Violation::kind).toList();
    }

    @Test
    void aSoundCampaignPasses() throws IOException {
        assertThat(found()).isEmpty();
    }

    @Test
    void anAcceptedJobThatVanishedIsLost() throws IOException {
        spoil(SUBMISSIONS, "unanswered false -", "unanswered true 9");
        assertThat(found()).containsExactly(LOST);
    }

    @Test
    void aJobThatIsRecordedAndNeverRanIsLost() throws IOException {
        spoil(MARKS, ".* child .*\n", "");
        assertThat(found()).containsExactly(LOST);
    }

    @Test
    void aSecondStartNeedsARequeue() throws IOException {
        spoil(MARKS, "requeue .*\n", "");
        assertThat(found()).containsExactly(RAN_TWICE);
    }

    @Test
    void aRequeueDoesNotExcuseTwoStartsOfOneAttempt() throws IOException {
        spoil(MARKS, "again - 4 1", "again - 4 0");
        assertThat(found()).containsExactly(RAN_TWICE);
    }

    @Test
    void aTaskOfAStepMayNotStartTwice() throws IOException {
        spoil(MARKS, "start task gang - 3 0 c n3.*\n", "$0$0");
        assertThat(found()).containsExactly(RAN_TWICE);
    }

    @Test
    void twoJobsMayNotHaveOneId() throws IOException {
        spoil(MARKS, "child - 2", "child - 3");
        assertThat(found()).contains(ID_REUSED);
    }

    @Test
    void aCoreThatATaskOfAGangHoldsMayNotBeShared() throws IOException {
        spoil(MARKS, "d n3 1", "d n3 0");
        assertThat(found()).containsExactly(SHARED);
    }

    @Test
    void aGpuMayNotBeShared() throws IOException {
        spoil(MARKS, "e n1 0 1", "e n1 0 0,1");
        assertThat(found()).containsExactly(SHARED);
    }

    @Test
    void aFalseExitCodeIsNamedWithTheFaultsThatWereNear() throws IOException {
        spoil(SACCT, "3:0", "4:0");
        spoil(SACCT, "n1\\|9\\|14", "n1|9|16");
        var checker = new Checker(folder);
        assertThat(checker.violations().stream().map(checker::describe))
                .singleElement()
                .asString()
                .contains("WRONG_END child", "4:0", "3:0", "near KILL_KEEPER keeper-n5");
    }

    @Test
    void aStateMustAgreeWithItsExitCode() throws IOException {
        spoil(SACCT, "FAILED\\|3:0", "COMPLETED|3:0");
        assertThat(found()).containsExactly(WRONG_END);
    }

    @Test
    void onlyTheDeathOfItsOwnKeeperMayLoseAnExit() throws IOException {
        spoil(FAULTS, "keeper-n5", "keeper-n4");
        assertThat(found()).containsExactly(WRONG_END);
    }

    @Test
    void aJobMayNotBeStoppedUnasked() throws IOException {
        spoil(SACCT, "FAILED\\|3:0", "CANCELLED|3:0");
        assertThat(found()).containsExactly(WRONG_END);
    }

    @Test
    void aStepMustRunOnEveryNode() throws IOException {
        spoil(MARKS, "end task gang - 3 0 c n3.*\n", "");
        assertThat(found()).containsExactly(BROKEN_STEP);
    }

    @Test
    void aStepMayNotBreakWhileTheKeepersLive() throws IOException {
        spoil(MARKS, "13000000 0:0", "13000000 1:0");
        spoil(SACCT, "gang\\|3\\|3\\|0\\|COMPLETED\\|0:0", "gang|3|3|0|FAILED|1:0");
        assertThat(found()).containsExactly(BROKEN_STEP);
    }

    @Test
    void aChildMayNotStartBeforeItsParentHasEnded() throws IOException {
        spoil(MARKS, "b n1 1 0 13000000", "b n6 1 0 11000000");
        assertThat(found()).containsExactly(TOO_EARLY);
    }

    @Test
    void aJobThatRanNeedsARecord() throws IOException {
        spoil(SACCT, "array\\|5_0.*\n", "");
        assertThat(found()).containsExactly(WRONG_RECORDS);
    }

    @Test
    void anAttemptMayNotHaveTwoRecords() throws IOException {
        spoil(SACCT, "child.*\n", "$0$0");
        assertThat(found()).containsExactly(WRONG_RECORDS);
    }

    @Test
    void aRecordNeedsASubmission() throws IOException {
        spoil(SUBMISSIONS, "orphan.*\n", "");
        assertThat(found()).containsExactly(WRONG_RECORDS);
    }

    @Test
    void nothingMayBeLeft() throws IOException {
        spoil(LEFTOVERS, "^", "process 77 sleep\n");
        assertThat(found()).containsExactly(LEFT_OVER);
    }
}
