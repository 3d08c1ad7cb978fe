package io.karve.core.job;

import java.util.stream.Stream;

/** Why a job waits or failed, in one word. Where Slurm has a word for it, this is that word. */
public enum Reason {
    NONE("None"),
    RESOURCES("Resources"),
    PRIORITY("Priority"),
    LICENSES("Licenses"),
    PROLOG("Prolog"),
    PREEMPTED("Preempted"),
    CHECKPOINTED("Checkpointed"),
    JOB_HELD_USER("JobHeldUser"),
    JOB_HELD_ADMIN("JobHeldAdmin"),
    JOB_SUSPENDED("JobSuspended"),
    JOB_ARRAY_TASK_LIMIT("JobArrayTaskLimit"),
    DEPENDENCY("Dependency"),
    DEPENDENCY_NEVER_SATISFIED("DependencyNeverSatisfied"),
    BEGIN_TIME("BeginTime"),
    ENVIRONMENT_MISSING("EnvironmentMissing"),
    REQ_NODE_NOT_AVAIL("ReqNodeNotAvail"),
    NODES_POWERING_UP("NodesPoweringUp"),
    SCHEDULING_PAUSED("SchedulingPaused"),
    MAINTENANCE("ReqNodeNotAvail, Reserved for maintenance"),
    NODES_RESERVED("ReqNodeNotAvail, May be reserved for other job"),
    RESERVATION("Reservation"),
    RESERVATION_INVALID("ReservationInvalid"),
    RESERVATION_DENIED("ReservationDenied"),
    RESERVATION_TIME_LIMIT("ReservationTimeLimit"),
    PARTITION_DOWN("PartitionDown"),
    PARTITION_INACTIVE("PartitionInactive"),
    PARTITION_CONFIG("PartitionConfig"),
    PARTITION_NODE_LIMIT("PartitionNodeLimit"),
    PARTITION_TIME_LIMIT("PartitionTimeLimit"),
    BAD_CONSTRAINTS("BadConstraints"),
    INVALID_ACCOUNT("InvalidAccount"),
    INVALID_QOS("InvalidQOS"),
    ACCOUNT_NOT_ALLOWED("AccountNotAllowed"),
    QOS_NOT_ALLOWED("QOSNotAllowed"),
    ACCOUNTING_POLICY("AccountingPolicy"),
    ASSOC_JOBS("AssocGrpJobsLimit"),
    ASSOC_SUBMITTED("AssocGrpSubmitJobsLimit"),
    ASSOC_CORES("AssocGrpCpuLimit"),
    ASSOC_GPUS("AssocGrpGRES"),
    ASSOC_NODES("AssocGrpNodeLimit"),
    ASSOC_USER_JOBS("AssocMaxJobsLimit"),
    ASSOC_USER_SUBMITTED("AssocMaxSubmitJobLimit"),
    ASSOC_JOB_CORES("AssocMaxCpuPerJobLimit"),
    ASSOC_JOB_GPUS("AssocMaxGRESPerJob"),
    ASSOC_JOB_NODES("AssocMaxNodePerJobLimit"),
    ASSOC_JOB_TIME("AssocMaxWallDurationPerJobLimit"),
    ASSOC_CORE_HOURS("AssocGrpCPUMinutesLimit"),
    ASSOC_GPU_HOURS("AssocGrpGRESMinutes"),
    QOS_JOBS("QOSGrpJobsLimit"),
    QOS_SUBMITTED("QOSGrpSubmitJobsLimit"),
    QOS_CORES("QOSGrpCpuLimit"),
    QOS_GPUS("QOSGrpGRES"),
    QOS_NODES("QOSGrpNodeLimit"),
    QOS_JOB_CORES("QOSMaxCpuPerJobLimit"),
    QOS_JOB_GPUS("QOSMaxGRESPerJob"),
    QOS_JOB_NODES("QOSMaxNodePerJobLimit"),
    QOS_JOB_TIME("QOSMaxWallDurationPerJobLimit"),
    QOS_CORE_HOURS("QOSGrpCPUMinutesLimit"),
    QOS_GPU_HOURS("QOSGrpGRESMinutes"),
    USER_JOBS("QOSMaxJobsPerUserLimit"),
    USER_SUBMITTED("QOSMaxSubmitJobPerUserLimit"),
    USER_CORES("QOSMaxCpuPerUserLimit"),
    USER_GPUS("QOSMaxGRESPerUser"),
    USER_NODES("QOSMaxNodePerUserLimit"),
    ACCOUNT_JOBS("MaxJobsPerAccount"),
    ACCOUNT_SUBMITTED("MaxSubmitJobsPerAccount"),
    ACCOUNT_CORES("MaxCpuPerAccount"),
    ACCOUNT_GPUS("MaxGRESPerAccount"),
    ACCOUNT_NODES("MaxNodePerAccount"),

    NODE_UNREACHABLE("NodeUnreachable"),
    STALLED("Stalled"),
    NON_ZERO_EXIT_CODE("NonZeroExitCode"),
    RAISED_SIGNAL("RaisedSignal"),
    JOB_LAUNCH_FAILURE("JobLaunchFailure"),
    EXIT_STATUS_LOST("ExitStatusLost"),
    TIME_LIMIT("TimeLimit"),
    IDLE_LIMIT("IdleLimit"),
    DEADLINE("DeadLine"),
    OUT_OF_MEMORY("OutOfMemory"),
    NODE_DOWN("NodeDown");

    private final String word;

    Reason(String word) {
        this.word = word;
    }

    public String word() {
        return word;
    }

    /** The reason with this word, or NONE for a word that the core did not write. */
    public static Reason of(String word) {
        return Stream.of(values())
                .filter(reason -> reason.word.equals(word))
                .findFirst()
                .orElse(NONE);
    }

    /** Whether the job cannot run until an admin changes the cluster. */
    public boolean isRefusal() {
        return switch (this) {
            case PARTITION_INACTIVE,
                    PARTITION_CONFIG,
                    PARTITION_NODE_LIMIT,
                    PARTITION_TIME_LIMIT,
                    BAD_CONSTRAINTS,
                    RESERVATION_INVALID,
                    RESERVATION_DENIED,
                    RESERVATION_TIME_LIMIT,
                    INVALID_ACCOUNT,
                    INVALID_QOS,
                    ACCOUNT_NOT_ALLOWED,
                    QOS_NOT_ALLOWED,
                    ASSOC_JOB_CORES,
                    ASSOC_JOB_GPUS,
                    ASSOC_JOB_NODES,
                    ASSOC_JOB_TIME,
                    QOS_JOB_CORES,
                    QOS_JOB_GPUS,
                    QOS_JOB_NODES,
                    QOS_JOB_TIME,
                    ENVIRONMENT_MISSING -> true;
            default -> false;
        };
    }
}
