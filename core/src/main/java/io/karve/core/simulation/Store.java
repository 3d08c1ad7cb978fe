package io.karve.core.simulation;

import io.karve.core.array.ArrayStatus;
import io.karve.core.array.Mark;
import io.karve.core.array.Tally;
import io.karve.core.cluster.Effect;
import io.karve.core.cluster.Event;
import io.karve.core.dependencies.Fate;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.job.Phase;
import io.karve.core.job.Start;
import io.karve.core.maintenance.Upkeep;
import io.karve.core.site.AccountConfig;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.PartitionConfig;
import io.karve.core.site.PowerPolicy;
import io.karve.core.site.QosConfig;
import io.karve.core.site.ReservationConfig;
import io.karve.core.site.Settings;
import io.karve.jobspec.value.ArraySpec;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What outlives the operator: the resources and accounting. */
final class Store {
    /** One Job resource, or one task of an array, with what has been asked for it and done to it. */
    static final class Row {
        final Job job;
        final Script script;
        final Set<Feature> features = EnumSet.noneOf(Feature.class);

        @Nullable
        JobStatus status;

        /** Of a task, its array. */
        @Nullable
        Row array;

        /** Of an array. */
        final List<Row> tasks = new ArrayList<>();

        @Nullable
        ArrayStatus ofTasks;

        /** The highest throttle that an array has had. */
        int mostAtOnce = Integer.MAX_VALUE;

        /** A task that was cancelled with no record of its own. */
        boolean dropped;

        int version;
        boolean deleted;

        /** That of the operator that heard of the deletion; 0 if none did. */
        long deletedInTerm;

        /** Accounting's records, by the number of restarts. */
        final TreeMap<Integer, JobStatus> records = new TreeMap<>();

        boolean cancelled;
        int requeues;

        /** Whether a command may have suspended it or changed its time limit. */
        boolean retimed;

        boolean wasPlaced;
        final Set<Phase> decidedEnds = EnumSet.noneOf(Phase.class);

        /** The numbers of restarts with which its script has begun, and after which it may begin again unasked. */
        final Set<Integer> begun = new HashSet<>();

        final Set<Integer> groundsToRestart = new HashSet<>();

        Row(Job job, Script script) {
            this.job = job;
            this.script = script;
        }

        /** Itself, and its tasks if it has any. */
        Stream<Row> withTasks() {
            return Stream.concat(Stream.of(this), tasks.stream());
        }

        /** Its tasks, or itself if it has none. */
        List<Row> leaves() {
            return tasks.isEmpty() ? List.of(this) : tasks;
        }

        /** The one that is a resource. */
        Row root() {
            return array == null ? this : array;
        }

        int index() {
            return job.request().arrayTask().orElseThrow().index();
        }

        Instant agesFrom() {
            return (status == null ? job : job.changed(status.changes())).agesFrom();
        }

        boolean waits() {
            return status == null || status.phase() == Phase.PENDING;
        }

        boolean hasEnded() {
            return status != null && status.phase().isFinal();
        }

        boolean hasCompleted() {
            return status != null && status.phase() == Phase.COMPLETED;
        }

        void put(@Nullable JobStatus own, @Nullable ArrayStatus changed) {
            status = own;
            ofTasks = changed;
            version++;
            if (!tasks.isEmpty()) {
                ArraySpec spec = job.request().array().orElseThrow();
                var tally = new Tally(spec.indices(), changed == null ? ArrayStatus.submitted(spec, false) : changed);
                for (Row task : tasks) {
                    task.status = tally.statusOf(task.index());
                    task.dropped = tally.is(task.index(), Mark.DROPPED);
                }
            }
        }
    }

    final Map<String, PartitionConfig> partitions = new TreeMap<>();
    final Map<String, NodeConfig> nodes = new TreeMap<>();
    final Map<String, Upkeep> upkeeps = new TreeMap<>();

    /** By node, the boot that was last seen. */
    final Map<String, String> boots = new TreeMap<>();

    final Map<String, List<String>> switches = new TreeMap<>();
    final List<AccountConfig> accounts = new ArrayList<>();
    final List<QosConfig> qos = new ArrayList<>();
    final List<ReservationConfig> reservations = new ArrayList<>();
    final List<Row> rows = new ArrayList<>();
    Settings settings = Settings.DEFAULT;

    @Nullable
    PowerPolicy power;

    boolean hasProlog;

    /** Whether nothing but age orders the queue, and nothing but jobs keeps nodes from it. */
    boolean firstComeOnly;

    long term;

    JobId nextId() {
        return new JobId(rows.size() + 1L);
    }

    Row row(JobId id) {
        return rows.get((int) id.value() - 1);
    }

    PartitionConfig partition(String name) {
        return Objects.requireNonNull(partitions.get(name));
    }

    /** Unless it is suspended meanwhile. */
    Instant leavesBy(Start start) {
        return start.limitReached()
                .map(limit -> limit.plus(settings.killGrace()))
                .orElse(Instant.MAX);
    }

    /** What a new operator reads. */
    List<Event> contents() {
        var events = new ArrayList<Event>();
        rows.stream()
                .filter(row -> !row.deleted && row.array == null)
                .forEach(row -> events.add(new Event.JobPut(row.job, row.status, row.ofTasks)));
        nodes.forEach((name, node) -> events.add(new Event.NodePut(node, upkeeps.get(name))));
        partitions.values().forEach(partition -> events.add(new Event.PartitionPut(partition)));
        accounts.forEach(account -> events.add(new Event.AccountPut(account)));
        qos.forEach(level -> events.add(new Event.QosPut(level)));
        events.add(new Event.SettingsPut(settings));
        events.add(new Event.ReservationsPut(reservations));
        events.add(new Event.SwitchesPut(switches));
        events.add(new Event.PowerPut(power));
        events.add(new Event.Loaded());
        return events;
    }

    /** What accounting tells a job that waits for one whose resource is gone. */
    Event.JobRecalled recall(Effect.RecallJob recall) {
        Row parent = row(recall.term().id().orElseThrow());
        Fate fate = parent.records.isEmpty()
                ? Fate.MISSING
                : Fate.of(parent.records.lastEntry().getValue());
        IndexSet failed = IndexSet.of(parent.tasks.stream()
                .filter(task -> fate.hasEnded() && !task.decidedEnds.contains(Phase.COMPLETED))
                .mapToInt(Row::index));
        // A record of an attempt that was requeued is closed once its Job is found to be gone.
        return new Event.JobRecalled(
                recall.asker(),
                recall.term().job(),
                fate.hasEnded() || parent.records.isEmpty()
                        ? fate
                        : new Fate(Fate.Stage.FAILED, parent.job.submitted()),
                failed);
    }
}
