package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.protocol.agent.ToAgent;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WideLaunchTest extends Rig {
    @Test
    void theFirstNodeOfAWideJobLearnsEveryShareAndAddress() throws Exception {
        for (int i = 3; i <= 5; i++) {
            host("n" + i, "", "{}");
            new TestAgent("n" + i).connect(dial());
        }
        ToAgent.Payload payload = n1.awaitStart(submit(ADA, Map.of("nodes", "5")));

        assertThat(payload.crew()).isNotNull();
        assertThat(payload.launch().allocation().nodes()).containsExactly("n1", "n2", "n3", "n4", "n5");
        assertThat(payload.launch().agents()).hasSize(5).containsEntry("n5", "127.0.0.1:1");
    }
}
