package io.karve.e2e.resources;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the resources tell someone who has only kubectl. */
class KubectlTest {
    private final Shell sh = TestLab.shared().shell();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kjob                                    | Deleting a Job cancels it
            kjob.spec.timeLimit                     | How long the job may run
            kpart.spec.default                      | jobs that name no partition
            knode.status.hardware.gpus.model        | The model
            kcluster.spec.timeouts.killGraceSeconds | from SIGTERM to SIGKILL
            """)
    void explainDescribesAField(String field, String words) {
        assertThat(sh.out("kubectl explain " + field)).containsIgnoringWhitespaces(words);
    }

    @Test
    void getShowsHowAJobEnded() {
        String id = sh.apply("columns", "{script: exit 3, output: /dev/null}");
        sh.out("kubectl wait --for=jsonpath='{.status.phase}'=Failed kjob/columns");

        assertThat(sh.out("kubectl get kjob -o wide --field-selector status.jobId=" + id
                                + "; kubectl delete kjob/columns >&2")
                        .lines())
                .satisfiesExactly(
                        header -> assertThat(header)
                                .matches("NAME +JOBID +PARTITION +USER +PHASE +REASON +EXIT +AGE +NODES +MESSAGE"),
                        row -> assertThat(row)
                                .matches("columns +%s +main +%s +Failed +NonZeroExitCode +3 +\\w+ +n\\d +.+"
                                        .formatted(id, sh.user())));
    }

    @Test
    void aNodeSaysWhetherItEnforcesLimits() {
        assertThat(sh.out("kubectl get knode n1 -o jsonpath='{.status.limitsEnforced}'"))
                .matches(TestLab.AS_ROOT ? "true" : "true|false");
    }

    @Test
    void theCategoryListsTheSite() {
        assertThat(sh.out("kubectl get karve"))
                .containsPattern("cluster.karve.io/karve +lab +True")
                .containsPattern("partition.karve.io/main +Up +true +4 +n\\[1-4]")
                .containsPattern("node.karve.io/n1 +\\w+ +8 +32000 +2");
    }
}
