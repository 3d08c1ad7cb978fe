package io.karve.cli.accounting;

import io.karve.cli.command.Caller;
import io.karve.cli.jobs.JobColumn;
import io.karve.cli.table.Export;
import io.karve.cli.table.Layout;
import io.karve.cli.table.Report;
import io.karve.cli.table.ReportColumn;
import io.karve.jobspec.flags.CommandLine;
import io.karve.jobspec.flags.Flag;
import java.util.ArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that sacct's options and variable ask for. */
final class RecordFormats {
    static final String VARIABLE = "SACCT_FORMAT";
    static final Flag FORMAT =
            Flag.of("-o, --format, --fields=LIST", "columns, as in jobid,state%20,nodelist%-30, or all");
    static final Flag BRIEF = Flag.of("-b, --brief", "only the id, state and exit code");
    static final Flag LONG = Flag.of("-l, --long", "the columns of what was asked for and used");

    /** Slurm's columns in Slurm's order, since scripts count them. */
    private static final String LONG_FORMAT =
            "JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,"
                    + "MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AllocCPUS,Elapsed,State,ExitCode,"
                    + "AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,"
                    + "AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,"
                    + "TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,"
                    + "TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot";

    private RecordFormats() {}

    static Report<ReportColumn> of(CommandLine line, Caller caller) {
        var formats = new ArrayList<>(line.all(FORMAT));
        if (line.has(BRIEF)) {
            formats.addFirst("JobID,State,ExitCode");
        }
        if (line.has(LONG)) {
            formats.addFirst(LONG_FORMAT);
        }
        if (Export.isWhole(line, FORMAT, BRIEF, LONG)) {
            formats.addAll(Report.fieldNames(JobColumn.ALL));
            formats.addAll(Report.fieldNames(MeterColumn.EXPORTED));
        }
        if (formats.isEmpty()) {
            formats.add(caller.environment()
                    .nonEmpty(VARIABLE)
                    .orElse("JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode"));
        }
        String format = Stream.of(String.join(",", formats).split(",", -1))
                .flatMap(item -> item.matches("(?i)all(%.*)?")
                        ? Report.fieldNames(RecordCells.COLUMNS).stream()
                                .map(name -> name + item.substring("all".length()))
                        : Stream.of(item))
                .collect(Collectors.joining(","));
        return Report.of(format, RecordCells.COLUMNS, Layout.of(line));
    }
}
