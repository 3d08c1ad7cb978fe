package io.karve.cli.lsf;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.core.job.Usage;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.ArrayViews;
import io.karve.protocol.gateway.GatewayCall;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lists jobs. */
public final class Bjobs extends LsfCommand {
    private static final Flag LONG = Flag.of("-l, -UF", "all about each job");
    private static final Duration CLEAN_PERIOD = Duration.ofHours(1);
    private static final String USUAL = "jobid: user: stat: queue: from_host: exec_host: job_name: submit_time";

    public Bjobs() {
        super(
                "bjobs [OPTION...] [JOB | \"JOB[INDICES]\"...]",
                States.FLAGS,
                List.of(LONG),
                Choice.FLAGS,
                Listing.FLAGS,
                List.of(
                        Flag.refused("-A, -sum", "squeue folds an array, and karve explain gives its counts"),
                        Flag.refused("-W, -WF, -WL, -WP, -X", "choose the fields with -o"),
                        Flag.refused("-x, -aff, -gpu, -hostfile, -data", "scontrol show job has the details")));
    }

    @Override
    protected int perform(CommandLine typed, Caller caller, Gateway gateway) throws IOException {
        CommandLine line = typed.over(caller
                .environment()
                .get("LSB_BJOBS_FORMAT")
                .filter(format -> !format.isBlank() && !typed.has(Listing.WIDE))
                .map(format -> new CommandLine.Given(Listing.FORMAT, format))
                .stream()
                .toList());
        Listing<JobLine> listing = Listing.of(line, USUAL, "", JobFields.ALL);
        Choice choice = Choice.of(line, caller, gateway);
        boolean measured = line.has(LONG) || listing.shows(JobFields.MEASURED);
        List<JobLine> found = find(choice, line, measured, caller, gateway);
        List<JobLine> shown = found.stream()
                .filter(States.wanted(line, !choice.ids().isEmpty()))
                .sorted(JobLine.STARTED_FIRST)
                .toList();
        Stream<JobLine> each =
                shown.stream().flatMap(JobLine::elements).map(job -> measured ? job.measured(gateway) : job);
        var unknown = new LinkedHashMap<String, String>();
        for (JobName id : choice.missing(found.stream().map(JobLine::job).toList())) {
            unknown.put(LsfIds.text(id), "Job <" + LsfIds.text(id) + "> is not found");
        }
        if (line.has(Listing.JSON)) {
            long count = shown.stream()
                            .mapToLong(job -> ArrayViews.countOf(job.job()))
                            .sum()
                    + unknown.size();
            Stream<Map<String, String>> errors = unknown.entrySet().stream()
                    .map(error -> new TreeMap<>(Map.of("JOBID", error.getKey(), "ERROR", error.getValue())).reversed());
            Listing.json("bjobs", "JOBS", count, Stream.concat(each.map(listing::record), errors), caller.out());
            return 0;
        }
        if (line.has(LONG)) {
            each.forEach(job -> Story.tell(Story.status(job), caller.out()));
        } else if (!shown.isEmpty()) {
            print(each, listing, line, caller.out());
        }
        if (shown.isEmpty() && unknown.isEmpty()) {
            caller.err()
                    .println(line.last(Choice.NAME)
                            .map(name -> "Job <" + Controls.masked(name) + "> is not found")
                            .orElse(States.noneFound(line)));
        }
        unknown.values().forEach(message -> fail(message, caller));
        return unknown.isEmpty() ? 0 : FAILED;
    }

    /** Tools poll with ids, so accounting is asked only for what the queue cannot say. */
    private static List<JobLine> find(
            Choice choice, CommandLine line, boolean measured, Caller caller, Gateway gateway) {
        if (choice.ids().isEmpty() && (line.has(States.ALL) || line.has(States.DONE))) {
            return choice.recorded(Instant.now().minus(CLEAN_PERIOD), null, caller, gateway)
                    .toList();
        }
        GatewayCall.Jobs queue = choice.listed(gateway);
        if (!choice.ids().isEmpty()
                && (measured
                        || !choice.missing(queue.jobs()).isEmpty()
                        || queue.jobs().stream()
                                .anyMatch(job -> ArrayViews.indicesOf(job).isPresent()))) {
            return choice.recorded(null, null, caller, gateway).toList();
        }
        return queue.jobs().stream()
                .map(job -> new JobLine(job, Usage.UNKNOWN, queue.now(), caller.zone()))
                .toList();
    }

    /** The usual layout has a line for each host. */
    private static void print(Stream<JobLine> jobs, Listing<JobLine> listing, CommandLine line, PrintStream out) {
        boolean usual = !line.has(Listing.FORMAT);
        if (!line.has(Listing.NO_HEADER)) {
            listing.header(out);
        }
        jobs.forEach(job -> {
            List<String> hosts = job.hosts();
            boolean stacked = usual && !line.has(Listing.WIDE) && hosts.size() > 1;
            listing.line(cell -> stacked && cell.name().equals("exec_host") ? hosts.getFirst() : cell.of(job), out);
            if (stacked) {
                hosts.stream().skip(1).forEach(host -> out.println(" ".repeat(45) + host));
            }
            if (usual && (line.has(States.PENDING) || line.has(States.STOPPED))) {
                job.obstacle().ifPresent(reason -> out.println(" " + Controls.masked(reason) + ";"));
            }
        });
    }
}
