package io.karve.cli.importing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.cli.command.Gateway;
import io.karve.cli.history.SacctFile;
import io.karve.cli.site.Terminal;
import io.karve.core.job.Meter;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.Charge;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryImportTest {
    private static final String HEADER =
            "JobID|User|Submit|Start|End|State|AllocCPUS|Account|Partition|AllocTRES|Timelimit\n";
    private static final String GOOD = "7|ada|1700000000|1700000010|1700000070|COMPLETED|4|a|p||10:00\n";

    private final List<JobRecord> sent = new ArrayList<>();
    private final Terminal terminal = new Terminal((Gateway) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Gateway.class}, (_, _, call) -> {
                List<JobRecord> records = ((GatewayCall.ImportHistory) call[0]).records();
                sent.addAll(records);
                return new GatewayCall.Imported(records.size());
            }));

    private Terminal.Result importText(String text, String... options) throws IOException {
        sent.clear();
        terminal.write("jobs.txt", text.getBytes(UTF_8));
        return terminal.run(
                new Import(),
                Stream.concat(Stream.of("sacct", "jobs.txt"), Stream.of(options))
                        .toArray(String[]::new));
    }

    /** What Slurm 22.05 printed, with its times moved back by three years. */
    private List<JobRecord> recorded(String name, String... options) throws IOException {
        String text = Files.readString(Path.of("src/test/resources/slurm/lab", name));
        importText(
                text, Stream.concat(Stream.of("--skip-bad"), Stream.of(options)).toArray(String[]::new));
        return List.copyOf(sent);
    }

    private static String line(JobRecord record) {
        JobView job = record.job();
        return String.join(
                "|",
                ArrayViews.nameOf(job),
                job.name(),
                job.phase().name(),
                String.valueOf(job.exit()),
                record.steps().stream().map(JobRecord.Step::id).toList().toString());
    }

    @Test
    void whatARealSlurmPrintedBecomesRecords() throws IOException {
        List<JobRecord> records = recorded("sacct-epoch.txt");

        assertThat(records.stream().map(HistoryImportTest::line))
                .containsExactly(
                        "100000000001|ok|COMPLETED|0:0|[batch, 0, 1]",
                        "100000000002|a|b|FAILED|3:0|[batch]",
                        "100000000004|wide|COMPLETED|0:0|[batch, 0]",
                        "100000000005|sig|FAILED|0:9|[batch]",
                        "100000000003_1|arr|COMPLETED|0:0|[batch]",
                        "100000000003_2|arr|COMPLETED|0:0|[batch]",
                        "100000000003_3|arr|COMPLETED|0:0|[batch]",
                        "100000000003_7|arr|COMPLETED|0:0|[batch]",
                        "100000000011|canc|CANCELLED|0:0|[batch]",
                        "100000000012|req|REQUEUED|0:0|[batch]",
                        "100000000012|req|COMPLETED|0:0|[batch]",
                        "100000000013|two|COMPLETED|0:0|[batch]");
        JobRecord wide = records.get(2);
        assertThat(wide.job().size()).isEqualTo(new JobView.Size(2, 1, 4, new Memory(4000), 2));
        assertThat(wide.job().nodes()).containsExactly("n1", "n2");
        assertThat(wide.job().options()).isEqualTo(Map.of("account", "physics", "qos", "long"));
        assertThat(wide.job().timeLimit().seconds()).isEqualTo(3600);
        assertThat(wide.usage().total(Meter.PEAK_MEMORY)).contains(1700L << 10);
        assertThat(records.get(8).job().cancelledBy()).isZero();
    }

    @Test
    void neitherTheZoneNorTheOrderOfColumnsChangesARecord() throws IOException {
        List<JobRecord> plain = recorded("sacct-epoch.txt");

        assertThat(recorded("sacct-oslo.txt", "--time-zone=Europe/Oslo")).isEqualTo(plain);
        assertThat(recorded("sacct-all.txt", "--time-zone=UTC").stream().map(JobRecord::job))
                .hasSizeGreaterThan(5)
                .isSubsetOf(plain.stream().map(JobRecord::job).toList());
    }

    @Test
    void aBarAtTheEndOfEachLineIsNoColumn() throws IOException {
        importText(HEADER.replace("\n", "|JobName|\n") + GOOD.replace("\n", "|a|b|\n"));

        assertThat(sent)
                .singleElement()
                .extracting(record -> record.job().name())
                .isEqualTo("a|b");
    }

    @Test
    void jobsThatWereCancelledAsTheyWaitedHaveNoStart() throws IOException {
        assertThat(recorded("sacct-cancelled.txt").stream()
                        .map(record -> record.job().times().started() != null))
                .containsExactly(false, true, false);
    }

    @Test
    void localTimesNeedAZoneAndARepeatedHourKeepsItsOrder() throws IOException {
        String autumn =
                HEADER + "7|ada|2023-10-29T02:40:00|2023-10-29T02:50:00|2023-10-29T02:10:00|COMPLETED|4|a|p||10:00\n";
        assertThatThrownBy(() -> importText(autumn)).hasMessageContaining("--time-zone");

        importText(autumn, "--time-zone=Europe/Oslo");

        assertThat(Charge.secondsRun(sent.getFirst().job().times(), Instant.EPOCH))
                .isEqualTo(1200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            8|ada|1700000000                                              ; it has 3 columns
            8|ada|1700000000|1700000010|Unknown|FAILED|4|a|p||10:00       ; the job has ended as FAILED, but End has no value
            8|ada|1700000000|1700000010|1700000005|FAILED|4|a|p||10:00    ; Submit, Start and End are out of order
            8|ada|1700000000|1700000010|9700000000|FAILED|4|a|p||10:00    ; End=9700000000: that is in the future
            8|ada|1700000000|1700000010|1700000070|DONE|4|a|p||10:00      ; State=DONE: expected a state
            8_1|ada|1700000000|1700000010|1700000070|FAILED|4|a|p||10:00  ; a part of an array or of a heterogeneous job needs the column JobIDRaw
            8.0||1700000000|1700000010|1700000070|FAILED|4|a|||           ; a step must follow its job
            """)
    void aBadLineIsNamedAndStopsTheWholeImportUnlessItIsSkipped(String line, String complaint) throws IOException {
        String text = HEADER + GOOD + line;

        assertThatThrownBy(() -> importText(text)).hasMessageContaining("nothing was imported");
        assertThat(sent).isEmpty();

        Terminal.Result skipped = importText(text, "--skip-bad");
        assertThat(skipped.err()).startsWith("jobs.txt:3: " + complaint);
        assertThat(skipped.out()).startsWith("Records imported: 1\nBad lines skipped: 1\n");
    }

    @Test
    void aLongFileGoesWholeAndInOrder() throws IOException {
        importText(
                "\ufeff"
                        + (HEADER
                                        + IntStream.rangeClosed(1, 5000)
                                                .mapToObj(id -> id + GOOD.substring(1))
                                                .collect(Collectors.joining()))
                                .replace("\n", "\r\n"),
                "--series=2");

        assertThat(sent.stream().map(record -> record.job().id().value()))
                .containsExactlyElementsOf(LongStream.rangeClosed(200_000_000_001L, 200_000_005_000L)
                        .boxed()
                        .toList());
    }

    @Test
    void aFileWithoutTheNeededColumnsIsAnsweredWithTheCommandThatMakesOne() {
        assertThatThrownBy(() -> importText("JobID|JobName|Partition|Account|AllocCPUS|State|ExitCode\n"))
                .hasMessageContainingAll("lacks User, Submit, Start, End", SacctFile.COMMAND);
    }
}
