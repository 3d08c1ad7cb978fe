package io.karve.core.cluster;

import static io.karve.core.site.Sites.partition;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.JobId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionListTest {
    private final Scenario lab = Scenario.lab(3)
            .put(partition("a", "n1").times("10", "60"))
            .put(partition("b", "n2").times("20", "600").memoryPerCpu(50));

    private String placeOf(JobId job) {
        return lab.state(job) + " " + lab.report(job).partition();
    }

    @Test
    void itStartsInWhicheverIsFirstWithThatOnesDefaults() {
        lab.submit("partition=a tasks=8 timeLimit=60");
        JobId inB = lab.submit("partition=b tasks=8 timeLimit=5");
        JobId job = lab.submit("partition=a,b");
        assertThat(placeOf(job)).isEqualTo("PD Resources a,b");
        assertThat(lab.estimates().get(job).partition()).isEqualTo("b");

        lab.finish(inB, 0);

        assertThat(placeOf(job)).isEqualTo("R b");
        assertThat(lab.report(job).timeLimit().seconds()).isEqualTo(1200);
        assertThat(lab.report(job).size().memory().megabytes()).isEqualTo(50);
    }

    @Test
    void ofFreeOnesItTakesTheHighestPriorityAndThenTheFirstNamed() {
        // With one default time, since a shorter one is worth some priority.
        lab.put(partition("a", "n1")).put(partition("b", "n2"));
        assertThat(placeOf(lab.submit("partition=b,a"))).isEqualTo("R b");
        assertThat(placeOf(lab.submit("partition=a,b"))).isEqualTo("R a");
        lab.put(partition("c", "n3").priority(1));
        assertThat(placeOf(lab.submit("partition=a,b,c"))).isEqualTo("R c");
    }

    @Test
    void itMustFitOneAndAllMustExist() {
        assertThat(placeOf(lab.submit("partition=a,b timeLimit=120"))).isEqualTo("R b");
        assertThat(lab.refusal("partition=a,b timeLimit=120")).isEmpty();
        assertThat(lab.refusal("partition=a,b timeLimit=900"))
                .hasValueSatisfying(words -> assertThat(words).contains("more than a job may have in partition a"));
        assertThat(lab.refusal("partition=a,typo"))
                .hasValueSatisfying(words -> assertThat(words).contains("there is no partition typo"));
    }

    @ParameterizedTest
    @EnumSource(names = {"DOWN", "DRAIN"})
    void aClosedOneIsPassedOver(PartitionConfig.State state) {
        lab.put(partition("a", "n1").state(state));

        assertThat(lab.refusal("partition=a,b")).isEmpty();
        assertThat(placeOf(lab.submit("partition=a,b"))).isEqualTo("R b");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void itsReservationInOneDoesNotKeepItOutOfAnotherAndIsThenGivenUp(int priority) {
        lab.put(partition("low", "n[1-2]").priority(priority)).put(partition("high", "n[2-3]"));
        lab.submit("nodeList=n1 tasks=4 timeLimit=10");
        JobId onN3 = lab.submit("nodeList=n3 tasks=8 timeLimit=100");
        JobId job = lab.submit("partition=low,high nodes=2 tasks=16 timeLimit=60");
        JobId behind = lab.submit("partition=low nodeList=n1 tasks=4 timeLimit=60");
        assertThat(lab.state(behind)).isEqualTo("PD Priority");

        lab.finish(onN3, 0);

        assertThat(placeOf(job)).isEqualTo("R high");
        assertThat(lab.state(behind)).isEqualTo("R");
    }

    @Test
    void anArraysTasksFillBothInOrder() {
        JobId array = lab.submit("partition=a,b array=0-39");
        JobId behind = lab.submit("partition=b");

        assertThat(lab.machine().tasksOf(array).orElseThrow().active().keySet())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 16).boxed().toList());
        assertThat(lab.state(behind)).isEqualTo("PD Priority");
    }
}
