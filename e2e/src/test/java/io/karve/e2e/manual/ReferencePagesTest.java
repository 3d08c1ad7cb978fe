package io.karve.e2e.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.karve.e2e.Shell;
import io.karve.e2e.TestLab;
import io.karve.lab.Layout;
import io.karve.protocol.gateway.GatewayCall;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A stale page is rewritten as its test fails, so the next run passes and the change is there to commit. */
class ReferencePagesTest {
    private static final Path REFERENCE = Layout.checkout().resolve("docs/reference");

    private static void keepCurrent(String name, String current) throws IOException {
        Path file = REFERENCE.resolve(name);
        String committed = Files.readString(file);
        Files.writeString(file, current);
        assertThat(committed)
                .withFailMessage("%s was stale and has been rewritten; commit it", file)
                .isEqualTo(current);
    }

    @Test
    void everyValueOfTheChartIsExplained() throws IOException {
        keepCurrent(
                "chart.md", ChartPage.of(Files.readAllLines(Layout.checkout().resolve("charts/karve/values.yaml"))));
    }

    @Test
    void everyMetricIsListed() throws IOException {
        TestLab lab = TestLab.shared();
        Shell sh = lab.shell();
        // A metric with labels is served only once it has a series.
        sh.submit("--wait --wrap true");
        String port = sh.out("grep -Poah 'Listening on: http://127.0.0.1:\\K\\d+' %s/log/operator.log | tail -1"
                .formatted(lab.labDir()));

        try (var scrape =
                URI.create("http://127.0.0.1:" + port + "/q/metrics").toURL().openStream()) {
            keepCurrent("metrics.md", MetricsPage.of(new String(scrape.readAllBytes(), UTF_8)));
        }
    }

    @Test
    void everyCallOfTheGatewayIsListed() throws IOException {
        assertThat(Files.readString(REFERENCE.resolve("gateway.md")))
                .contains(calls(GatewayCall.class)
                        .map(call -> "`" + GatewayCall.resource(call) + "`")
                        .toList());
    }

    private static Stream<Class<?>> calls(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(ReferencePagesTest::calls)
                : Stream.of(type);
    }
}
