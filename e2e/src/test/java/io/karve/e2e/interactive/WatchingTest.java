package io.karve.e2e.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import io.karve.lab.Ran;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** smap, and the line of a command that waits, in a real terminal. */
class WatchingTest extends LabTest {
    private final Pane pane = Pane.open(sh);

    @AfterEach
    void closeTheTerminal() {
        pane.close();
    }

    private void awaitTerminalAsItWas() {
        pane.awaitFullScreen(false);
        sh.awaitOutput("stty -g -F $(<tty) | cmp - before && echo same", "same");
    }

    /** With a shell that reads lines, and so leaves the terminal's settings alone. */
    private void startMap(String command) {
        pane.type("tty >tty; stty -g >before; sh -c '" + command
                + " </dev/fd/3 & echo $! >pid; wait $!; echo status $? >end; read x' 3<&0");
        pane.awaitFullScreen(true);
        pane.awaitText("n4 [........] idle 0/8 gpu 0/2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"smap", "kubectl karve sview"})
    void mapFollowsTheQueueAndTheWindow(String command) {
        startMap(command);
        sh.submit("-J $'fold\\xe2\\x80\\xaeing' -w n2 -c 4 --wrap 'sleep 999'");
        pane.awaitText("n2 [####....] mixed 4/8");
        pane.awaitText("fold?ing");
        pane.resize(8, 44);
        pane.awaitText("n1 .5..");
        pane.press("q");
        awaitTerminalAsItWas();
        sh.awaitOutput("cat end", "status 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void mapThatIsKilledLeavesTheTerminalAsItWas(String signal) {
        startMap("smap");
        sh.out("kill -" + signal + " $(<pid)");
        awaitTerminalAsItWas();
    }

    @Test
    void waitIsExplainedOnATerminal() {
        waitIsExplainedAndThenErased("sbatch -H -W --wrap true");
    }

    @ParameterizedTest
    @Tag("accept")
    @ValueSource(
            strings = {
                "srun -H true",
                "salloc -H true",
                "kubectl karve srun -H true",
                "karve logs -f $(sbatch -H --parsable --wrap 'echo out')",
                "echo true | qsub -h -W block=true",
                "bsub -H -K true",
                "bsub -H -I true"
            })
    void waitIsExplainedAndThenErased(String command) {
        pane.type(command + "; echo status $?");
        pane.awaitText("has waited 0:");
        pane.awaitText("(JobHeldUser) ");
        sh.out("scontrol release $(squeue -h -o %i)");
        pane.awaitText("status 0");
        assertThat(pane.text()).doesNotContain("has waited", "has run");
    }

    @Test
    @Tag("accept")
    void lineIsErasedAfterAnInterrupt() {
        pane.resize(40, 50);
        pane.type("srun -H true; echo status $?");
        pane.awaitText("has waited 0:");
        pane.press("C-c");
        pane.awaitText("status 1");
        assertThat(pane.text()).doesNotContain("has waited");
    }

    @Test
    void waitIsSilentInAFileAndInTheBackground() {
        pane.type("sbatch -W --wrap 'sleep 2.5' & sbatch -W --wrap 'sleep 2.5' 2>errors; wait; echo status $?");
        pane.awaitText("status 0");
        assertThat(pane.text()).doesNotContain("has run");
        assertThat(sh.read("errors")).isEmpty();
    }

    @Test
    void kubectlShowsAUsersTextAsText() {
        sh.write(
                "job.yaml",
                "---\n{apiVersion: karve.io/v1, kind: Job, metadata: {name: odd}, spec: {script: hostname, partition: \"no\\u202ene\"}}");
        Ran applied = sh.run("kubectl apply -f job.yaml");
        assertThat(applied.status()).as(applied.err()).isZero();
        sh.awaitOutput("kubectl get kjob odd -o wide | grep -o 'no?ne' | wc -l", "2");
        sh.out("kubectl delete kjob odd");
    }
}
