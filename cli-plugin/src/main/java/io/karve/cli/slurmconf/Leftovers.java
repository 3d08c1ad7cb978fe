package io.karve.cli.slurmconf;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Why a key that no translation takes has no place in Karve. */
final class Leftovers {
    /** Keys, a colon, and the reason. A star ends a prefix. */
    private static final String NEEDLESS = """
            SlurmctldHost SlurmctldAddr ControlMachine ControlAddr BackupController BackupAddr SlurmctldTimeout SlurmctldPrimaryOnProg SlurmctldPrimaryOffProg: Kubernetes runs the operator
            SlurmctldPort SlurmdPort Port SrunPortRange NodeAddr BcastAddr TreeWidth RoutePlugin MessageTimeout TCPTimeout EioTimeout CommunicationParameters BatchStartTimeout EpilogMsgTime Bcast* Sbcast*: Karve makes its own connections
            SlurmUser SlurmdUser SlurmctldPidFile SlurmdPidFile SlurmdSpoolDir StateSaveLocation PluginDir SlurmctldParameters SlurmdParameters ReconfigFlags MaxNodeCount FastSchedule CacheGroups GroupUpdate* GetEnvTimeout PrEp* DataParser*: it concerns Slurm's daemons
            SlurmctldDebug SlurmdDebug SlurmctldLogFile SlurmdLogFile SlurmctldSyslogDebug SlurmdSyslogDebug SlurmSchedLog* DebugFlags LogTimeFormat: see kubectl logs
            AuthType AuthInfo AuthAlt* CredType CryptoType JobCredential* HashPlugin TLS*: Karve needs no MUNGE
            ProctrackType TaskPlugin CoreSpecPlugin JobContainerType LaunchType PrologFlags CompleteWait: jobs always run in cgroups
            AccountingStorage* AccountingStore* MaxDBDMsgs JobAcctGather*: accounting is built in
            SchedulerType SchedulerPort PriorityCalcPeriod FairShareDampeningFactor: the scheduler is built in
            GresTypes AutoDetect: GPUs are discovered
            TmpFS: a Node's tmpDisk says how much room it has
            LinkSpeed: Slurm does not use it either
            ReturnToService: a node returns once it passes its checks
            InactiveLimit: a job whose srun is gone ends by itself
            """;

    private static final String LOST = """
            SchedulerParameters SchedulerTimeSlice DependencyParameters PriorityParameters PreemptParameters: the scheduler has no such tuning; see docs/admin/scheduling.md
            JobSubmitPlugins CliFilterPlugins: write its rules as the Cluster's submitRules
            JobComp*: see the Cluster's completionHook
            MailProg MailDomain: give the Cluster a mail server, in spec.mail
            MpiDefault MpiParams: srun serves PMI by itself; see docs/user/steps-and-mpi.md
            TaskProlog TaskEpilog SrunProlog SrunEpilog ResvProlog ResvEpilog UnkillableStepProgram: a site's prologs and epilogs are those of nodes and jobs
            PlugStackConfig SlurmctldPlugstack NodeFeaturesPlugins BurstBufferType MCS* SwitchType SwitchParameters PrioritySiteFactor* Power* ExtSensors* AcctGather*: Karve has no plugins
            SuspendTime SuspendTimeout SuspendRate SuspendExcNodes SuspendExcParts SuspendProgram ResumeTimeout ResumeRate ResumeProgram: power saving is set for the whole cluster, and needs both SuspendProgram and ResumeProgram; see docs/admin/nodes.md
            SuspendExcStates: a node that is drained, down or reserved never goes off by itself
            ResumeFailProgram: a node that does not wake is marked down, and no program is run
            PowerDownOnIdle: a node goes off after the Cluster's power.idleSeconds
            CpuFreq* GpuFreqDef: Karve does not set frequencies
            PriorityWeightAssoc PriorityWeightTRES: priority has no such factor
            PriorityUsageResetPeriod: use only fades; a budget begins anew at its since
            PreemptExemptTime: a job can be preempted from its start
            FirstJobId MaxJobId: ids count from 1 and never wrap
            MaxStepCount MaxTasksPerNode MaxCPUsPerSocket VSizeFactor: Karve has no such limit
            MaxMemPerCPU: only memory per node has a limit, a Partition's maxMemoryPerNode
            OverTimeLimit ResvOverRun: a job ends at its limit
            PrivateData: all may see the queue and the records, though not others' scripts or output
            Propagate* UsePAM LaunchParameters: see docs/reference/environment.md for what a job inherits
            TaskPluginParam CpuBind KillOnBadExit WaitTime InteractiveStepOptions SallocDefaultCommand: there are no site defaults for steps
            RequeueExit RequeueExitHold: a script can call scontrol requeue
            AllowSpecResourcesUsage: reserved cores are never given to jobs
            FederationParameters: there are no federations
            ScronParameters X11Parameters TopologyParam: Karve has no such setting
            TrackWCKey DefaultWCKey WCKeys: a job's wckey is only a label
            Weight: nodes are chosen by fit
            Hidden: all partitions are listed
            Alternate: a submit rule can send jobs elsewhere
            ExclusiveUser ExclusiveTopo: nodes are shared, or a job's alone
            """;

    /** For these a zero is a limit too. */
    private static final String LIMITS = """
            GrpWall GrpWallDuration GrpTRESRunMins GrpCPURunMins MaxTRESMins MaxTRESMinsPerJob MaxTRESRunMins* MaxTRESPerNode MinTRES MinTRESPerJob GrpJobsAccrue MaxJobsAccrue* MinPrioThresh* UsageThres* LimitFactor: Karve has no such limit
            """;

    private static final Pattern OFF = Pattern.compile("(?i)|no|none|off|false|0|00:00:00|\\w++/none");

    private record Row(List<String> keys, String why) {}

    private final Notes notes;
    private final List<Row> needless = rows(NEEDLESS);
    private final List<Row> lost = rows(LOST);
    private final List<Row> limits = rows(LIMITS);

    Leftovers(Notes notes) {
        this.notes = notes;
    }

    private static List<Row> rows(String table) {
        return table.lines()
                .map(line -> line.split(": ", 2))
                .map(parts -> new Row(List.of(parts[0].toLowerCase(Locale.ROOT).split(" ")), parts[1]))
                .toList();
    }

    void explain() {
        for (Setting setting : notes.untaken()) {
            String key = setting.lowerKey();
            Optional<String> why = find(lost, key);
            if (why.isPresent() && OFF.matcher(setting.value).matches()) {
                notes.needless(setting, "it is switched off");
            } else {
                find(needless, key)
                        .ifPresentOrElse(
                                reason -> notes.needless(setting, reason),
                                () -> notes.lost(
                                        setting,
                                        why.or(() -> find(limits, key))
                                                .orElse(
                                                        "no such key is known on a line of this kind; is it misspelt, or cut off from the line before?")));
            }
        }
    }

    private static Optional<String> find(List<Row> rows, String key) {
        return rows.stream()
                .filter(row -> row.keys().stream()
                        .anyMatch(known -> known.endsWith("*")
                                ? key.regionMatches(0, known, 0, known.length() - 1)
                                : known.equals(key)))
                .map(Row::why)
                .findFirst();
    }
}
