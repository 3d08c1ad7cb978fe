package io.karve.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SubmititTest extends ClientTest {
    private String example(String name) {
        return withTools("python submitit_jobs.py " + name);
    }

    @Test
    void functionRunsAsAJobWithTheDefaultParameters() {
        String output = example("single");

        assertThat(after("result", output)).isEqualTo("1048576");
        assertThat(sh.awaitEnd(after("job", output))).isEqualTo("COMPLETED|0:0");
        assertThat(sh.out("sacct -XnP -o jobname,wckey,timelimit -j " + after("job", output)))
                .isEqualTo("submitit|submitit|00:05:00");
    }

    @Test
    void mapRunsAsAnArrayWhoseWaitingTasksAreSeen() {
        String output = example("array");

        assertThat(after("last", output)).isEqualTo("PENDING");
        assertThat(after("results", output)).isEqualTo("[0, 1, 4, 9, 16, 25]");
        assertThat(after("job", output)).endsWith("_5");
        assertThat(sh.awaitEnd(after("job", output))).isEqualTo("COMPLETED|0:0");
    }

    @Test
    void eachTaskOfAJobOnTwoNodesKnowsItsPlace() {
        assertThat(example("tasks").lines())
                .startsWith("0/4 is 0 on n1", "1/4 is 1 on n1", "2/4 is 0 on n2", "3/4 is 1 on n2");
    }

    @Test
    void exceptionReachesTheCallerAndFailsTheJob() {
        String output = example("failure");

        assertThat(output).contains("ZeroDivisionError");
        assertThat(sh.awaitEnd(after("job", output))).isEqualTo("FAILED|1:0");
    }

    @Test
    void cancelEndsARunningJob() {
        assertThat(sh.awaitEnd(after("job", example("cancel")))).startsWith("CANCELLED");
    }

    @Test
    void workLongerThanTheTimeLimitGoesOnFromItsCheckpoint() {
        String output = example("checkpoint");
        String id = after("job", output);

        assertThat(after("total", output)).isEqualTo("2145, restarts 1");
        assertThat(sh.awaitEnd(id)).isEqualTo("COMPLETED|0:0");
        assertThat(sh.read("logs/" + id + "_0_log.out"))
                .containsSubsequence(
                        "Job has timed out", "Calling checkpoint", "Starting with", "completed successfully");
    }
}
