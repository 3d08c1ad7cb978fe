package io.karve.core.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.cluster.Scenario;
import io.karve.jobspec.value.JobId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplanationTest {
    private final Scenario lab = Scenario.lab(2).firstCome();

    private List<String> explain(JobId job) {
        return lab.explain(job);
    }

    @Test
    void aWaitingJobIsToldWhatItNeedsWhatIsFreeWhoIsAheadAndWhen() {
        lab.submit("nodes=2 gpusPerNode=2 timeLimit=10");
        lab.submit("nodes=2 gpusPerNode=2 timeLimit=10");
        JobId job = lab.submit("gpusPerNode=1 cpusPerTask=2 memory=2G timeLimit=5");
        lab.pass(60);

        assertThat(explain(job))
                .containsExactly(
                        "Job 3 has been waiting for 1 min (Priority).",
                        "Jobs of higher priority are ahead of it, and it does not fit beside them.",
                        "It needs 1 node in partition main, with 2 CPUs, 2G of memory and 1 GPU in all, for up to 5 min.",
                        "Free now on the 2 nodes that would do: 14 CPUs and 14000M of memory, and no GPU. No node has room for it.",
                        "Ahead of it: job 2.",
                        "It is planned for n1, now in use by job 1.",
                        "It should start within 20 min on n1. That start is reserved: no job behind it may delay it.",
                        "It is short of GPUs.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes=2 memory=0      | ''             | It is short of memory only.
            nodes=2 tasks=16      | ''             | It is short of CPUs.
            nodes=2 memory=0      | memoryPerCpu=1 | Asking for less with --mem-per-cpu may
            nodes=2 gpusPerNode=1 | gpusPerNode=v100:2 | Asking for fewer, or for any model, may
            exclusive=true        | nodeList=n1 timeLimit=9 | CPUs. Asking for any node instead of --nodelist may
            nodes=2 tasks=16      | ''             | would do: no CPU and no memory. No node has room for it.
            nodes=2 tasks=12      | tasks=8        | Only a part of it would fit, on 2 nodes.
            nodes=2               | exclusive=true | Without --exclusive it could share nodes
            nodes=2 tasks=16      | ''             | it waits for jobs that have no time limit
            ''                    | hold=true      | Release it with scontrol release 2.
            ''                    | nodes=3        | It cannot run on the cluster as it is: it needs 3 nodes
            """)
    void aWaitingJobIsToldWhatToChange(String running, String waiting, String advice) {
        lab.submit(running);

        assertThat(explain(lab.submit(waiting))).anyMatch(line -> line.contains(advice));
    }

    @Test
    void aJobKeptOutByAReservationIsToldToAskForLessTime() {
        lab.submit("timeLimit=10");
        lab.submit("nodes=2 exclusive=true");

        assertThat(explain(lab.submit(""))).last().asString().contains("With a --time limit");
    }

    @Test
    void aJobThatNeedsADrainedNodeIsToldWhich() {
        lab.drain("n2");

        assertThat(explain(lab.submit("nodes=2"))).contains("Of the nodes that would do, these take no jobs now: n2.");
    }

    @Test
    void aJobIsExplainedWhileItRunsAndOnceItHasFailed() {
        JobId job = lab.submit("timeLimit=10 memory=1G");
        lab.pass(90);
        assertThat(explain(job))
                .containsExactly(
                        "Job 1 has been running for 1 min 30 s on n1, with 1 CPU and 1G of memory.",
                        "Its time limit of 10 min is reached in 8 min 30 s.");

        lab.finish(job, 127);
        assertThat(explain(job))
                .containsExactly(
                        "Job 1 ended as FAILED on n1, with exit status 127:0.",
                        "Its script exited with code 127.",
                        "A shell gives 127 for a command that it cannot find; check PATH and the modules that the script loads.",
                        "To see what it printed: karve logs 1");
    }
}
