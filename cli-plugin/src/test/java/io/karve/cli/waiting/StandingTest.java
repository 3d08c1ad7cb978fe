package io.karve.cli.waiting;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StandingTest {
    private static String line(Instant start, JobBuilder... jobs) {
        return new Standing(
                        new JobId(8),
                        Stream.of(jobs).map(job -> job.build().job()).toList(),
                        start)
                .at(Site.NOW);
    }

    @Test
    void waitingJobSaysHowLongAndWhy() {
        JobBuilder job = new JobBuilder(8, "wide").reason("Resources").telling("No node is free.");

        assertThat(line(Site.NOW.plusSeconds(90), job))
                .isEqualTo("job 8 has waited 0:05, should start in 1:30 (Resources) No node is free.");
        assertThat(line(Site.START, job)).isEqualTo("job 8 has waited 0:05 (Resources) No node is free.");
    }

    @Test
    void runningJobSaysWhereAndHowLong() {
        assertThat(line(null, new JobBuilder(8, "wide").limit("10").on("n[1-2]", 2)))
                .isEqualTo("job 8 has run 0:05 of 10:00 on n[1-2]");
    }

    @Test
    void arrayCountsItsTasks() {
        assertThat(line(
                        null,
                        new JobBuilder(8, "sweep").option("array", "2-9"),
                        new JobBuilder(9, "sweep").on("n1", 1)))
                .isEqualTo("job 8 after 0:05: tasks running 1, waiting 8");
    }
}
