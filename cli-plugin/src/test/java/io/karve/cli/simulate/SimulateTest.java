package io.karve.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.karve.cli.site.Site;
import io.karve.cli.site.Terminal;
import io.karve.core.replay.Replay;
import io.karve.core.site.Settings;
import io.karve.jobspec.value.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateTest {
    /** Job 12 waits for 11. Job 13 would delay it and 14 would not; 14 is cut to its request, and 15 and 16 are dropped. */
    private static final String LOG = """
            ; MaxProcs: 4
            11 0 -1 100 2 -1 -1 -1 -1 -1 1 1 1 -1 -1 -1 -1 -1
            12 10 -1 50 1 -1 -1 4 60 -1 1 2 1 -1 -1 -1 -1 -1
            13 20 -1 5 2 0.5 -1 2 81 -1 1 3 1 -1 -1 -1 -1 -1
            14 30 -1 99 1 -1 -1 1 70 -1 1 3 1 -1 -1 -1 -1 -1
            15 40 -1 0 1 -1 -1 1 70 -1 1 3 1 -1 -1 -1 -1 -1
            16 50 -1 9 5 -1 -1 5 70 -1 1 3 1 -1 -1 -1 -1 -1
            """;

    private static final String EASY = "job,start\n11,0\n12,100\n13,150\n14,30\n";

    private final Site site = new Site();
    private final Terminal terminal = new Terminal(site);

    private void write(String path, byte[] content) throws IOException {
        terminal.write(path, content);
    }

    private Terminal.Result run(String words) {
        return terminal.run(new Simulate(), words.split(" "));
    }

    private String starts(byte[] log, String words) throws IOException {
        write("log", log);
        terminal.output(new Simulate(), ("log --schedule out.csv " + words).split(" "));
        return new String(terminal.file("out.csv"), UTF_8);
    }

    private static byte[] zipped() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new GZIPOutputStream(bytes)) {
            zip.write(LOG.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void easyFollowsTheReplayRulesAndNeedsNoCluster() throws Exception {
        assertThat(starts(LOG.getBytes(UTF_8), "--policy easy")).isEqualTo(EASY);
        Terminal.Result result = run("log --policy easy --chart out.svg");

        assertThat(result.out().replaceAll(" +", " ")).isEqualTo("""
                4 jobs on 4 processors; 2 dropped, which never ran or are too large

                 easy
                Mean bounded slowdown 4.58
                Wait, mean (s) 55
                Wait, median (s) 90
                Wait, 99th percentile (s) 130
                Wait, longest (s) 130
                Wait, by core-hours (s) 40
                Utilisation (%) 77.4

                Waits by width (s), easy
                Processors Jobs Mean Median 99th Longest Slowdown
                1 1 0 0 0 0 1.00
                2-4 3 73 90 130 130 5.77
                """);
        assertThat(result.err()).isEmpty();
        assertThat(site.calls).isEmpty();
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new ByteArrayInputStream(terminal.file("out.svg")))
                        .getDocumentElement()
                        .getTextContent())
                .contains("2-4", "5.8");
    }

    @Test
    void aLogAsPeopleSaveItGivesTheSameSchedule() throws IOException {
        for (String saved : List.of(
                "\uFEFF" + LOG.replace("\n", "\r\n\r\n"),
                LOG.replace(' ', '\t').strip(),
                String.join("\n  ", LOG.lines().toList().reversed()))) {
            assertThat(starts(saved.getBytes(UTF_8), "--policy easy")).isEqualTo(EASY);
        }
        assertThat(starts(zipped(), "--policy easy")).isEqualTo(EASY);
        assertThat(starts(LOG.replace("MaxProcs", "Note").getBytes(UTF_8), "--policy easy --procs 4"))
                .isEqualTo(EASY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MaxProcs | Note | give the machine's size with --procs
            MaxProcs: 4 | MaxProcs: -1 | MaxProcs: expected a whole number
            12 10 -1 50 | 12 10 -1 5O | log: line 3: the run time (field 4) is "5O"
            12 10 -1 | 12 10 | line 3: a job of the Standard Workload Format is 18 numbers
            12 10 | 12 -1 | line 3: the job has no submit time
            """)
    void aFaultInALogIsNamed(String good, String bad, String message) throws IOException {
        write("log", LOG.replace(good, bad).getBytes(UTF_8));

        assertThat(refusal("log")).contains(message);
    }

    @Test
    void aLineWithoutEndIsRefused() throws IOException {
        write("log", "1 ".repeat(200_000).getBytes(UTF_8));

        assertThat(refusal("log")).contains("line 1: a line may have at most 200000 characters");
    }

    private String refusal(String words) {
        return catchThrowableOfType(InvalidInputException.class, () -> run(words))
                .getMessage();
    }

    @Test
    void whatCannotBeReplayedIsRefused() throws IOException {
        write("cut", Arrays.copyOf(zipped(), 60));
        write("empty", "; MaxProcs: 4".getBytes(UTF_8));
        write("typo", "kind: Cluster\nspec: {priority: {weights: {runtime: 0}}}".getBytes(UTF_8));
        write("other", "kind: Partition".getBytes(UTF_8));

        assertThat(refusal("cut")).contains("damaged or cut short");
        assertThat(refusal("empty")).contains("no job that ran");
        assertThat(refusal("log --policy best")).contains("none of default, first-come and easy");
        assertThat(refusal("log --schedule log")).contains("would overwrite the log");
        assertThat(refusal("log -p main")).contains("is for --history");
        assertThat(refusal("log --settings typo"))
                .contains("no setting spec.priority.weights.runtime; there are", "runTime");
        assertThat(refusal("log --settings other")).contains("one Cluster");
    }

    @Test
    void aClustersSettingsAreThoseOfANewInstallButForWhatItChanges() throws IOException {
        write("plain", "kind: Cluster\nspec: {name: x}".getBytes(UTF_8));
        write("easy", """
                \uFEFF---
                kind: Cluster
                spec:
                  timeouts: {killGraceSeconds: 0}
                  priority: {firstCome: Yes, reservations: 1}
                """.getBytes(UTF_8));
        byte[] log = LOG.getBytes(UTF_8);

        assertThat(starts(log, "--settings easy")).isEqualTo(EASY);
        assertThat(ClusterFile.read(terminal.open("easy"))).isEqualTo(Replay.EASY);
        assertThat(ClusterFile.read(terminal.open("plain"))).isEqualTo(Settings.DEFAULT);
    }
}
