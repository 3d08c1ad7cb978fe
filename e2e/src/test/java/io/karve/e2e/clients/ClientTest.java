package io.karve.e2e.clients;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A test of a real workflow tool, which a user runs from its sample on two nodes of four cores. */
@Tag("accept")
@Tag("clients")
abstract class ClientTest {
    private static TestLab lab;

    final Shell sh = lab.shell(TestLab.USER);

    @BeforeAll
    static void startTheLab() {
        assumeTrue(TestLab.AS_ROOT, "needs root, for a network that has only loopback");
        if (lab == null) {
            lab = TestLab.offline();
            lab.dev("up --nodes 2 --cores 4").orFail();
        }
    }

    @BeforeEach
    void copyTheSamples() {
        lab.shell().out("cp %s/* %s".formatted(Layout.checkout().resolve("samples/workflow-tools"), sh.dir()));
    }

    @AfterEach
    void emptyTheQueue() {
        sh.out("scancel --me");
        awaitEmptyQueue();
    }

    void awaitEmptyQueue() {
        sh.awaitOutput("squeue -h 2>&1", "");
    }

    /** What a command prints, with the tools' Python on PATH. */
    String withTools(String command) {
        return sh.out("PATH=%s/clients/bin:$PATH\n%s".formatted(System.getenv("KARVE_TOOLS"), command));
    }

    /** The rest of the line that starts with this word. */
    static String after(String word, String output) {
        return output.lines()
                .filter(line -> line.startsWith(word + " "))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no line starts with " + word + " in:\n" + output))
                .substring(word.length() + 1);
    }
}
