package io.karve.cli.jobs;

import io.karve.cli.table.Column;
import io.karve.cli.table.Label;
import io.karve.cli.table.ReportColumn;
import java.util.List;

/** The one table of job columns: squeue's letters, names and header, then sacct's names with their default widths. */
public enum JobColumn implements Column, ReportColumn {
    ID("i", "JobArrayID", "JOBID", "JobID%-12"),
    RAW_ID("A", "JobID", "JOBID", "JobIDRaw%-12"),
    ARRAY_JOB("F", "ArrayJobID", "ARRAY_JOB_ID", ""),
    ARRAY_TASK("K", "ArrayTaskID", "ARRAY_TASK_ID", ""),
    HET_JOB("", "HetJobID", "HET_JOB_ID", ""),
    HET_OFFSET("", "HetJobOffset", "HET_JOB_OFFSET", ""),
    NAME("j", "Name", "NAME", "JobName%10"),
    USER("u", "UserName", "USER", "User%9"),
    UID("U", "UserID", "UID", "UID%6"),
    GROUP("g", "GroupName", "GROUP", "Group%9"),
    GID("G", "GroupID", "GROUP", "GID%6"),
    ACCOUNT("a", "Account", "ACCOUNT", "Account%10"),
    COMMENT("k", "Comment", "COMMENT", "Comment%14"),
    CLUSTER("", "Cluster", "CLUSTER", "Cluster%10"),
    PARTITION("P", "Partition", "PARTITION", "Partition%10"),
    PRIORITY("Q", "PriorityLong", "PRIORITY", "Priority%10"),
    PRIORITY_FRACTION("p", "Priority", "PRIORITY", ""),
    NICE("y", "Nice", "NICE", ""),
    RESOURCE("", "Resource", "RESOURCE", "Resource%30"),

    STATE("T", "State", "STATE", "State%10"),
    STATE_CODE("t", "StateCompact", "ST", ""),
    REASON("r", "Reason", "REASON", "Reason%22"),
    MESSAGE("", "Message", "MESSAGE", "Message%40"),
    NODES_OR_REASON("R", "ReasonList", "NODELIST(REASON)", ""),
    EXIT_CODE("", "exit_code", "EXIT_CODE", "ExitCode%8"),
    EXIT_SIGNAL("", "ExitSignal", "EXIT_SIGNAL", "ExitSignal%10"),
    RESTARTS("", "RestartCnt", "RESTART_COUNT", "Restarts%8"),

    SUBMITTED("V", "SubmitTime", "SUBMIT_TIME", "Submit%19"),
    START("S", "StartTime", "START_TIME", "Start%19"),
    END("e", "EndTime", "END_TIME", "End%19"),
    ELAPSED("M", "TimeUsed", "TIME", "Elapsed%10"),
    ELAPSED_SECONDS("", "", "", "ElapsedRaw%10"),
    TIME_LIMIT("l", "TimeLimit", "TIME_LIMIT", "Timelimit%10"),
    TIME_LIMIT_MINUTES("", "", "", "TimelimitRaw%10"),
    TIME_LEFT("L", "TimeLeft", "TIME_LEFT", ""),
    SUSPENDED("", "", "", "Suspended%10"),
    ELIGIBLE("", "EligibleTime", "ELIGIBLE_TIME", "Eligible%19"),
    ACCRUING("", "AccrueTime", "ACCRUE_TIME", ""),
    DEADLINE("", "Deadline", "DEADLINE", ""),
    LEAST_TIME("", "MinTime", "TIME_MIN", ""),
    DEPENDENCY("E", "Dependency", "DEPENDENCY", ""),
    WAITED("", "", "", "Planned%10 Reserved%10"),
    WAITED_SECONDS("", "PendingTime", "PENDING_TIME", ""),
    WAITED_CPU_TIME("", "", "", "PlannedCPU%10 ResvCPU%10"),
    WAITED_CPU_SECONDS("", "", "", "PlannedCPURAW%13 ResvCPURAW%10"),
    CPU_TIME("", "", "", "CPUTime%10"),
    CPU_SECONDS("", "", "", "CPUTimeRAW%10"),

    COST("", "Cost", "COST", "Cost%12"),
    NODE_LIST("N", "NodeList", "NODELIST", "NodeList%15"),
    PLANNED_NODES("Y", "SchedNodes", "SCHEDNODES", ""),
    BATCH_HOST("B", "BatchHost", "EXEC_HOST", ""),
    SUBMIT_HOST("", "AllocNodes", "ALLOC_NODES", ""),
    NODES("D", "NumNodes", "NODES", "NNodes%8"),
    ALLOCATED_NODES("", "", "", "AllocNodes%10"),
    REQUESTED_NODES("", "", "", "ReqNodes%8"),
    MOST_NODES("", "MaxNodes", "MAX_NODES", ""),
    MOST_CPUS("", "MaxCPUs", "MAX_CPUS", ""),
    SWITCHES("", "ReqSwitch", "REQ_SWITCH", ""),
    SWITCH_WAIT("", "Wait4Switch", "WAIT4SWITCH", ""),
    IS_BATCH("", "BatchFlag", "BATCH_FLAG", ""),
    CPUS("C", "NumCPUs", "CPUS", "AllocCPUS%10 NCPUS%10"),
    TASKS("", "NumTasks", "TASKS", "NTasks%8"),
    TRES("", "tres-alloc tres", "TRES_ALLOC", "AllocTRES%10"),

    REQUESTED_CPUS("", "", "", "ReqCPUS%8"),
    REQUESTED_MEMORY("", "", "", "ReqMem%10"),
    REQUESTED_TRES("", "", "", "ReqTRES%10"),
    CPUS_PER_TASK("", "cpus-per-task", "CPUS_PER_TASK", ""),
    TASKS_PER_NODE("", "NTPerNode", "NTASKS_PER_NODE", ""),
    MIN_CPUS("c", "MinCPUs", "MIN_CPUS", ""),
    MIN_MEMORY("m", "MinMemory", "MIN_MEMORY", ""),
    GPUS_PER_NODE("b", "tres-per-node gres", "TRES_PER_NODE", ""),
    GPUS("", "tres-per-job", "TRES_PER_JOB", ""),
    GPUS_PER_TASK("", "tres-per-task", "TRES_PER_TASK", ""),
    CPUS_PER_GPU("", "cpus-per-tres", "CPUS_PER_TRES", ""),
    MEMORY_PER_GPU("", "mem-per-tres", "MEM_PER_TRES", ""),
    TASKS_PER_GPU("", "ntasks-per-tres", "NTASKS_PER_TRES", ""),
    GPU_BIND("", "tres-bind", "TRES_BIND", ""),
    FEATURES("f", "Feature", "FEATURES", "Constraints%19"),
    PREFERRED_FEATURES("", "Prefer", "PREFER", ""),
    TASKS_PER_CORE("", "NTPerCore", "NTASKS_PER_CORE", ""),
    TASKS_PER_SOCKET("", "NTPerSocket", "NTASKS_PER_SOCKET", ""),
    INCLUDED_NODES("n", "ReqNodes", "REQ_NODES", ""),
    EXCLUDED_NODES("x", "ExcNodes", "EXC_NODES", ""),
    SHARES_NODES("h", "OverSubscribe", "OVER_SUBSCRIBE", ""),
    REQUEUE("", "Requeue", "REQUEUE", ""),
    CRON("", "CronJob", "CRON_JOB", ""),
    WORKING_DIR("Z", "WorkDir", "WORK_DIR", "WorkDir%20"),
    INPUT("", "StdIn", "STDIN", "StdIn%20"),
    OUTPUT("", "StdOut", "STDOUT", "StdOut%20"),
    ERROR("", "StdErr", "STDERR", "StdErr%20"),

    COMMAND("o", "Command", "COMMAND", ""),

    QOS("q", "QOS", "QOS", "QOS%10"),
    RESERVATION("v", "Reservation", "RESERVATION", "Reservation%20 ReqReservation%20"),
    LICENSES("W", "Licenses", "LICENSES", "Licenses%20"),

    WCKEY("w", "WCKey", "WCKEY", "WCKey%10"),
    MIN_DISK("d", "MinTmpDisk", "MIN_TMP_DISK", ""),
    CONTIGUOUS("O", "Contiguous", "CONTIGUOUS", ""),
    CORE_SPEC("X", "CoreSpec", "CORE_SPEC", ""),
    SOCKETS("H", "Sockets", "SOCKETS_PER_NODE", ""),
    CORES("I", "Cores", "CORES_PER_SOCKET", ""),
    THREADS("J", "Threads", "THREADS_PER_CORE", ""),
    SOCKETS_CORES_THREADS("z", "SCT", "S:C:T", "");

    public static final List<JobColumn> ALL = List.of(values());

    /** What squeue and scontrol export where no format is given. */
    public static final List<JobColumn> OF_QUEUE =
            ALL.stream().filter(column -> !column.label.names().isEmpty()).toList();

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final Label label;

    private final String accountingFields;

    JobColumn(String letters, String names, String header, String accountingFields) {
        label = new Label(letters, names, header);
        this.accountingFields = accountingFields;
    }

    @Override
    public Label label() {
        return label;
    }

    @Override
    public List<String> fields() {
        return accountingFields.isEmpty() ? List.of() : List.of(accountingFields.split(" ", -1));
    }

    @Override
    public boolean isCut() {
        return this != ELAPSED && this != TIME_LIMIT && this != TIME_LEFT && this != COST;
    }

    @Override
    public boolean isNumber() {
        return JobValues.isNumber(this);
    }

    /** Whether a waiting job's brief form says all that this column shows or sorts by. */
    public boolean isInBrief() {
        return switch (this) {
            case ID,
                    RAW_ID,
                    ARRAY_JOB,
                    ARRAY_TASK,
                    NAME,
                    USER,
                    UID,
                    GROUP,
                    GID,
                    CLUSTER,
                    PARTITION,
                    PRIORITY,
                    PRIORITY_FRACTION,
                    STATE,
                    STATE_CODE,
                    REASON,
                    NODES_OR_REASON,
                    NODE_LIST,
                    BATCH_HOST,
                    SUBMITTED,
                    ELAPSED,
                    TIME_LIMIT,
                    TIME_LEFT,
                    NODES,
                    CPUS -> true;
            default -> false;
        };
    }

    /** Whether a waiting job has this only from a plan of the whole queue. */
    public boolean needsEstimate() {
        return this == START || this == END || this == PLANNED_NODES;
    }
}
