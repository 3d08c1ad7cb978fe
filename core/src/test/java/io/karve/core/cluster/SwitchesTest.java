package io.karve.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SwitchesTest {
    private final Scenario lab = Scenario.lab(12);

    /** Leaves a, b, c and d have three nodes each, in turn. The first two are under left, and the others under right. */
    SwitchesTest() {
        lab.feed(new Event.SwitchesPut(IntStream.range(0, 12)
                .boxed()
                .collect(Collectors.toMap(
                        i -> "n" + (i + 1), i -> List.of(i < 6 ? "left" : "right", Character.toString('a' + i / 3))))));
    }

    private JobId fill(String nodes) {
        return lab.submit("exclusive=true timeLimit=60 nodeList=" + nodes);
    }

    private String nodesOf(JobId job) {
        return new HostList(lab.report(job).nodes()).toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n1              | nodes=3                | n[4-6]
            n10             | nodes=2                | n[11-12]
            n1              | tasks=24               | n[4-6]
            n[1-2],n7,n10   | nodes=4                | n[3-6]
            n[1-3],n7,n10   | nodes=4                | n[8-9,11-12]
            n1              | nodes=2 nodeList=n9    | n[7,9]
            n1              | nodes=2-12             | n[2-12]
            n1,n4,n7        | nodes=2-12 switches=1  | n[10-12]
            """)
    void aJobGoesUnderTheFewestSwitches(String busy, String fields, String expected) {
        fill(busy);

        assertThat(nodesOf(lab.submit(fields))).isEqualTo(expected);
    }

    @Test
    void aJobWaitsForOneSwitchUntilOneIsFree() {
        JobId blocker = fill("n1,n4,n7,n10");
        JobId job = lab.submit("nodes=3 switches=1@2:00:00");

        assertThat(lab.state(job)).isEqualTo("PD Resources");
        assertThat(lab.explain(job)).anyMatch(line -> line.contains("under too many switches"));
        lab.finish(blocker, 0);
        assertThat(nodesOf(job)).isEqualTo("n[1-3]");
    }

    @Test
    void aJobTakesAnyNodesOnceItsWaitIsOver() {
        JobId job = lab.submit("nodes=4 switches=1@10 begin=now+1hour");

        lab.pass(3600 + 599);
        assertThat(lab.state(job)).startsWith("PD");
        lab.pass(1);
        assertThat(nodesOf(job)).isEqualTo("n[1-4]");
    }
}
