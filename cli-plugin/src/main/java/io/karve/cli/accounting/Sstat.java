package io.karve.cli.accounting;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.selection.Clusters;
import io.karve.cli.selection.Lists;
import io.karve.cli.selection.Options;
import io.karve.cli.selection.PartNames;
import io.karve.cli.selection.PlainCommand;
import io.karve.cli.selection.Tasks;
import io.karve.cli.table.Export;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.cli.table.ReportColumn;
import io.karve.cli.table.Sheet;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobName;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.link.CallException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Shows what the steps of running jobs have used so far. */
public final class Sstat extends PlainCommand {
    private static final Flag JOBS = Flag.of("-j, --jobs=LIST", "jobs or steps, as in 12, 12.0, 12.batch or 12_3");
    private static final Flag ALL_STEPS =
            Flag.of("-a, --allsteps", "the script and every step, not only the first step");
    private static final Flag FORMAT = Flag.of("-o, --format, --fields=LIST", "columns, as in sacct");
    private static final Flag FIELDS = Flag.of("-e, --helpformat", "list the columns");

    private static final String DEFAULT_FORMAT =
            "JobID,NTasks,AveCPU,MaxRSS,MaxRSSNode,AveRSS,MaxDiskRead,MaxDiskWrite";

    private static final Options OPTIONS = new Options(
            "sstat [OPTION...] -j JOB[.STEP]",
            Map.of(),
            JOBS,
            ALL_STEPS,
            FORMAT,
            FIELDS,
            Layout.NO_HEADER,
            Layout.PARSABLE,
            Layout.PARSABLE2,
            RecordCells.UNITS,
            RecordCells.NO_CONVERT,
            Flag.refused("-i, --pidformat", "run ps in the job, with srun --overlap --jobid"),
            Export.JSON_FLAG,
            Export.CSV_FLAG,
            Export.YAML_FLAG);

    public Sstat() {
        super(OPTIONS);
    }

    @Override
    protected int perform(CommandLine line, Caller caller, Gateway gateway) {
        if (line.has(FIELDS)) {
            Report.fieldNames(RecordCells.COLUMNS).forEach(caller.out()::println);
            return 0;
        }
        List<String> lists =
                Stream.concat(line.all(JOBS).stream(), line.operands().stream()).toList();
        if (lists.isEmpty()) {
            throw new InvalidInputException("name a running job, as in sstat -j 12");
        }
        String format = line.has(FORMAT)
                ? String.join(",", line.all(FORMAT))
                : Export.isWhole(line)
                        ? "JobID,NodeList,NTasks," + String.join(",", Report.fieldNames(MeterColumn.EXPORTED))
                        : DEFAULT_FORMAT;
        Report<ReportColumn> report = Report.of(format, RecordCells.COLUMNS, Layout.of(line));
        String cluster = report.columns().contains(JobColumn.CLUSTER) ? Clusters.name(gateway) : "";
        Sheet<ReportColumn> sheet = report.open(caller.out(), "steps");
        int status = 0;
        for (String item : Lists.jobItems(lists)) {
            try {
                String[] parts = item.split("\\.", 2);
                GatewayCall.Records reply = gateway.call(
                        new GatewayCall.MeasureJob(Tasks.idOf(JobName.parse(PartNames.wholeOf(parts[0])), gateway)));
                RecordCells cells = RecordCells.of(line, reply.now(), caller, cluster);
                JobRecord record = reply.records().getFirst();
                for (JobRecord.Step step : chosen(record.steps(), parts, line.has(ALL_STEPS))) {
                    sheet.row(column -> cells.of(column, record.job(), step));
                }
            } catch (CallException | InvalidInputException e) {
                caller.err().println("sstat: error: " + Controls.masked(String.valueOf(e.getMessage())));
                status = 1;
            }
        }
        sheet.end();
        return status;
    }

    /** Where none is named: the first numbered one, or else the script. */
    private static List<JobRecord.Step> chosen(List<JobRecord.Step> running, String[] name, boolean all) {
        Stream<JobRecord.Step> steps = running.stream();
        if (name.length == 2) {
            steps = steps.filter(step -> step.id().equals(name[1]));
        } else if (!all) {
            steps = steps.filter(step -> running.size() == 1 || !step.id().equals("batch"))
                    .limit(1);
        }
        List<JobRecord.Step> found = steps.toList();
        if (found.isEmpty()) {
            throw new InvalidInputException(
                    "no steps running for job " + String.join(".", name) + "; sacct shows those that have ended");
        }
        return found;
    }
}
