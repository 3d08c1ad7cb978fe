package io.karve.cli.smap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.site.JobBuilder;
import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.protocol.overview.NodeCondition;
import io.karve.protocol.overview.NodeMap;
import io.karve.protocol.overview.NodeTile;
import io.karve.protocol.overview.Stock;
import io.karve.protocol.step.Window;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmapTest {
    private final Site site = new Site();
    private final Screen screen = new Screen("", List.of(), List.of("1000"), false, ZoneOffset.UTC);

    private static NodeTile node(String name, int used, String fault) {
        NodeCondition condition = fault != null
                ? NodeCondition.DRAINED
                : used == 0 ? NodeCondition.IDLE : used == 8 ? NodeCondition.ALLOCATED : NodeCondition.MIXED;
        return new NodeTile(name, condition, new Stock(8, 8000, 0), new Stock(used, 750L * used, 0), fault);
    }

    private void thousandNodes(int perSwitch) {
        IntStream.rangeClosed(1, 1000)
                .mapToObj(i -> node("n%04d".formatted(i), i == 1000 ? 0 : i % 9, i == 1000 ? "bad fan" : null))
                .gather(Gatherers.windowFixed(perSwitch))
                .forEach(nodes ->
                        site.racks.add(new NodeMap.Rack(perSwitch == 1000 ? List.of() : List.of("leaf"), nodes)));
        IntStream.range(100, 600).forEach(id -> site.jobs.add(new JobBuilder(id, "job" + id).build()));
    }

    private Snapshot now() {
        return Snapshot.take("lab", screen.question(), site);
    }

    private String after(String typed, Window window) {
        for (Key key : Key.in(typed)) {
            screen.layOut(now(), window, "");
            screen.press(key, now());
        }
        screen.layOut(now(), window, "");
        return screen.layOut(now(), window, "").stream().map(Line::text).collect(Collectors.joining("\n"));
    }

    @Test
    void fewNodesHaveNamesAndWords() {
        site.racks.add(new NodeMap.Rack(
                List.of(),
                List.of(node("n1", 2, null), node("n2", 8, null), node("n3", 8, null), node("n4", 0, "bad disk"))));

        assertThat(new Terminal(site).output(new Smap(), "-c", "-u", "root")).isEqualTo("""
                lab  09:23:58  nodes 4  cores 18/32  memory 42%
                jobs of root 2 running, 2 waiting
                n1 [##......] mixed 2/8      n2 [########] allocated 8/8
                n3 [########] allocated 8/8  n4 [........] drained 0/8
                drained n4: bad disk
                JOBID PARTITION NAME          USER ST TIME NODES CPUS NODELIST(REASON)
                    6 main      a-very-long-+ root R  0:05     1    2 n1
                    7 main      big           root R  0:05     2   16 n[2-3]
                    8 main      wide          root PD 0:00     4    4 (Resources)
                    9 main      wide2         root PD 0:00     3   16 (Priority)
                """);
    }

    @ParameterizedTest
    @CsvSource({"1000,n0001 1235678#.1 235678#.12", "32,n0001 1235678#.1235678#.1235678#.12356  n0033 78#."})
    void thousandNodesFitASmallTerminal(int perSwitch, String firstRun) {
        thousandNodes(perSwitch);

        String shown = after("\t", Watch.USUAL);

        assertThat(shown)
                .contains(firstRun, ". idle (111)", "D drained (1)", "drained n1000: bad fan")
                .doesNotContain("map 1-");
        assertThat(shown.lines()).hasSize(24).allMatch(line -> line.length() <= 80);
    }

    @Test
    void keysScrollAndFilterTheQueue() {
        thousandNodes(1000);
        var window = new Window(50, 160);

        assertThat(after("\t\t", window)).contains("jobs 1-47/505").doesNotContain("idle");
        assertThat(after("\033[B\033[6~\033[1;5Q", window)).contains("jobs 49-95/505");
        assertThat(after(" ".repeat(20), window)).contains("jobs 459-505/505", "job599");
        assertThat(after("m", window)).contains("my jobs 0 running, 1 waiting", "held");
        assertThat(after("mpp", window))
                .contains("lab, partition short", "held")
                .doesNotContain("job599");
    }

    @Test
    void everySizeOfWindowIsFilledAndNeverOverrun() {
        thousandNodes(32);
        for (int size : List.of(1, 2, 3, 5, 17, 300)) {
            for (int view = 0; view < 3; view++) {
                screen.press(Key.VIEW, now());
                assertThat(screen.layOut(now(), new Window(size, size), ""))
                        .hasSize(size)
                        .map(line -> line.drawn(size, false))
                        .noneMatch(line -> line.matches(".*\033\\[[\\d;]{2,}m.*"))
                        .allMatch(line -> line.replaceAll("\033\\[\\d*m", "").length() <= size);
            }
        }
    }

    @Test
    void unknownPartitionIsRefused() {
        assertThatThrownBy(() -> new Terminal(site).run(new Smap(), "-c", "-p", "gpu"))
                .hasMessageContaining("no partition gpu");
    }
}
