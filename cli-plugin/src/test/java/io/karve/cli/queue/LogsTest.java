package io.karve.cli.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.core.job.Phase;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogsTest {
    private final Site site = new Site();
    private final Terminal terminal = new Terminal(site);

    private void reply(String text, Phase phase) {
        site.replies.add(new GatewayCall.Output(Bytes.of(text), phase));
    }

    @Test
    void followsThroughSilenceUntilTheEndedJobHasNoMore() {
        reply("", Phase.PENDING);
        reply("é\r", Phase.RUNNING);
        reply("", Phase.COMPLETING);
        reply("last\n", Phase.FAILED);
        reply("", Phase.FAILED);
        assertThat(terminal.output(new Logs(), "-f", "6")).isEqualTo("é\rlast\n");
        assertThat(site.calls)
                .extracting(call -> ((GatewayCall.ReadOutput) call).offset())
                .containsExactly(0L, 0L, 3L, 3L, 8L);
    }

    @Test
    void withoutFollowStopsAtWhatThereIs() {
        reply("oops\n", Phase.RUNNING);
        reply("", Phase.RUNNING);
        assertThat(terminal.output(new Logs(), "--stderr", "6")).isEqualTo("oops\n");
        assertThat(site.calls.getLast()).isEqualTo(new GatewayCall.ReadOutput(new JobId(6), true, 5, false));
    }

    @Test
    void saysThatAWaitingJobHasNoOutputYet() {
        reply("", Phase.PENDING);
        assertThat(terminal.run(new Logs(), "8").err()).contains("job 8 has not started");
    }

    @Test
    void explainsAJobNamedByItsResourceInHarmlessLines() {
        site.replies.add(site.call(new GatewayCall.ListJobs(JobFilter.ALL, false)));
        site.replies.add(new GatewayCall.Explanation(List.of("Job 8 waits.", "n4 is drained: \u001b[31m")));
        assertThat(terminal.output(new Explain(), "wide")).isEqualTo("Job 8 waits.\nn4 is drained: ?[31m\n");
        assertThat(site.calls.getLast()).isEqualTo(new GatewayCall.Explain(new JobId(8)));
    }

    @Test
    void needsOneJobThatExists() {
        assertThatThrownBy(() -> terminal.run(new Explain())).hasMessageContaining("name one job");
        assertThatThrownBy(() -> terminal.run(new Logs(), "nope")).hasMessageContaining("is named nope");
    }
}
