package io.karve.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.core.replay.Logged;
import io.karve.core.replay.Outcome;
import io.karve.core.replay.Replay;
import io.karve.core.replay.Trace;
import io.karve.core.site.PriorityConfig;
import io.karve.core.site.Settings;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.Moment;
import io.karve.jobspec.value.Numbers;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Replays a log, or the site's history, through the scheduler. */
public final class Simulate extends PlainCommand {
    private static final Flag PROCS =
            Flag.of("--procs=N", "the machine's size; by default the log's MaxProcs, or the site's CPUs");
    private static final Flag POLICY =
            Flag.of("--policy=LIST", "default, first-come or easy; several are shown side by side");
    private static final Flag SETTINGS = Flag.of("--settings=FILE", "the policy of the Cluster in this YAML file");
    private static final Flag SCHEDULE = Flag.of("--schedule=FILE", "write each job's start as CSV");
    private static final Flag CHART = Flag.of("--chart=FILE", "draw waits and slowdown by job width as SVG");
    private static final Flag HISTORY = Flag.of("--history", "replay the site's own ended jobs in place of a log");
    private static final Flag FROM =
            Flag.of("-S, --starttime=TIME", "with --history: submitted since; by default 30 days ago");
    private static final Flag TO = Flag.of("-E, --endtime=TIME", "with --history: submitted before; by default now");
    private static final Flag PARTITION =
            Flag.of("-p, --partition=LIST", "with --history: only these partitions' jobs and CPUs");
    private static final Options OPTIONS = new Options(
            "karve simulate [OPTION...] TRACE | --history",
            Map.of(),
            PROCS,
            POLICY,
            SETTINGS,
            SCHEDULE,
            CHART,
            HISTORY,
            FROM,
            TO,
            PARTITION);

    private static final int USUAL_DAYS = 30;

    public Simulate() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) throws IOException {
        caller.needOwnProcess();
        check(line);
        Optional<Integer> procs = line.last(PROCS, text -> Numbers.parse(text, 1, Trace.MOST_PROCS));
        Map<String, Settings> policies = policies(line, caller);
        if (line.has(SCHEDULE) && policies.size() > 1) {
            throw new InvalidInputException("--schedule takes the starts of one policy; name only one");
        }
        var outcomes = new LinkedHashMap<String, Outcome>();
        Trace trace;
        if (line.has(HISTORY)) {
            Outcome recorded = history(line, caller, gateway, procs);
            outcomes.put("recorded", recorded);
            trace = recorded.trace();
        } else {
            trace = log(line.operands().getFirst(), caller, procs);
        }
        policies.forEach((name, settings) -> {
            try (var progress = new Progress(caller, trace.jobs().size())) {
                outcomes.put(name, Replay.of(trace, settings, progress));
            }
        });
        // First, so that a file which cannot be written does not cost the figures.
        new Summary(outcomes).print(caller.out());
        if (line.has(SCHEDULE)) {
            writeStarts(
                    outcomes.lastEntry().getValue(),
                    caller.create(line.last(SCHEDULE).orElseThrow(), false));
        }
        if (line.has(CHART)) {
            caller.write(line.last(CHART).orElseThrow(), Chart.of(outcomes).getBytes(UTF_8));
        }
        return 0;
    }

    private static void check(CommandLine line) {
        if (line.operands().size() != (line.has(HISTORY) ? 0 : 1)) {
            throw new InvalidInputException("name one log in the Standard Workload Format, or give --history");
        }
        for (Flag flag : List.of(FROM, TO, PARTITION)) {
            if (line.has(flag) && !line.has(HISTORY)) {
                throw new InvalidInputException(flag.name() + " is for --history, and not for a log");
            }
        }
        for (Flag flag : List.of(SCHEDULE, CHART)) {
            if (line.last(flag).filter(line.operands()::contains).isPresent()) {
                throw new InvalidInputException(flag.name() + " would overwrite the log; name another file");
            }
        }
    }

    private static Map<String, Settings> policies(CommandLine line, Caller caller) throws IOException {
        var policies = new LinkedHashMap<String, Settings>();
        for (String name : Lists.words(line, POLICY)) {
            String word = name.toLowerCase(Locale.ROOT);
            policies.put(
                    word,
                    switch (word) {
                        case "default" -> Settings.DEFAULT;
                        case "first-come" -> Settings.DEFAULT.withPriority(PriorityConfig.DEFAULT.firstCome());
                        case "easy" -> Replay.EASY;
                        default ->
                            throw new InvalidInputException(
                                    "--policy=" + Controls.masked(name)
                                            + " is none of default, first-come and easy; for your own, give a Cluster to --settings");
                    });
        }
        Optional<String> file = line.last(SETTINGS);
        if (file.isPresent()) {
            try (var yaml = caller.open(file.get())) {
                policies.put("settings", InvalidInputException.at(file.get(), () -> ClusterFile.read(yaml)));
            }
        }
        return policies.isEmpty() ? Map.of("default", Settings.DEFAULT) : policies;
    }

    private static Trace log(String path, Caller caller, Optional<Integer> procs) throws IOException {
        try (var file = path.equals("-") ? caller.in() : caller.open(path)) {
            return Swf.read(file, procs);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(path + ": " + e.getMessage());
        }
    }

    private static Outcome history(CommandLine line, Caller caller, Gateway gateway, Optional<Integer> procs) {
        ZonedDateTime now = ZonedDateTime.now(caller.zone());
        Instant from = line.last(FROM, text -> Moment.parse(text).at(now))
                .orElse(now.minusDays(USUAL_DAYS).toInstant());
        Instant to = line.last(TO, text -> Moment.parse(text).at(now)).orElse(now.toInstant());
        return new SiteHistory(gateway, Lists.words(line, PARTITION)).between(from, to, procs);
    }

    private static void writeStarts(Outcome outcome, OutputStream file) throws IOException {
        try (var csv = new BufferedWriter(new OutputStreamWriter(file, UTF_8))) {
            csv.write("job,start\n");
            List<Logged> jobs = outcome.trace().jobs();
            for (int i = 0; i < jobs.size(); i++) {
                csv.write(jobs.get(i).number() + "," + outcome.start(i) + "\n");
            }
        }
    }
}
