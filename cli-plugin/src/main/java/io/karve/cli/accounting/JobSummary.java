package io.karve.cli.accounting;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.jobs.JobCells;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.selection.HistoryPages;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PartNames;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.table.Export;
import io.karve.cli.table.ReportColumn;
import io.karve.cli.table.Sheet;
import io.karve.core.job.Usage;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.Elapsed;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.link.CallException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A command that prints some lines about each job that it is given, with a running job's use so far. */
abstract class JobSummary extends PlainCommand {
    static final String UNKNOWN = "not measured";

    private static final List<ReportColumn> EXPORTED = Stream.<ReportColumn>concat(
                    Stream.of(
                            JobColumn.ID,
                            JobColumn.NAME,
                            JobColumn.USER,
                            JobColumn.PARTITION,
                            JobColumn.STATE,
                            JobColumn.EXIT_CODE,
                            JobColumn.NODE_LIST,
                            JobColumn.CPUS,
                            JobColumn.REQUESTED_MEMORY,
                            JobColumn.SUBMITTED,
                            JobColumn.START,
                            JobColumn.END,
                            JobColumn.WAITED,
                            JobColumn.TIME_LIMIT,
                            JobColumn.ELAPSED),
                    MeterColumn.EXPORTED.stream())
            .toList();

    JobSummary(String name) {
        super(new Options(name + " [OPTION...] JOB...", Map.of(), Export.JSON_FLAG, Export.CSV_FLAG, Export.YAML_FLAG));
    }

    abstract List<String> lines(JobView job, Consumption used, JobCells cells);

    /** Further lines, for some of these jobs. */
    Map<JobId, List<String>> remarks(List<JobId> jobs, Gateway gateway) {
        return Map.of();
    }

    @Override
    protected final int perform(CommandLine line, Caller caller, Gateway gateway) {
        if (line.operands().isEmpty()) {
            throw new InvalidInputException("name a job, such as 12 or 12_3");
        }
        List<JobName> names = PartNames.in(line.operands()).jobs();
        String cluster = gateway.call(new GatewayCall.DescribeCluster()).name();
        Optional<Sheet<ReportColumn>> sheet =
                Export.of(line).map(export -> export.open(caller.out(), "jobs", true, EXPORTED));
        int shown = 0;
        for (JobName name : names) {
            int before = shown;
            var call = new GatewayCall.History(JobFilter.ALL.naming(List.of(name)), null, null, false);
            for (GatewayCall.Records page : new HistoryPages(gateway, call)) {
                RecordCells cells = RecordCells.of(line, page.now(), caller, cluster);
                Map<JobId, List<String>> remarks = sheet.isPresent()
                        ? Map.of()
                        : remarks(
                                page.records().stream()
                                        .map(record -> record.job().id())
                                        .toList(),
                                gateway);
                for (JobRecord record : page.records()) {
                    JobView job = record.job();
                    Usage usage = usageOf(record, gateway);
                    if (sheet.isPresent()) {
                        sheet.get().row(column -> cells.of(column, job, new JobRecord(job, usage, List.of())));
                    } else {
                        caller.out().print(shown == 0 ? "" : "\n");
                        Stream.of(
                                        lines(job, cells.consumption(job, usage), cells.cells()),
                                        remarks.getOrDefault(job.id(), List.of()))
                                .flatMap(List::stream)
                                .forEach(text -> caller.out().println(Controls.masked(text)));
                    }
                    shown++;
                }
            }
            if (shown == before) {
                sheet.ifPresent(Sheet::end);
                throw new InvalidInputException("Job not found: " + name);
            }
        }
        sheet.ifPresent(Sheet::end);
        return 0;
    }

    private static Usage usageOf(JobRecord record, Gateway gateway) {
        JobView job = record.job();
        if (job.phase().isFinal() || job.nodes().isEmpty()) {
            return record.usage();
        }
        try {
            return gateway.usageSoFar(job.id());
        } catch (CallException e) {
            if (e.kind() != CallException.Kind.NOT_FOUND) {
                throw e;
            }
            // It has just ended.
            return Usage.UNKNOWN;
        }
    }

    /** As in 1.50 GB. */
    static String size(long bytes) {
        int power = Math.clamp((Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10, 2, 5);
        return String.format(Locale.ROOT, "%.2f %cB", bytes / Math.pow(1024, power), " KMGTP".charAt(power));
    }

    static String time(Consumption used, MeterColumn column) {
        return used.of(column).map(time -> Elapsed.full((Duration) time)).orElse(UNKNOWN);
    }
}
