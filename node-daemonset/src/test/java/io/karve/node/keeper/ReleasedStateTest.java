package io.karve.node.keeper;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.karve.core.hardware.GpuRoster;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.node.End;
import io.karve.core.node.Holding;
import io.karve.jobspec.value.JobId;
import io.karve.node.agent.state.StateFile;
import io.karve.node.keeper.journal.Entry;
import io.karve.node.keeper.journal.History;
import io.karve.node.keeper.journal.Journal;
import io.karve.protocol.keeper.FromKeeper;
import io.karve.protocol.link.Codec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release's agent and keeper left in a node's state folder. */
class ReleasedStateTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Line(Entry entry) {}

    static Stream<Path> states() {
        return Stream.of(new File("../fixtures").listFiles())
                .map(release -> release.toPath().resolve("node"));
    }

    @ParameterizedTest
    @MethodSource("states")
    void agentReadsItsFilesWhole(Path state) throws IOException {
        for (var file : List.of(
                new StateFile<>(state.resolve("term"), Long.class),
                new StateFile<>(state.resolve("gpus.json"), GpuRoster.class))) {
            assertKept(JSON.readTree(file.path().toFile()), file.read().orElseThrow());
        }
    }

    @ParameterizedTest
    @MethodSource("states")
    void keeperReadsEveryLineWholeAndReportsEachAttemptAfterAReboot(Path state) throws Exception {
        try (var keeper = new TestKeeper()) {
            Path journals = Files.createDirectories(keeper.state.resolve("attempts"));
            var attempts = new HashMap<String, Attempt>();
            for (File file : state.resolve("attempts").toFile().listFiles()) {
                List<String> lines =
                        Files.readAllLines(Files.copy(file.toPath(), journals.resolve(file.getName()))).stream()
                                .filter(line -> !line.isEmpty())
                                .toList();
                String[] name = file.getName().split("[-.]", 3);
                var attempt = new Attempt(new JobId(Long.parseLong(name[0])), Integer.parseInt(name[1]));
                var history = new History(Journal.of(journals, attempt).read());
                assertThat(history.entries()).hasSameSizeAs(lines);
                for (int at = 0; at < lines.size(); at++) {
                    assertKept(
                            JSON.readTree(lines.get(at)),
                            new Line(history.entries().get(at)));
                }
                history.first(Entry.Held.class)
                        .ifPresent(held -> attempts.put(held.order().launch().name(), attempt));
            }

            keeper.start();
            assertThat(endOf(keeper, attempts.get("ending")).exit()).isEqualTo(new Exit(5, 0));
            assertThat(endOf(keeper, attempts.get("paused")).cause()).isEqualTo(End.Cause.NODE_DOWN);
        }
    }

    private static End endOf(TestKeeper keeper, Attempt attempt) {
        Supplier<Optional<End>> end = () -> Stream.concat(
                        keeper.inventory().attempts().stream().map(FromKeeper.Kept::holding),
                        keeper.progress(attempt).stream())
                .filter(holding -> holding.attempt().equals(attempt) && holding.end() != null)
                .map(Holding::end)
                .findAny();
        TestKeeper.eventually(() -> end.get().isPresent());
        return end.get().orElseThrow();
    }

    private static void assertKept(JsonNode released, Object read) throws IOException {
        assertThat(withoutAdditions(JSON.readTree(Codec.json().encode(read)), released))
                .isEqualTo(released);
    }

    private static JsonNode withoutAdditions(JsonNode now, JsonNode released) {
        if (now instanceof ObjectNode fields) {
            fields.properties().removeIf(field -> !released.has(field.getKey()));
            fields.forEachEntry((name, value) -> withoutAdditions(value, released.get(name)));
        } else {
            IntStream.range(0, now.size()).forEach(at -> withoutAdditions(now.get(at), released.path(at)));
        }
        return now;
    }
}
