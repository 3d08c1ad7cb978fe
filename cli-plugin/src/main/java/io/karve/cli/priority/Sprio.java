package io.karve.cli.priority;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.table.Export;
import io.karve.cli.table.Format;
import io.karve.cli.table.SortKey;
import io.karve.core.job.Priority.Factor;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.PriorityList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Shows the parts of each waiting job's priority. */
public final class Sprio extends PlainCommand {
    private static final Flag JOBS = Flag.of("-j, --jobs, --job=LIST", "only these jobs");
    private static final Flag PARTITION = Flag.of("-p, --partition=LIST", "only these partitions");
    private static final Flag USER = Flag.of("-u, --user, --users=LIST", "only jobs of these users or uids");
    private static final Flag NO_HEADER = Flag.of("-h, --noheader", "leave out the header");
    private static final Flag LONG = Flag.of("-l, --long", "the user, nice and every factor");
    private static final Flag NORM = Flag.of("-n, --norm", "each factor before its weight");
    private static final Flag WEIGHTS = Flag.of("-w, --weights", "the weights in place of the jobs");
    private static final Flag FORMAT = Flag.of("-o, --format=FORMAT", "columns by letter, as in \"%.15i %.10Y\"");
    private static final Flag SORT =
            Flag.of("-S, --sort=LIST", "letters to sort by; by default i, and -Y is the queue");

    private static final Options OPTIONS = new Options(
            "sprio [OPTION...]",
            Map.of("SPRIO_FORMAT", FORMAT),
            JOBS,
            PARTITION,
            USER,
            NO_HEADER,
            LONG,
            NORM,
            WEIGHTS,
            FORMAT,
            SORT,
            Flag.refused("-M, --clusters, --cluster=LIST", "a kubeconfig context picks the cluster"),
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    public Sprio() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        Options.refuseOperands(line);
        Optional<Export> export = Export.of(line);
        List<SortKey<PriorityColumn>> keys = SortKey.parse(line.last(SORT).orElse("i"), PriorityColumn.ALL);
        List<JobId> ids = Lists.jobs(line.all(JOBS)).stream().map(JobName::id).toList();
        PriorityList reply = gateway.call(new GatewayCall.ListPriorities(ids, Lists.words(line, USER)));
        Format<PriorityColumn> format =
                Format.ofLetters(line.last(FORMAT).orElseGet(() -> letters(line, reply.weights())), PriorityColumn.ALL);
        boolean header = !line.has(NO_HEADER);
        if (line.has(WEIGHTS)) {
            List<PriorityColumn> weighted = format.columns().stream()
                    .filter(column -> column != PriorityColumn.JOB_ID
                            && !column.weight(reply.weights()).isEmpty())
                    .toList();
            export.ifPresentOrElse(
                    form -> form.open(caller.out(), "weights", header, weighted)
                            .print(List.of(reply.weights()), PriorityColumn::weight),
                    () -> format.print(caller.out(), header, List.of(reply.weights()), PriorityColumn::weight));
            return 0;
        }
        List<String> partitions = Lists.words(line, PARTITION);
        var jobs = new ArrayList<>(reply.lines().stream()
                .filter(job -> partitions.isEmpty()
                        || partitions.contains(job.priority().partition()))
                .toList());
        SortKey.sort(jobs, keys, PriorityColumn::order);
        if (export.isPresent()) {
            List<PriorityColumn> columns = Export.isWhole(line, FORMAT) ? PriorityColumn.EXPORTED : format.columns();
            export.get().open(caller.out(), "jobs", header, columns).print(jobs, PriorityColumn::text);
        } else if (jobs.isEmpty() && !ids.isEmpty()) {
            caller.out().println("Unable to find jobs matching user/id(s) specified");
        } else {
            format.print(caller.out(), header, jobs, PriorityColumn::text);
        }
        return 0;
    }

    private static String letters(CommandLine line, Map<Factor, Integer> weights) {
        boolean points = !line.has(NORM) || line.has(WEIGHTS);
        if (line.has(LONG)) {
            return points
                    ? "%.15i %9r %.8u %.10Y %.10S %.10A %.10B %.10F %.10J %.10E %.10P %.10Q %.11N %.20T"
                    : "%.15i %9r %.8u %10y %10a %10b %10f %10j %10e %10p %10q %20t";
        }
        return "%.15i %9r" + (line.has(USER) ? " %.8u" : "") + (points ? " %.10Y %.10S" : " %10y")
                + PriorityColumn.ALL.stream()
                        .map(column -> column.ifWeighted(weights, points))
                        .collect(Collectors.joining());
    }
}
