package io.karve.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.AfterEach;

/** A test on the shared lab, which it leaves with an empty queue. */
public abstract class LabTest {
    protected final TestLab lab = TestLab.shared();
    protected final Shell sh = lab.shell();

    @AfterEach
    void emptyTheQueue() {
        sh.run("squeue -h -o %i | xargs -r scancel");
        sh.awaitOutput("squeue -h 2>&1", "");
    }

    /** A script that runs until the file of this name appears. */
    protected static String until(String file) {
        return "until [ -e " + file + " ]; do sleep 0.1; done";
    }

    protected static void needsRoot() {
        assumeTrue(TestLab.AS_ROOT, "needs root, for cgroups and further users");
    }
}
