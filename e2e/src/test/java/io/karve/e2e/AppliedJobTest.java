package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.lab.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppliedJobTest extends LabTest {
    private static final Path SAMPLES = Layout.checkout().resolve("samples");

    @Test
    void fieldsWinOverDirectivesAndEventsTellTheStory() {
        String id = sh.apply("fields", """
                {workingDir: %s, cpusPerTask: 3, env: {GREETING: hi},
                 script: "#!/bin/sh\\n#SBATCH -c 2 -N 2\\necho $GREETING $SLURM_CPUS_PER_TASK $SLURM_NNODES $USER\\nexit 4"}""".formatted(sh.dir()));
        sh.out("kubectl wait --for=condition=Failed kjob/fields");
        assertThat(sh.output(id)).isEqualTo("hi 3 2 " + sh.user());
        assertThat(sh.out("kubectl get kjob fields -o jsonpath='{.status.phase} {.status.exitCode}'"))
                .startsWith("Failed 4");
        Shell.await(
                "events",
                () -> sh.out("kubectl get events --field-selector involvedObject.name=fields -o jsonpath='{..reason}'"),
                reasons -> reasons.contains("Failed"));
    }

    @Test
    void jobWaitsForAPartitionThatGitHasNotAppliedYet() {
        sh.out(
                "kubectl label node n4 size=large; kubectl patch knode n4 --type merge -p '{\"spec\":{\"features\":[\"fast\"]}}'");
        String id = sh.apply(
                "early",
                "{workingDir: %s, partition: CPU-Large, constraint: fast, script: 'echo $SLURM_JOB_PARTITION $SLURMD_NODENAME'}"
                        .formatted(sh.dir()));
        try {
            sh.out("kubectl wait --for=condition=Admitted=false kjob/early");
            assertThat(sh.out("kubectl get kjob early -o jsonpath='{.status.message}'"))
                    .contains("CPU-Large");
            sh.write(
                    "partition.yaml",
                    "---\n{apiVersion: karve.io/v1, kind: Partition, metadata: {name: cpu-large}, spec: {slurmName: CPU-Large, nodeSelector: {size: large}}}");
            sh.out("kubectl apply -f partition.yaml; kubectl wait --for=condition=Complete kjob/early");
            assertThat(sh.output(id)).isEqualTo("CPU-Large n4");
        } finally {
            sh.run("kubectl delete partition cpu-large; kubectl label node n4 size-");
            sh.awaitOutput("sinfo -h -o %R", "main");
        }
    }

    @Test
    void submitFolderOfAnAppliedJobAndItsStepsIsItsWorkingFolder() {
        String id = sh.apply(
                "located",
                "{workingDir: %s, script: 'echo $SLURM_SUBMIT_DIR; srun printenv SLURM_SUBMIT_DIR'}"
                        .formatted(sh.dir()));
        sh.awaitEnd(id);
        assertThat(sh.output(id)).isEqualTo(sh.dir() + "\n" + sh.dir());
    }

    @Test
    void deletingAJobCancelsItAndKeepsItsRecord() {
        String id = sh.apply("doomed", "{workingDir: %s, script: 'echo $$ >pid; exec sleep 999'}".formatted(sh.dir()));
        sh.awaitFile("pid");
        sh.out("kubectl delete kjob doomed");
        assertThat(sh.awaitEnd(id)).startsWith("CANCELLED");
        sh.awaitOutput("test -e /proc/$(<pid) || echo gone", "gone");
    }

    @Test
    void finishedJobIsDeletedAfterItsTimeToLive() {
        String id = sh.apply(
                "brief", "{workingDir: %s, ttlSecondsAfterFinished: 1, script: '%s'}".formatted(sh.dir(), until("go")));
        sh.write("go", "");
        sh.out("kubectl wait --for=delete kjob/brief");
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void jobOutsideATenantNamespaceNeverRuns() {
        sh.write(
                "job.yaml",
                "---\n{apiVersion: karve.io/v1, kind: Job, metadata: {name: stray}, spec: {script: 'touch %s/ran'}}"
                        .formatted(sh.dir()));
        sh.out(
                "kubectl -n kube-public apply -f job.yaml; kubectl -n kube-public wait --for=condition=Admitted=false kjob/stray");
        assertThat(sh.out("kubectl -n kube-public get kjob stray -o jsonpath='{.status.message}'"))
                .contains("kube-public", "tenant");
        sh.out("kubectl -n kube-public delete kjob stray");
        assertThat(sh.dir().resolve("ran")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"hello,Hello from job", "gpu,nvidia0 is open to this job"})
    void sampleRunsAsScriptAndAsResource(String sample, String expected) throws IOException {
        assertThat(sh.outputOf(SAMPLES.resolve(sample + ".sh").toString())).contains(expected);
        sh.write(
                "sample.yaml",
                Files.readString(SAMPLES.resolve(sample + ".yaml")) + "  workingDir: " + sh.dir() + "\n");
        sh.out("kubectl apply -f sample.yaml; kubectl wait --for=condition=Complete kjob/" + sample);
        assertThat(sh.output(sh.idOf(sample))).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sed 's/sleep [0-9]*/sleep 999/' %s/backfill.sh | bash",
                "sed 's/sleep [0-9]*/sleep 999/; s|spec: {|&output: /dev/null, |' %s/backfill.yaml | kubectl apply -f -"
            })
    void backfillSampleShowsTheShortJobPassing(String command) {
        sh.out(command.formatted(SAMPLES));
        sh.awaitOutput("squeue -h -S j -o '%j %t' | xargs", "first R long PD short R wide PD");
    }
}
