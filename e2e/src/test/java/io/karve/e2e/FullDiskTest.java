package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.lab.Layout;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("accept")
class FullDiskTest {
    /** Steps' names are journalled, so these outgrow the block that the journal has begun. */
    private static final String STEPS = "for i in 1 2 3 4 5 6 7 8 9; do srun -J $(printf %0500d 0) true || exit; done";

    @Test
    void jobsOnANodeWhoseDiskIsFullOutliveItsAgentKeeperAndOperator() {
        assumeTrue(TestLab.AS_ROOT, "needs root, to mount a small disk");
        try (TestLab lab = TestLab.empty()) {
            Path state = new Layout(lab.labDir()).state("n1");
            lab.dev("up --nodes 1 --cores 2").orFail();
            Shell sh = lab.shell();
            lab.dev("down").orFail();
            sh.out("mount -t tmpfs -o size=64m,mode=755 state " + state);
            lab.dev("up").orFail();
            String stepping = sh.submit("--wrap 'touch one; " + LabTest.until("step") + "; " + STEPS + "; exit 7'");
            String adopted = sh.submit("--wrap 'echo $$ >two; exec sleep 999'");
            sh.awaitFile("one");
            sh.awaitFile("two");
            String fill = "cat /dev/zero >>" + state + "/ballast";
            assertThat(sh.run(fill).err()).contains("No space left");

            // The node must take a new term and a new certificate before it can report the end.
            lab.dev("kill agent-n1").orFail();
            lab.dev("kill operator").orFail();
            lab.dev("start operator").orFail();
            lab.dev("start agent-n1").orFail();
            sh.write("step", "");
            assertThat(sh.awaitEnd(stepping)).isEqualTo("FAILED|7:0");

            sh.awaitOutput("ls " + state + "/attempts | wc -l", "1");
            assertThat(sh.run(fill).err()).contains("No space left");
            lab.dev("kill keeper-n1").orFail();
            sh.out("scancel " + adopted);
            assertThat(sh.awaitEnd(adopted)).startsWith("CANCELLED");
            assertThat(sh.run("cat /proc/$(<two)/cmdline").out()).isEmpty();
        }
    }
}
