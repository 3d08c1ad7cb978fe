package io.karve.core.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Sharing;
import io.karve.core.site.Sites;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepGpusTest {
    private static final Allocation JOB = new Allocation(List.of(share("n1", "0-1"), share("n2", "0-3")));

    private static Share share(String node, String gpus) {
        return new Share(
                node,
                "boot",
                IndexSet.parse("0-7"),
                8,
                new Memory(8000),
                IndexSet.parse(gpus),
                IndexSet.parse(gpus).size());
    }

    private static String plan(String job, String step, Sharing sharing) {
        return StepPlanner.plan(JOB, Sites.request(job), Sites.request(step), sharing).places().stream()
                .map(place -> "%s t%d c%d m%d g%s"
                        .formatted(
                                place.node(),
                                place.ranks().size(),
                                place.slots().size(),
                                place.memory().megabytes(),
                                place.gpus()))
                .collect(Collectors.joining(", "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpus=6                | gpus=6                                | n1 t1 c1 m0 g0-1, n2 t1 c1 m0 g0-3
            gpus=6                | gpus=1                                | n1 t1 c1 m0 g0
            gpus=6                | gpus=3 tasks=1                        | n2 t1 c1 m0 g0-2
            gpus=6                | gpusPerTask=2 tasks=3                 | n1 t1 c1 m0 g0-1, n2 t2 c2 m0 g0-3
            gpus=6                | gpus=1 tasksPerGpu=3 nodes=1          | n1 t3 c3 m0 g0
            gpus=6                | gpus=2 tasks=1 cpusPerGpu=3 memoryPerGpu=10 | n1 t1 c6 m20 g0-1
            gpus=6 cpusPerGpu=2   | gpus=1                                | n1 t1 c2 m0 g0
            gpus=6 tasksPerGpu=1  | tasks=1 cpusPerGpu=2                  | n1 t1 c2 m0 g0
            gpusPerNode=2         | tasks=1 cpusPerGpu=2 memoryPerGpu=10  | n1 t1 c4 m20 g0-1
            tasks=6 gpusPerTask=1 | ''                                    | n1 t2 c2 m0 g0-1, n2 t4 c4 m0 g0-3
            tasks=6 gpusPerTask=1 | tasks=1                               | n1 t1 c1 m0 g0
            """)
    void aStepTakesWhatItsGpuOptionsSay(String job, String step, String places) {
        assertThat(plan(job, step, new Sharing(true, false, 0))).isEqualTo(places);
    }

    @Test
    void aLauncherSeesAllGpusOfAJobThatTiesThemToTasks() {
        assertThat(plan("tasks=6 gpusPerTask=1", "tasks=2", new Sharing(false, true, 0)))
                .isEqualTo("n1 t1 c8 m0 g0-1, n2 t1 c8 m0 g0-3");
    }

    @Test
    void moreGpusThanTheJobHasAreRefused() {
        assertThatThrownBy(() -> plan("gpus=6", "gpus=7", Sharing.DEFAULT)).hasMessageContaining("--gpus=7");
    }
}
