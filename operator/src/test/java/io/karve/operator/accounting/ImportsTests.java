package io.karve.operator.accounting;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What holds of imported records in both databases. */
public interface ImportsTests {
    Instant MORNING = Instant.parse("2024-01-01T08:00:00Z");

    JobRecords records();

    /** Ada's job 1 of another scheduler, on four CPUs for a minute. */
    static JobRecord attempt(Instant started, Phase phase) {
        return new JobRecord(
                new JobView(
                        new JobId(JobId.FIRST_IMPORTED + 1),
                        "",
                        "old",
                        new Owner("ada", 1001, 100, "users"),
                        "main",
                        phase,
                        "None",
                        "",
                        0,
                        Map.of(),
                        new JobView.Size(1, 1, 4, Memory.NONE, 0),
                        new TimeLimit(600),
                        new JobView.Times(started, started, started.plusSeconds(60)),
                        List.of("n1"),
                        null,
                        Exit.SUCCESS,
                        null,
                        0,
                        new JobFiles("", "", "", "", false),
                        "slurm"),
                List.of());
    }

    private long cpuSeconds() {
        return new Books(records())
                .between(0, Integer.MAX_VALUE, List.of()).uses().stream()
                        .mapToLong(use -> use.amounts().cpus())
                        .sum();
    }

    @Test
    default void importedAttemptsAreStoredOnceAndInTheOrderInWhichTheyRan() {
        var imports = new Imports(records());
        JobRecord first = attempt(MORNING, Phase.REQUEUED);
        JobRecord last = attempt(MORNING.plusSeconds(3600), Phase.COMPLETED);

        assertThat(imports.add(List.of(last, last))).containsExactly(last);
        assertThat(imports.add(List.of(first, last))).containsExactly(first);
        assertThat(imports.add(List.of(first, last))).isEmpty();

        assertThat(new Pages(records(), 10).attempts(first.job().id()).stream().map(JobRecord::job))
                .containsExactly(first.job(), last.job().afterRestarts(1));
        assertThat(cpuSeconds()).isEqualTo(2 * 240);
    }

    @Test
    default void anImportThatRetentionHasDeletedIsNotCountedAgain() {
        var imports = new Imports(records());
        imports.add(List.of(attempt(MORNING, Phase.COMPLETED)));
        assertThat(records().deleteEndedBefore(MORNING.plusSeconds(3600), 10)).isTrue();

        assertThat(imports.add(List.of(attempt(MORNING, Phase.COMPLETED)))).isEmpty();
        assertThat(cpuSeconds()).isEqualTo(240);
    }
}
