package io.karve.node.dialects;

import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.core.node.End;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.MailTypes;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.launch.LsfEnds;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The text that LSF adds to a job's output when it ends, which scripts search for the outcome.
 *
 * @param end as the job's first node saw it
 * @param script absent if the keeper that had it has gone
 */
public record LsfReport(
        Launch launch,
        End end,
        Instant started,
        boolean preempted,
        @Nullable Bytes script) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US);
    private static final String RULE = "-".repeat(60);
    private static final String UNKNOWN = "-";
    private static final int SCRIPT_LINES = 50;

    /** With bsub -N, mail takes its place. */
    public static boolean isDue(Launch launch) {
        return launch.dialect() == Dialect.LSF
                && !launch.isInteractive()
                && !launch.files().output().equals("/dev/null")
                && !MailTypes.parse(launch.options().getOrDefault(Field.MAIL_TYPE.name(), ""))
                        .has(MailTypes.Occasion.END);
    }

    public String text(String workingDir, ZoneId zone) {
        var job = new LsfJob(launch);
        String name = "<" + Controls.masked(launch.name()) + job.index() + ">";
        String user = "user <" + launch.owner().name() + "> in cluster <" + launch.cluster() + ">";
        List<String> hosts = job.eachHost((host, count) -> "<" + (count == 1 ? "" : count + "*") + host + ">")
                .toList();
        var lines = new ArrayList<>(List.of(
                "",
                RULE,
                "Sender: LSF System <karve@" + launch.allocation().first().node() + ">",
                "Subject: Job " + job.id() + job.index() + ": " + name + " in cluster <" + launch.cluster() + "> "
                        + (isDone() ? "Done" : "Exited"),
                "",
                "Job " + name + " was submitted from host <" + launch.submitHost() + "> by " + user + ".",
                "Job was executed on host(s) " + hosts.getFirst() + ", in queue <" + launch.partition() + ">, as "
                        + user + "."));
        hosts.stream().skip(1).forEach(host -> lines.add(" ".repeat(28) + host));
        lines.add("<" + workingDir + "> was used as the working directory.");
        lines.add("Started at " + TIME.format(started.atZone(zone)));
        lines.add("Terminated at " + TIME.format(end.at().atZone(zone)));
        lines.add("Results reported at " + TIME.format(end.at().atZone(zone)));
        lines.addAll(input());
        lines.add("");
        LsfEnds.reason(phase()).ifPresent(lines::add);
        lines.add(outcome());
        lines.addAll(usage());
        lines.add("The output (if any) is above this job summary.");
        if (job.hasErrorFile()) {
            lines.addAll(List.of(
                    "", "PS:", "", "Read file <" + launch.files().error() + "> for stderr output of this job."));
        }
        return String.join("\n", lines);
    }

    private List<String> input() {
        if (script == null) {
            return List.of();
        }
        List<String> all =
                script.text().replace('\0', '?').lines().limit(SCRIPT_LINES + 1).toList();
        var lines = new ArrayList<>(List.of("", "Your job looked like:", "", RULE, "# LSBATCH: User input"));
        all.stream().limit(SCRIPT_LINES).forEach(lines::add);
        lines.addAll(all.size() > SCRIPT_LINES ? List.of("", "(... more ...)", RULE) : List.of(RULE));
        return lines;
    }

    private boolean isDone() {
        return phase() == Phase.COMPLETED;
    }

    private Phase phase() {
        return switch (end.cause()) {
            case TIME_LIMIT -> Phase.TIMEOUT;
            case OUT_OF_MEMORY -> Phase.OUT_OF_MEMORY;
            case NODE_DOWN -> Phase.NODE_FAIL;
            default -> {
                if (preempted) {
                    yield Phase.PREEMPTED;
                }
                if (end.cause() == End.Cause.STOPPED || end.cause() == End.Cause.CHECKPOINTED) {
                    yield Phase.CANCELLED;
                }
                yield Exit.SUCCESS.equals(end.exit()) ? Phase.COMPLETED : Phase.FAILED;
            }
        };
    }

    private String outcome() {
        Exit exit = end.exit();
        if (isDone()) {
            return "Successfully completed.";
        }
        return exit == null || exit.isSuccess() ? "Exited." : "Exited with exit code " + exit.shellStatus() + ".";
    }

    /** This node cannot say what the others measured. */
    private List<String> usage() {
        boolean alone = launch.allocation().shares().size() == 1;
        Usage used = alone ? Usage.on("", end.used().job()) : Usage.UNKNOWN;
        long asked = launch.allocation().shares().stream()
                .mapToLong(share -> share.memory().megabytes())
                .sum();
        Optional<Long> peak = used.total(Meter.PEAK_MEMORY).map(bytes -> Math.ceilDiv(bytes, 1L << 20));
        var lines = new ArrayList<>(List.of(
                "",
                "Resource usage summary:",
                "",
                figure(
                        "CPU time",
                        used.cpuMicros().map(micros -> String.format(Locale.ROOT, "%.2f sec.", micros / 1e6))),
                figure("Max Memory", peak.map(megabytes -> megabytes + " MB")),
                figure("Average Memory", Optional.empty()),
                figure("Total Requested Memory", Optional.of(asked + ".00 MB")),
                figure("Delta Memory", peak.map(megabytes -> (asked - megabytes) + ".00 MB")),
                figure("Max Swap", Optional.empty()),
                figure("Max Processes", Optional.empty()),
                figure("Max Threads", Optional.empty()),
                figure(
                        "Run time",
                        Optional.of(Duration.between(started, end.at()).toSeconds() + " sec.")),
                figure("Turnaround time", Optional.empty()),
                ""));
        if (!alone) {
            var job = new LsfJob(launch);
            lines.addAll(
                    List.of("bacct -l " + job.id() + job.index() + " has what the job used on all of its hosts.", ""));
        }
        return lines;
    }

    private static String figure(String name, Optional<String> value) {
        return String.format(Locale.ROOT, "    %-45s%s", name + " :", value.orElse(UNKNOWN));
    }
}
