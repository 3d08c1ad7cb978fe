package io.karve.cli.control;

import io.karve.cli.command.Glossary;
import java.util.Collection;

/** scontrol's commands, entities and keys, and why some of Slurm's are refused. A beginning means the first that has it. */
final class Keywords {
    private static final String BY_KUBERNETES = "Kubernetes runs the operator and the agents; use kubectl";

    private Keywords() {}

    static Glossary commands() {
        return Glossary.of(
                        "Commands",
                        "show update hold holdu uhold release requeue requeuehold suspend resume create delete reboot reboot_nodes cancel_reboot write ping power wait_job completing reconfigure help version all details hide oneliner quiet verbose cluster checkpoint exit quit")
                .refusing("abort shutdown takeover", BY_KUBERNETES)
                .refusing(
                        "setdebug setdebugflags schedloglevel", "the logs have one level; read them with kubectl logs")
                .refusing("top", "order your own jobs with update JobId=ID Nice=N")
                .refusing("notify", "only a job writes to its output; signal it with scancel --signal")
                .refusing(
                        "listpids pidinfo listjobs liststeps",
                        "a process's job is in /proc/PID/cgroup, and squeue -s -w NODE lists a node's steps")
                .refusing("token", "there is no REST daemon; the API server takes Kubernetes' own credentials")
                .refusing("errnumstr", "errors are sentences, and have no numbers")
                .refusing("fsdampeningfactor", "fair share is a rank in the tree; weigh it in the Cluster's priority")
                .refusing("getaddrs", "sinfo -N -o '%N %o' lists the nodes' addresses");
    }

    static Glossary entities() {
        return Glossary.of(
                        "What show shows",
                        "job jobs jobid node nodes nodename nodehistory partition partitions partitionname step steps stepid reservation reservations reservationname resv licenses licensename topology hostnames hostlist hostlistsorted config aliases federation burstbuffer frontend")
                .refusing("assoc_mgr cache", "sacctmgr show assoc lists the limits, and sshare the use")
                .refusing("daemons slurmd", BY_KUBERNETES)
                .refusing("bbstat dwstat", "there are no burst buffers");
    }

    static Glossary ofJobs(Collection<String> keys) {
        return Glossary.of("Keys of a job's update", keys)
                .refusing(
                        "Priority SiteFactor ResetAccrueTime",
                        "priority follows from the site's factors; use Nice, QOS, or hold and release")
                .refusing("AdminComment Extra", "a job has one comment, Comment")
                .refusing("Contiguous CoreSpec ThreadSpec ReqThreads", "Karve chooses the cores and nodes")
                .refusing("BurstBuffer Clusters ClusterFeatures DelayBoot Reboot MCSLabel", "no job has this")
                .refusing("wait-for-switch", "give the wait with the count, as in Switches=1@30:00")
                .refusing("UserID", "name the jobs by id; squeue -u USER -n NAME -ho %i lists them")
                .refusing("StepId", "a step's time limit is kept by its srun, and cannot be changed");
    }

    static Glossary ofNodes() {
        return Glossary.of("Keys of a node's update", "NodeName State Reason")
                .refusing(
                        "Features AvailableFeatures ActiveFeatures Gres",
                        "it is in the Node's spec; use kubectl edit knode")
                .refusing("NodeAddr NodeHostname Port", "the node's agent reports it")
                .refusing("Comment Extra InstanceId InstanceType", "annotate the Node, with kubectl annotate knode")
                .refusing("Weight CpuBind", "Karve chooses the nodes and cores")
                .refusing("ResumeAfter", "for a set time, create a reservation with Flags=MAINT")
                .refusing("FrontendName", "there are no front end nodes");
    }

    static Glossary ofNodeStates() {
        return Glossary.of(
                        "States of a node's update",
                        "DRAIN DOWN RESUME IDLE UNDRAIN CANCEL_REBOOT POWER_DOWN POWER_DOWN_ASAP POWER_UP")
                .refusing("FAIL FUTURE NoResp", "use DRAIN or DOWN")
                .refusing(
                        "POWER_DOWN_FORCE",
                        "no node goes off under a job; use POWER_DOWN_ASAP, and requeue or cancel its jobs");
    }

    static Glossary ofPartitions() {
        return Glossary.of(
                        "Keys of a partition",
                        "PartitionName State Default Nodes Priority PriorityTier MaxTime DefaultTime MinNodes MaxNodes MaxCPUsPerNode MaxMemPerNode DefMemPerCPU AllowGroups AllowAccounts AllowQos PreemptMode GraceTime")
                .refusing("PriorityJobFactor", "a partition has one priority, for order and preemption; set Priority")
                .refusing("DenyAccounts DenyQOS", "name those that are allowed, with AllowAccounts or AllowQos")
                .refusing("QOS TRESBillingWeights", "limits and prices are in the Partition's spec; use kubectl edit")
                .refusing(
                        "AllocNodes Alternate DefMemPerNode DisableRootJobs JobDefaults MaxMemPerCPU ReqResv RootOnly",
                        "a submit rule in the Cluster routes, completes or refuses jobs")
                .refusing("ExclusiveUser OverSubscribe Shared", "jobs share nodes, and never a core")
                .refusing("CpuBind Hidden LLN MaxCPUsPerSocket OverTimeLimit PowerDownOnIdle", "no partition has this");
    }

    static Glossary ofReservations() {
        return Glossary.of(
                        "Keys of a reservation",
                        "ReservationName StartTime EndTime Duration Nodes NodeCnt PartitionName Users Groups Accounts Flags")
                .refusing("BurstBuffer CoreCnt Licenses TRES", "a reservation takes whole nodes, and nothing else")
                .refusing("Features", "name the nodes, or a partition")
                .refusing("Comment MaxStartDelay Skip", "no reservation has this");
    }
}
