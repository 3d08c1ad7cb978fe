package io.karve.node.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** An agent under an operator whose release has added to the orders. */
@Timeout(60)
class LaterOperatorTest {
    private record FencedPayload(Launch head, String fence) {}

    private record Foretell(FencedPayload payload) implements Notice {}

    @Test
    void jobThatNeedsWhatTheAgentLacksNeverStartsAndTheOthersGoOn(@TempDir Path dir) throws Exception {
        try (var site = new TestSite(dir, "n1")) {
            var stream = site.operator.stream("n1");
            stream.link.send(OperatorEnd.configuration());
            assertThat(stream.health.take()).isEqualTo(ToOperator.Health.GOOD);
            Launch running = site.run(3, "until [ -e go ]; do sleep 0.02; done; exit 7");
            stream.reach(running.attempt(), Holding.Stage.RUNNING);

            Launch optioned = withOptions(site.job(site.me, "n1"), Map.of("qubits", "2"));
            stream.order(site.term, optioned, Order.Want.RUN, null);
            assertThat(site.end(optioned).cause()).isEqualTo(End.Cause.LAUNCH_FAILED);
            assertThat(site.end(optioned).message()).contains("older than the operator", "qubits");
            assertThat(stream.health).isEmpty();

            Launch fenced = site.job(site.me, "n1");
            var order = new Order(fenced.attempt(), fenced.allocation().first(), Order.Want.RUN);
            stream.link.send(new Foretell(new FencedPayload(fenced, "high")));
            stream.link.send(new ToAgent.Instruct(new ToNode.OneOrder(site.term, order), List.of()));
            assertThat(site.end(fenced).cause()).isEqualTo(End.Cause.REFUSED);
            assertThat(stream.health.take().problem()).contains("must be upgraded", "fence");

            Files.createFile(dir.resolve("go"));
            assertThat(site.end(running).exit()).isEqualTo(new Exit(7, 0));
            assertThat(site.operator.stream("n1")).isSameAs(stream);
            site.clear();
        }
    }

    private static Launch withOptions(Launch job, Map<String, String> options) throws IOException {
        var json = new ObjectMapper();
        var tree = (ObjectNode) json.readTree(Codec.json().encode(job));
        return Codec.json().decode(json.writeValueAsBytes(tree.putPOJO("options", options)), Launch.class);
    }
}
