package io.karve.operator.gateway;

import io.karve.crds.cluster.ClusterSpec;
import io.karve.crds.cluster.PowerSettings;
import io.karve.jobspec.value.ArraySpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The site's settings by the names of slurm.conf, which tools read from scontrol show config. */
final class SlurmSettings {
    private SlurmSettings() {}

    static Map<String, String> of(ClusterSpec site) {
        var values = new HashMap<>(Map.of(
                "AccountingStorageType", "accounting_storage/slurmdbd",
                "AccountingStorageTRES", "cpu,mem,energy,node,billing,gres/gpu",
                "GresTypes", "gpu",
                "JobAcctGatherType", "jobacct_gather/cgroup",
                "PriorityType", "priority/multifactor",
                "PrivateData", "none",
                "ProctrackType", "proctrack/cgroup",
                "SchedulerType", "sched/backfill",
                "SelectType", "select/cons_tres",
                "SelectTypeParameters", "CR_CORE_MEMORY"));
        values.put("ClusterName", site.name());
        values.put("EnforcePartLimits", "ANY");
        values.put("JobRequeue", "0");
        values.put("KillWait", site.timeouts().killGraceSeconds() + " sec");
        values.put("MaxArraySize", Integer.toString(ArraySpec.MOST_TASKS));
        values.put("MaxJobCount", site.queue().jobs().toString());
        values.put("MaxMemPerNode", "UNLIMITED");
        values.put("MinJobAge", site.timeouts().finishedJobSeconds() + " sec");
        values.put("OverTimeLimit", "0 min");
        values.put("SlurmdTimeout", site.timeouts().silentNodeSeconds() + " sec");
        values.put("TaskPlugin", "task/cgroup,task/affinity");
        values.put("TopologyPlugin", site.topology() == null ? "topology/none" : "topology/tree");
        values.put("SuspendTime", "INFINITE");
        Optional.ofNullable(site.power()).ifPresent(power -> addPower(values, power));
        return values;
    }

    /** The commands are left out, since anyone may read this and they may hold a password. */
    private static void addPower(Map<String, String> values, PowerSettings power) {
        if (power.idleSeconds() > 0) {
            values.put("SuspendTime", power.idleSeconds() + " sec");
        }
        values.put("SuspendTimeout", power.shutdownSeconds() + " sec");
        values.put("SuspendRate", power.downPerMinute() + " nodes/min");
        values.put("SuspendExcNodes", Objects.requireNonNullElse(power.keepNodes(), "(null)"));
        values.put(
                "SuspendExcParts",
                power.keepPartitions().isEmpty() ? "(null)" : String.join(",", power.keepPartitions()));
        values.put("ResumeTimeout", power.wakeTimeoutSeconds() + " sec");
        values.put("ResumeRate", power.upPerMinute() + " nodes/min");
    }
}
