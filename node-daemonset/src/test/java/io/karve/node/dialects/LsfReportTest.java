package io.karve.node.dialects;

import static org.assertj.core.api.Assertions.assertThat;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.launch.JobFiles;
import io.karve.protocol.launch.Launch;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LsfReportTest {
    private static final Instant START = Instant.parse("2027-01-02T09:00:00Z");
    private static final Map<Meter, Long> USED =
            Map.of(Meter.USER_CPU, 1_000_000L, Meter.SYSTEM_CPU, 250_000L, Meter.PEAK_MEMORY, 30L << 20);

    private static String report(End.Cause cause, Exit exit, Map<Meter, Long> used, String... nodes) {
        var shares = Stream.of(nodes)
                .map(node -> new Share(node, "", IndexSet.of(0, 1), 2, new Memory(100), IndexSet.EMPTY, 2))
                .toList();
        var launch = new Launch(
                new Attempt(new JobId(15), 1),
                new Owner("ada", 1000, 100, "users"),
                "sweep",
                "main",
                "karve",
                Map.of("dialect", "lsf", "arrayTask", "12_3/5/1-5:1"),
                new Allocation(shares),
                Map.of(),
                TimeLimit.UNLIMITED,
                Duration.ZERO,
                1,
                0,
                new JobFiles("/work", "/dev/null", "out", "out", true),
                "login",
                "/work",
                List.of());
        var end = new End(cause, exit, "", START, START.plusSeconds(7), List.of(), new End.Used(used, Map.of()));
        return new LsfReport(launch, end, START, false, Bytes.of("./run\n"))
                .text("/work", ZoneOffset.UTC)
                .replaceAll(" {2,}", " ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            EXITED; 0; 0; Done; Successfully completed.
            EXITED; 3; 0; Exited; Exited with exit code 3.
            EXITED; 0; 11; Exited; Exited with exit code 139.
            TIME_LIMIT; 0; 15; Exited; TERM_RUNLIMIT: job killed after reaching LSF run time limit.|Exited with exit code 143.
            TIME_LIMIT; 0; 0; Exited; TERM_RUNLIMIT: job killed after reaching LSF run time limit.|Exited.
            OUT_OF_MEMORY; 0; 9; Exited; TERM_MEMLIMIT: job killed after reaching LSF memory usage limit.|Exited with exit code 137.
            STOPPED; 0; 15; Exited; TERM_OWNER: job killed by owner or administrator.|Exited with exit code 143.
            """)
    void saysHowTheJobEnded(End.Cause cause, int code, int signal, String subject, String outcome) {
        assertThat(report(cause, new Exit(code, signal), USED, "n1"))
                .contains("Subject: Job 12[3]: <sweep[3]> in cluster <karve> " + subject + "\n")
                .contains("-\n\n" + outcome.replace('|', '\n') + "\n\nResource usage summary:")
                .contains("CPU time : 1.25 sec.", "Max Memory : 30 MB", "Delta Memory : 70.00 MB", "Run time : 7 sec.");
    }

    @Test
    void aFigureThatIsNotKnownIsADash() {
        assertThat(report(End.Cause.EXITED, Exit.SUCCESS, Map.of(), "n1"))
                .contains("CPU time : -\n", "Max Memory : -\n");
        assertThat(report(End.Cause.EXITED, Exit.SUCCESS, USED, "n1", "n2"))
                .contains(
                        "host(s) <2*n1>,",
                        "<2*n2>\n",
                        "CPU time : -\n",
                        "Total Requested Memory : 200.00 MB",
                        "bacct -l 12[3]");
    }
}
