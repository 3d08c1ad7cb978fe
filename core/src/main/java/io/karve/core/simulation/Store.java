package io.karve.core.simulation;

import io.karve.core.cluster.Event;
import io.karve.core.job.Job;
import io.karve.core.job.JobStatus;
import io.karve.core.site.NodeConfig;
import io.karve.core.site.Outage;
import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.JobId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What outlives the operator: the resources and accounting. */
final class Store {
    /** One Job resource. */
    static final class Row {
        final Job job;
        final Script script;

        @Nullable
        JobStatus status;

        int version;
        boolean deleted;

        /** Accounting's records, by the number of restarts. */
        final Map<Integer, JobStatus> records = new TreeMap<>();

        Row(Job job, Script script) {
            this.job = job;
            this.script = script;
        }
    }

    final List<PartitionConfig> partitions = new ArrayList<>();
    final Map<String, NodeConfig> nodes = new TreeMap<>();
    final Map<String, Outage> outages = new TreeMap<>();
    final List<Row> rows = new ArrayList<>();
    long term;

    /** Told of each write that lands after its operator has died. */
    Consumer<Row> watcher = _ -> {};

    JobId nextId() {
        return new JobId(rows.size() + 1L);
    }

    Row row(JobId id) {
        return rows.get((int) id.value() - 1);
    }

    /** What a new operator reads. */
    List<Event> contents() {
        var events = new ArrayList<Event>();
        rows.stream().filter(row -> !row.deleted).forEach(row -> events.add(new Event.JobPut(row.job, row.status)));
        nodes.forEach((name, node) -> events.add(new Event.NodePut(node, outages.get(name))));
        partitions.forEach(partition -> events.add(new Event.PartitionPut(partition)));
        events.add(new Event.Loaded());
        return events;
    }
}
