package io.karve.core.cluster;

import io.karve.core.array.ArrayStatus;
import io.karve.core.charges.RunTimes;
import io.karve.core.charges.Spell;
import io.karve.core.dependencies.Fate;
import io.karve.core.job.Attempt;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Why;
import io.karve.core.maintenance.Turn;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.node.FromNode;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PowerPolicy;
import io.karve.core.site.QosConfig;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Settings;
import io.karve.core.waste.IdleTerms;
import io.karve.core.waste.Watch;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that the cluster's state machine is told. */
public sealed interface Event {
    /** Every stored partition, node and job has been given, in any order. Nothing is decided before this. */
    record Loaded() implements Event {}

    record SettingsPut(Settings settings) implements Event {}

    /** Null switches power saving off. */
    record PowerPut(@Nullable PowerPolicy policy) implements Event {}

    /** Why the node must not be powered down, such as a pod that it runs; with null, that it may be. */
    record NodeKeptOn(String node, @Nullable String why) implements Event {}

    record PartitionPut(PartitionConfig partition) implements Event {}

    record PartitionRemoved(String name) implements Event {}

    /** All of them, in place of those before. */
    record ReservationsPut(List<ReservationConfig> reservations) implements Event {}

    /** The switches above each node that has any, from the top level down. */
    record SwitchesPut(Map<String, List<String>> byNode) implements Event {}

    record AccountPut(AccountConfig account) implements Event {}

    record AccountRemoved(String name) implements Event {}

    record QosPut(QosConfig qos) implements Event {}

    record QosRemoved(String name) implements Event {}

    /** The names of all of a user's Unix groups, as a node's NSS has them now. */
    record GroupsFound(String user, Set<String> groups) implements Event {}

    /** The stored upkeep is the last {@link Effect.WriteNode}'s, and is read only when the node is new to this machine. */
    record NodePut(NodeConfig node, @Nullable Upkeep stored) implements Event {}

    /** Its jobs end as NODE_FAIL. Close its stream too, since a node that is put again must report anew. */
    record NodeRemoved(String node) implements Event {}

    /**
     * From the node's newest stream only, and after its {@link NodePut}. {@link FromNode.AllHoldings} is what makes a
     * node connected.
     */
    record NodeSaid(String node, FromNode message) implements Event {}

    /** On each stream, a node takes jobs only after one of these without a problem. */
    record NodeHealth(String node, @Nullable String problem) implements Event {}

    /** Its stream has closed, or is about to be replaced. */
    record NodeDisconnected(String node) implements Event {}

    /** A job that is in the store, with the status last written for it, if any. A known id is passed over. */
    record JobPut(
            Job job, @Nullable JobStatus stored, @Nullable ArrayStatus tasks) implements Event {
        public JobPut(Job job, @Nullable JobStatus stored) {
            this(job, stored, null);
        }
    }

    /** After its {@link JobPut}: an applied job's namespace/name, by which others there may wait for it. */
    record JobNamed(JobId job, String resource) implements Event {}

    /** What accounting has of the job that the asker's dependency calls by this id or name. The tasks are an array's. */
    record JobRecalled(JobId asker, String job, Fate fate, IndexSet failedTasks) implements Event {}

    /** Keeps a job from starting for a reason outside the machine, or with none lets it. No command lifts this. */
    record JobGated(JobId job, @Nullable Why why) implements Event {}

    /** By these samples the attempt has been idle for as long as its partition allows, unless it was suspended meanwhile. */
    record JobIdled(Attempt attempt, Watch watch, IdleTerms terms) implements Event {}

    /**
     * The store was restored from a backup, and the job has since run: it has ended so, or waits again after more restarts.
     * Passed over if the machine knows as much. Whatever is left of its run is stopped.
     *
     * @param outcome its place, hold and changes do not count
     * @param recorded whether accounting has the run already
     */
    record JobOvertaken(JobId job, JobStatus outcome, boolean recorded) implements Event {}

    /** Before {@link Loaded}: only the nodes can tell whether the store is behind, so nothing starts until they have had time to. */
    record StoreInDoubt() implements Event {}

    /** Its resource is gone. The job is cancelled and recorded with no further write, and none need be confirmed. */
    record JobDeleted(JobId job) implements Event {}

    /**
     * A command that the caller may give. An {@link Effect.Answer} with the same ticket follows.
     *
     * @param uid the caller's; absent for an admin with no Unix user
     * @param key makes a repeated requeue or update count once
     * @param fields what an update sets; an empty text unsets one, and a time limit with a sign is a step
     * @param rules what the site makes of the job as an update would leave it; a refusal is thrown
     */
    record ChangeJob(
            long ticket,
            JobId job,
            JobChange change,
            @Nullable Long uid,
            boolean admin,
            String key,
            Map<String, String> fields,
            Function<Job, JobRequest> rules)
            implements Event {
        public ChangeJob(
                long ticket,
                JobId job,
                JobChange change,
                @Nullable Long uid,
                boolean admin,
                String key,
                Map<String, String> fields) {
            this(ticket, job, change, uid, admin, key, fields, Job::request);
        }

        public ChangeJob(long ticket, JobId job, JobChange change, @Nullable Long uid, boolean admin, String key) {
            this(ticket, job, change, uid, admin, key, Map.of());
        }

        ChangeJob with(Map<String, String> others) {
            return new ChangeJob(ticket, job, change, uid, admin, key, others, rules);
        }

        ChangeJob forwarded(long ownTicket, JobId task) {
            return new ChangeJob(ownTicket, task, change, uid, admin, key, fields, rules);
        }

        /** As in Slurm, an admin's hold of their own job is an ordinary one. */
        boolean isByAdminOf(Job other) {
            return admin && !Objects.equals(uid, other.owner().uid());
        }
    }

    /** The command, for these tasks of the array that it names. Sent to an array's id alone, it is for all. */
    record ChangeTasks(ChangeJob command, IndexSet tasks) implements Event {}

    enum JobChange {
        CANCEL,
        HOLD,
        RELEASE,
        REQUEUE,
        REQUEUE_HOLD,
        SUSPEND,
        RESUME,
        UPDATE,
        CHECKPOINT,
        /** A checkpoint and a requeue. The field exclude has the nodes to keep off, if not those that the job has. */
        MIGRATE
    }

    /** An admin's command. An {@link Effect.Answer} follows. */
    record ChangeNode(long ticket, String node, Turn turn) implements Event {}

    /** Accounting's answer to {@link ClusterMachine#unknownUse}. Only the first counts. The ends come oldest first. */
    record UseRecalled(List<Spell> past, List<RunTimes.Sample> ends) implements Event {
        public UseRecalled(List<Spell> past) {
            this(past, List.of());
        }
    }

    /** The use and the run times, oldest first, of records that accounting has just got from another scheduler. */
    record UseImported(List<Spell> past, List<RunTimes.Sample> ends) implements Event {}

    /** What was seen of a node's reboot, its checks or its power. A boot comes before that stream's holdings. */
    record NodeTurned(String node, Turn turn) implements Event {}

    record JobWritten(JobId job) implements Event {}

    record NodeWritten(String node) implements Event {}

    record RecordStored(JobId job) implements Event {}
}
