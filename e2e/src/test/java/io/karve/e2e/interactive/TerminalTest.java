package io.karve.e2e.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.LabTest;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** srun --pty, salloc and sattach in a real terminal. */
class TerminalTest extends LabTest {
    private static final String REQUEST = " -J do_not_kill --gres=gpu:2 -w n2 -c 4 --pty";

    private final Pane pane = Pane.open(sh);

    @AfterEach
    void closeTheTerminal() {
        pane.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"srun", "kubectl karve srun"})
    void shellHasARealTerminalAndEndsWithItsPane(String srun) {
        String id = pane.startShell(srun + REQUEST);
        assertThat(sh.out("squeue -h -o '%j %N %C %t' -j " + id)).isEqualTo("do_not_kill n2 4 R");
        pane.type("echo $SLURMD_NODENAME $CUDA_VISIBLE_DEVICES $(stty size </dev/tty)");
        pane.awaitText("n2 0,1 40 120");

        pane.type("sh -c 'echo sleep$((1 + 1)); exec sleep 999'");
        pane.awaitText("sleep2");
        pane.press("C-z");
        pane.awaitText("Stopped");
        pane.type("clear; fg");
        sh.awaitOutput("ps -o stat= --ppid $(<shell) | cut -c1", "S");
        pane.press("C-c");
        pane.type("echo status $?");
        pane.awaitText("status 130");

        sh.out("seq 500 >lines");
        pane.type("less " + sh.dir() + "/lines");
        pane.awaitFullScreen(true);
        pane.resize(50, 100);
        pane.awaitText("\n49\n");
        pane.press("G");
        pane.awaitText("\n500\n");
        pane.press("q");
        pane.awaitFullScreen(false);

        pane.kill();
        assertFreed(id);
    }

    @ParameterizedTest
    @Tag("accept")
    @ValueSource(strings = {"srun", "kubectl karve srun"})
    void idleShellLivesOnThroughRestartsOfEveryAgentAndTheOperator(String srun) {
        String id = pane.startShell(srun + REQUEST);
        pane.type("less " + sh.dir() + "/rc; echo back $((6 * 7))");
        pane.awaitFullScreen(true);
        assertThat(sh.out("sleep 125; squeue -h -o %t -j " + id)).isEqualTo("R");

        List<String> programs = List.of("operator", "agent-n1", "agent-n2", "agent-n3", "agent-n4");
        programs.forEach(name -> lab.dev("kill " + name).orFail());
        pane.press("q");
        programs.forEach(name -> lab.dev("start " + name).orFail());

        pane.awaitText("back 42");
        pane.type("exit 7");
        assertThat(sh.awaitEnd(id)).isEqualTo("FAILED|7:0");
    }

    @ParameterizedTest
    @Tag("accept")
    @CsvSource({"srun,KILL,CANCELLED", "srun,TERM,FAILED", "kubectl-karve srun,KILL,CANCELLED"})
    void killedSrunFreesItsJobAndRestoresTheTerminal(String srun, String signal, String state) {
        // Under a script, since a shell at a prompt would restore the terminal by itself.
        sh.write("wrapper", """
                before=$(stty -g)
                "$@" <&0 &
                echo $! >pid
                wait
                until [ "$(stty -g)" = "$before" ]; do sleep 0.1; done
                echo restored
                """);
        String id = pane.startShell("bash wrapper " + srun + " --pty");
        sh.out("kill -" + signal + " $(<pid)");
        pane.awaitText("restored");
        assertThat(sh.awaitEnd(id)).startsWith(state);
    }

    @Test
    void closedTerminalEndsTheJobEvenIfNoSignalSaysSo() {
        String id = pane.startShell("env --ignore-signal=HUP srun -w n2 --pty");
        pane.kill();
        assertFreed(id);
    }

    @Test
    void sallocGivesAShellWhoseExitIsTheJobs() {
        pane.type("salloc -N2");
        pane.awaitText("salloc: Granted job allocation");
        pane.type(
                "echo $SLURM_JOB_ID >id; PROMPT_COMMAND='touch prompt'; srun sh -c 'touch up$SLURM_PROCID; sleep 999'");
        sh.awaitFile("up0");
        sh.awaitFile("up1");
        pane.press("C-c");
        pane.awaitText("Interrupt");
        // Until then srun would take what is typed.
        sh.awaitFile("prompt");
        String id = sh.read("id").strip();
        assertThat(sh.out("squeue -h -o '%j %t' -j " + id)).isEqualTo("interactive R");
        pane.type("exit 4");
        pane.awaitText("salloc: Relinquishing job allocation " + id);
        assertThat(sh.awaitEnd(id)).isEqualTo("FAILED|4:0");
    }

    @Test
    void shellJoinsABatchJobAndSattachSharesIt() {
        String id = sh.submit("-w n3 --wrap 'srun sleep 999'");
        sh.awaitState(id, "RUNNING");
        assertThat(pane.startShell("srun --jobid " + id + " --overlap --pty")).isEqualTo(id);
        try (Pane second = Pane.open(lab.shell())) {
            second.type("sattach --pty " + id + "." + sh.read("step").strip() + "; echo left with $?");
            second.awaitText("inside>");
            second.type("echo $((6 * 7)) on $SLURMD_NODENAME; exit 3");
            second.awaitText("42 on n3");
            second.awaitText("left with 3");
        }
        pane.awaitText("42 on n3");
        assertThat(sh.out("squeue -h -o %t -j " + id)).isEqualTo("R");
    }

    private void assertFreed(String id) {
        sh.awaitEnd(id);
        assertThat(sh.out("sinfo -h -n n2 -o %t")).isEqualTo("idle");
        assertThat(sh.run("ls -d /proc/$(<shell)").out()).isEmpty();
    }
}
