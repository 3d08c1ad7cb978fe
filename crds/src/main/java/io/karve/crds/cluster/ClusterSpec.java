package io.karve.crds.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The site's people and settings.")
@ValidationRule(
        value = "!has(self.mounts) || self.mounts.all(m, m.startsWith('/'))",
        fieldPath = ".mounts",
        message = "each must be an absolute path")
public record ClusterSpec(
        @Default(KarveCluster.NAME)
        @Size(max = 64)
        @Pattern("^[A-Za-z0-9_][A-Za-z0-9_.-]*$")
        @JsonPropertyDescription("The name that jobs get as SLURM_CLUSTER_NAME.")
        String name,

        @JsonPropertyDescription(
                "The namespaces in which Jobs may be created, each with the Unix user that they run as. All who may create or read Jobs there are that user.")
        List<Tenant> tenants,

        @JsonPropertyDescription(
                "People who use the commands with a kubeconfig as their own Unix user, as on a login node.")
        List<User> users,

        @Default("{}") @JsonPropertyDescription("Who may see and change everyone's jobs, and drain nodes.")
        Admins admins,

        @JsonPropertyDescription("The Unix users below minimumUid, root among them, who may run jobs all the same.")
        List<String> allowedSystemUsers,

        @Default("" + ClusterSpec.MINIMUM_UID)
        @Min(1)
        @Max(4294967294.0)
        @JsonPropertyDescription("The lowest uid that is not a system user's.")
        Long minimumUid,

        @Size(max = 64)
        @JsonPropertyDescription("Paths that must be mounted on a node before it takes a job, such as /home.")
        List<String> mounts,

        @Default("" + ClusterSpec.MAX_PROCESSES)
        @Min(1)
        @Max(4194304)
        @JsonPropertyDescription("The most processes and threads that a job may have on one node.")
        Integer maxProcessesPerJob,

        @Default("{}") @JsonPropertyDescription("How long Karve waits for things.")
        Timeouts timeouts,

        @Default("{}") @JsonPropertyDescription("How many Jobs may be stored, ended ones too, before more are refused.")
        QueueLimits queue,

        @Default("{}") @JsonPropertyDescription("The order in which waiting jobs start.")
        PrioritySettings priority,

        @Default("{}") @JsonPropertyDescription("How Karve shares its compute nodes with Kubernetes.")
        KubeletSettings kubelet,

        @JsonPropertyDescription("How long job records are kept. Default: for good.") @Nullable
        AccountingSpec accounting,

        @JsonPropertyDescription(
                "Which node labels name the network's switches. Default: jobs are placed without regard to switches.")
        @Nullable
        TopologySettings topology,

        @Size(max = 1000) @JsonPropertyDescription("Software licences, as counts for the whole cluster.") @Nullable
        List<License> licenses,

        @JsonPropertyDescription("The server that sends the mail which jobs ask for. Default: none is sent.") @Nullable
        MailServer mail,

        @Size(min = 1, max = 64)
        @JsonPropertyDescription("The time zone of reports, such as Europe/Oslo. Default: UTC.")
        @Nullable
        String timeZone,

        @Size(max = 100) @JsonPropertyDescription("Rules that route, complete or refuse each job, in order.")
        List<SubmitRule> submitRules,

        @Default("{}")
        @JsonPropertyDescription("The admin's scripts on the nodes: prologs, epilogs, reboot and boot check.")
        ScriptSettings scripts,

        @Default("{}") @JsonPropertyDescription("The checks that drain a node, and resume it once they pass.")
        HealthSettings health,

        @JsonPropertyDescription("A web server that is told of each job's end. Default: none.") @Nullable
        CompletionHook completionHook,

        @JsonPropertyDescription("How idle nodes are powered down, and woken when needed. Default: they stay on.")
        @Nullable
        PowerSettings power,

        @Pattern("^(pbs|sge)$")
        @JsonPropertyDescription(
                "Whose qsub, qstat and qdel these are where neither directives nor options tell: pbs, or sge for Grid Engine. Default: pbs.")
        @Nullable
        String qsub) {
    private static final long MINIMUM_UID = 1000;
    private static final int MAX_PROCESSES = 32768;

    /** The settings while there is no Cluster: no tenants and no admins. */
    public static final ClusterSpec DEFAULT = new ClusterSpec(
            KarveCluster.NAME,
            List.of(),
            List.of(),
            Admins.NONE,
            List.of(),
            MINIMUM_UID,
            List.of(),
            MAX_PROCESSES,
            Timeouts.DEFAULT,
            QueueLimits.DEFAULT,
            PrioritySettings.DEFAULT,
            KubeletSettings.OFF,
            null,
            null,
            null,
            null,
            null,
            List.of(),
            ScriptSettings.NONE,
            HealthSettings.DEFAULT,
            null,
            null,
            null);

    public ClusterSpec {
        name = requireNonNullElse(name, KarveCluster.NAME);
        tenants = requireNonNullElse(tenants, List.of());
        users = requireNonNullElse(users, List.of());
        submitRules = requireNonNullElse(submitRules, List.of());
        scripts = requireNonNullElse(scripts, ScriptSettings.NONE);
        health = requireNonNullElse(health, HealthSettings.DEFAULT);
        admins = requireNonNullElse(admins, Admins.NONE);
        allowedSystemUsers = requireNonNullElse(allowedSystemUsers, List.of());
        minimumUid = requireNonNullElse(minimumUid, MINIMUM_UID);
        mounts = requireNonNullElse(mounts, List.of());
        maxProcessesPerJob = requireNonNullElse(maxProcessesPerJob, MAX_PROCESSES);
        timeouts = requireNonNullElse(timeouts, Timeouts.DEFAULT);
        queue = requireNonNullElse(queue, QueueLimits.DEFAULT);
        priority = requireNonNullElse(priority, PrioritySettings.DEFAULT);
        kubelet = requireNonNullElse(kubelet, KubeletSettings.OFF);
    }

    public record Tenant(
            @Required @Size(min = 1, max = 63) @JsonPropertyDescription("The namespace.")
            String namespace,

            @Required @Size(min = 1) @JsonPropertyDescription("The name of the Unix user, as the hosts know it.")
            String user) {}

    public record User(
            @Required @Size(min = 1) @JsonPropertyDescription("The name that the API server knows the person by.")
            String kubernetesUser,

            @Required @Size(min = 1) @JsonPropertyDescription("The name of their Unix user, as the hosts know it.")
            String user) {}

    public record Admins(
            @JsonPropertyDescription("Unix users, when they call from a login node.")
            List<String> users,

            @JsonPropertyDescription("Kubernetes users, when they call with a kubeconfig.")
            List<String> kubernetesUsers,

            @JsonPropertyDescription("Kubernetes groups, whose members call with a kubeconfig.")
            List<String> kubernetesGroups) {
        static final Admins NONE = new Admins(List.of(), List.of(), List.of());

        public Admins {
            users = requireNonNullElse(users, List.of());
            kubernetesUsers = requireNonNullElse(kubernetesUsers, List.of());
            kubernetesGroups = requireNonNullElse(kubernetesGroups, List.of());
        }
    }

    public record Timeouts(
            @Default("" + Timeouts.KILL_GRACE)
            @Min(0)
            @Max(86400)
            @JsonPropertyDescription(
                    "Seconds from SIGTERM to SIGKILL, when a job is cancelled or passes its time limit.")
            Integer killGraceSeconds,

            @Default("" + Timeouts.SILENT_NODE)
            @Min(1)
            @Max(Integer.MAX_VALUE)
            @JsonPropertyDescription(
                    "Seconds of a node's silence after which its jobs that asked for requeue are run elsewhere.")
            Integer silentNodeSeconds,

            @Default("" + Timeouts.FINISHED_JOB)
            @Min(0)
            @Max(Integer.MAX_VALUE)
            @JsonPropertyDescription(
                    "Seconds for which the Job of an ended sbatch job is kept. Its accounting record stays.")
            Integer finishedJobSeconds) {
        private static final int KILL_GRACE = 30;
        private static final int SILENT_NODE = 300;
        private static final int FINISHED_JOB = 300;
        static final Timeouts DEFAULT = new Timeouts(KILL_GRACE, SILENT_NODE, FINISHED_JOB);

        public Timeouts {
            killGraceSeconds = requireNonNullElse(killGraceSeconds, KILL_GRACE);
            silentNodeSeconds = requireNonNullElse(silentNodeSeconds, SILENT_NODE);
            finishedJobSeconds = requireNonNullElse(finishedJobSeconds, FINISHED_JOB);
        }
    }
}
