package io.karve.cli.jobs;

import static io.karve.cli.table.Vacant.columns;
import static io.karve.cli.table.Vacant.fields;

import io.karve.cli.table.Vacancies;
import java.util.List;

/** The columns of Slurm's jobs and steps that have no value here. */
public final class JobVacancies {
    private JobVacancies() {}

    public static Vacancies ofQueue() {
        return Vacancies.of(
                List.of(
                        columns(
                                "(null)",
                                "admin_comment/ADMIN_COMMENT BurstBuffer/BURST_BUFFER BurstBufferState/BURST_BUFFER_STATE ClusterFeature/CLUSTER_FEATURES Container/CONTAINER ContainerID/CONTAINERID MCSLabel/MCSLABEL Network/NETWORK system_comment/SYSTEM_COMMENT"),
                        columns(
                                "N/A",
                                "HetJobIDSet/HET_JOB_ID_SET ResizeTime/RESIZE_TIME SegmentSize/SEGMENT_SIZE SLUID/SLUID tres-freq/TRES_FREQ tres-per-socket/TRES_PER_SOCKET"),
                        columns(
                                "NA",
                                "Origin/ORIGIN OriginRaw/ORIGIN_RAW SiblingsActive/ACTIVE_SIBLINGS SiblingsActiveRaw/ACTIVE_SIBLINGS_RAW SiblingsViable/VIABLE_SIBLINGS SiblingsViableRaw/VIABLE_SIBLINGS_RAW"),
                        columns(
                                "0",
                                "BoardsPerNode/BOARDS_PER_NODE NTPerBoard/NTASKS_PER_BOARD Reboot/REBOOT SPerBoard/SOCKETS_PER_BOARD"),
                        columns("0:00", "DelayBoot/DELAY_BOOT"),
                        columns("NotSet", "Profile/PROFILE"),
                        columns("", "s/SelectJobInfo/")),
                List.of(
                        columns(
                                "N/A",
                                "AllocSID/ALLOC_SID AssocID/ASSOC_ID DerivedEC/DERIVED_EC LastSchedEval/LAST_SCHED_EVAL PreemptTime/PREEMPT_TIME")));
    }

    public static Vacancies ofSteps() {
        return Vacancies.of(
                List.of(
                        columns(
                                "(null)",
                                "Container/CONTAINER ContainerID/CONTAINERID Network/NETWORK ResvPort/RESERVED_PORTS tres-freq/TRES_FREQ tres-per-socket/TRES_PER_SOCKET"),
                        columns("Unknown-Unknown:Unknown", "CPUFreq/CPU_FREQ")),
                List.of(
                        columns(
                                "(null)",
                                "cpus-per-tres/CPUS_PER_TRES mem-per-tres/MEM_PER_TRES tres-bind/TRES_BIND tres-per-job/TRES_PER_STEP b/tres-per-node/TRES_PER_NODE tres-per-step/TRES_PER_STEP tres-per-task/TRES_PER_TASK")));
    }

    public static Vacancies ofRecords() {
        return Vacancies.of(
                List.of(
                        fields(
                                "",
                                "AdminComment%15 BlockID%16 Container%19 Extra%14 McsLabel%12 OriginalSLUID%14 SegmentSize%11 SLUID%14 SystemComment%15"),
                        fields("Unknown", "ReqCPUFreq%10 ReqCPUFreqGov%13 ReqCPUFreqMax%13 ReqCPUFreqMin%13")),
                List.of(
                        fields(
                                "",
                                "AssocID%7 AveCPUFreq%10 AvePages%10 AveVMSize%10 DBIndex%10 FailedNode%10 Flags%19 Layout%9"
                                        + " MaxDiskReadTask%15 MaxDiskWriteTask%16 MaxPages%8 MaxPagesNode%12 MaxPagesTask%14 MaxRSSTask%10 MaxVMSize%10 MaxVMSizeNode%14 MaxVMSizeTask%14"
                                        + " MinCPU%10 MinCPUNode%10 MinCPUTask%10 QOSRAW%6 QOSREQ%10 ReservationId%8 SubmitLine%20 WCKeyID%10"
                                        + " TRESUsageInMaxTask%18 TRESUsageInMin%14 TRESUsageInMinNode%18 TRESUsageInMinTask%18"
                                        + " TRESUsageOutMaxTask%19 TRESUsageOutMin%15 TRESUsageOutMinNode%19 TRESUsageOutMinTask%19")));
    }
}
