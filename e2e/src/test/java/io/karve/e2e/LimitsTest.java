package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest extends LabTest {
    private static final String OPEN_GPUS =
            "cd $KARVE_LAB_GPUS; for d in nvidia*; do (: <$d) 2>/dev/null && echo $d; done; echo \"[$CUDA_VISIBLE_DEVICES]\"";

    @Test
    void jobOpensItsOwnGpuAndNoOther() {
        needsRoot();
        sh.write("gpus", OPEN_GPUS);
        String holder = sh.submit("-w n1 --gres=gpu:1 --wrap 'sh gpus; touch looked; sleep 999'");
        sh.awaitFile("looked");
        assertThat(sh.output(holder)).isEqualTo("nvidia0\n[0]");
        assertThat(sh.outputOf("-w n1 --gres=gpu:V100:1 --wrap 'srun sh gpus'")).isEqualTo("nvidia1\n[0]");
        assertThat(sh.outputOf("-w n2 --gres=gpu:2 gpus")).isEqualTo("nvidia0\nnvidia1\n[0,1]");
        assertThat(sh.outputOf("-w n1 --export=ALL,CUDA_VISIBLE_DEVICES=0 gpus"))
                .isEqualTo("[]");
    }

    @Test
    void childThatPassesTheMemoryLimitMakesTheJobOutOfMemory() {
        needsRoot();
        String id = sh.submit("--mem=50M --wrap 'head -c 300M /dev/zero | tail >/dev/null; exit 0'");
        assertThat(sh.awaitEnd(id)).startsWith("OUT_OF_MEMORY");
        assertThat(sh.out("karve explain " + id)).contains("--mem");
    }

    @Test
    void exitCodeAndSignalAreToldApart() {
        assertThat(sh.awaitEnd(sh.submit("--wrap 'exit 143'"))).isEqualTo("FAILED|143:0");
        assertThat(sh.awaitEnd(sh.submit("--wrap 'kill -TERM $$'"))).isEqualTo("FAILED|0:15");
    }

    @Test
    void timeLimitIsKeptToTheSecondAndKillFollowsTerm() {
        sh.write(
                "job.sh",
                "#!/bin/bash\ntrap 'echo TERM $SECONDS' TERM\nwhile :; do sleep 0.1; echo $SECONDS >alive; done 2>/dev/null\n");
        String id = sh.submit("-t 0:02 job.sh");
        assertThat(sh.awaitEnd(id)).startsWith("TIMEOUT");
        assertThat(sh.output(id)).containsPattern("TERM [123]\\b").contains("TIME LIMIT");
        assertThat(sh.out("sacct -nP -o exitcode -j " + id + " | tail -n 1")).isEqualTo("0:9");
    }

    @Test
    @Tag("accept")
    void killComesThirtySecondsAfterTermByDefault() {
        try (TestLab own = TestLab.empty()) {
            own.dev("up --nodes 1").orFail();
            Shell shell = own.shell();
            shell.write("job.sh", "#!/bin/bash\ntrap '' TERM\nwhile :; do echo $SECONDS >>alive; sleep 0.1; done\n");
            assertThat(shell.awaitEnd(shell.submit("-t 0:02 job.sh"))).startsWith("TIMEOUT");
            assertThat(Integer.parseInt(shell.out("tail -n 1 alive"))).isBetween(31, 33);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void daemonisedProcessEndsWithItsJob(boolean cancelled) {
        String id = sh.submit("--wrap 'setsid sh -c \"echo \\$\\$ >pid; exec sleep 999\" & " + until("go") + "'");
        sh.awaitFile("pid");
        sh.out(cancelled ? "scancel " + id : "touch go");
        assertThat(sh.awaitEnd(id)).startsWith(cancelled ? "CANCELLED" : "COMPLETED");
        assertThat(sh.run("grep -a sleep /proc/$(<pid)/cmdline").out()).isEmpty();
    }

    @Test
    void stepsOfAJobShareASharedMemoryFolderThatNoOneElseSees() {
        needsRoot();
        String id = sh.submit(
                "-w n1 --wrap 'echo mine >/dev/shm/karve-test; srun cat /dev/shm/karve-test; touch made; sleep 999'");
        sh.awaitFile("made");
        assertThat(sh.output(id)).isEqualTo("mine");
        assertThat(sh.outputOf("-w n1 --wrap 'ls -A /dev/shm'")).isEmpty();
    }
}
