package io.karve.cli.accounting;

import io.karve.cli.table.ReportColumn;
import java.util.List;
import java.util.stream.Stream;

/** The columns of what a job or step has used. Each is empty where the nodes could not measure it. */
enum MeterColumn implements ReportColumn {
    TOTAL_CPU("TotalCPU%10"),
    USER_CPU("UserCPU%10"),
    SYSTEM_CPU("SystemCPU%10"),
    AVERAGE_CPU("AveCPU%10"),
    CPU_EFFICIENCY("CPUEff%7"),
    MAX_RSS_BYTES("MaxRSS%10"),
    MAX_RSS_NODE("MaxRSSNode%10"),
    AVERAGE_RSS_BYTES("AveRSS%10"),
    TOTAL_RSS_BYTES("TotalRSS%10"),
    MEMORY_EFFICIENCY("MemEff%7"),
    MAX_DISK_READ_BYTES("MaxDiskRead%12"),
    MAX_DISK_READ_NODE("MaxDiskReadNode%15"),
    AVERAGE_DISK_READ_BYTES("AveDiskRead%14"),
    TOTAL_DISK_READ_BYTES("TotalDiskRead%14"),
    MAX_DISK_WRITE_BYTES("MaxDiskWrite%12"),
    MAX_DISK_WRITE_NODE("MaxDiskWriteNode%16"),
    AVERAGE_DISK_WRITE_BYTES("AveDiskWrite%14"),
    TOTAL_DISK_WRITE_BYTES("TotalDiskWrite%14"),
    GPU_PERCENT("GPUUtil%7"),
    GPU_MEMORY_BYTES("GPUMem%10"),
    ENERGY_JOULES("ConsumedEnergyRaw%17"),
    IN_TOTAL("TRESUsageInTot%14"),
    IN_AVERAGE("TRESUsageInAve%14"),
    IN_MAX("TRESUsageInMax%14"),
    IN_MAX_NODE("TRESUsageInMaxNode%18"),
    OUT_TOTAL("TRESUsageOutTot%15"),
    OUT_AVERAGE("TRESUsageOutAve%15"),
    OUT_MAX("TRESUsageOutMax%15"),
    OUT_MAX_NODE("TRESUsageOutMaxNode%19"),
    ENERGY("ConsumedEnergy%14"),
    /** The highest of a job's numbered steps. */
    DERIVED_EXIT_CODE("DerivedExitCode%15");

    /** Those whose values an export has in no other column. */
    static final List<MeterColumn> EXPORTED =
            Stream.of(values()).takeWhile(column -> column != IN_TOTAL).toList();

    private final String fields;

    MeterColumn(String fields) {
        this.fields = fields;
    }

    @Override
    public List<String> fields() {
        return List.of(fields.split(" ", -1));
    }

    /** A number that is cut short would be another number. */
    @Override
    public boolean isCut() {
        return !name().endsWith("_BYTES") && !name().endsWith("_CPU") && this != ENERGY_JOULES;
    }
}
