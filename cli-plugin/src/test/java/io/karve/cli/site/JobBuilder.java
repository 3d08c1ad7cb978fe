package io.karve.cli.site;

import io.karve.core.job.Exit;
import io.karve.core.job.Owner;
import io.karve.core.job.Phase;
import io.karve.core.job.Usage;
import io.karve.jobspec.value.HostList;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.jobspec.value.TimeLimit;
import io.karve.protocol.gateway.JobRecord;
import io.karve.protocol.gateway.JobView;
import io.karve.protocol.launch.JobFiles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A job of root's that waits in partition main, until told otherwise. Lower ids have higher priority. */
public final class JobBuilder {
    private final long id;
    private final String name;
    private final Map<String, String> options = new HashMap<>();
    private final List<JobRecord.Step> steps = new ArrayList<>();
    private Owner owner = Site.ROOT;
    private String partition = "main";
    private Phase phase = Phase.PENDING;
    private String reason = "None";
    private TimeLimit limit = TimeLimit.UNLIMITED;
    private List<String> nodes = List.of();
    private int nodeCount = 1;
    private int cpus = 1;
    private int gpus;
    private String message = "";
    private String dir = "/home/work";
    private String host = "login";
    private JobView.Estimate estimate;
    private Exit exit;

    public JobBuilder(long id, String name) {
        this.id = id;
        this.name = name;
    }

    public JobBuilder owner(Owner owner) {
        this.owner = owner;
        return this;
    }

    public JobBuilder partition(String partition) {
        this.partition = partition;
        return this;
    }

    public JobBuilder reason(String reason) {
        this.reason = reason;
        return this;
    }

    /** As its message, as its folder and as the host that it came from. */
    public JobBuilder telling(String text) {
        message = text;
        dir = "/" + text;
        host = text;
        return this;
    }

    public JobBuilder limit(String time) {
        limit = TimeLimit.parse(time);
        return this;
    }

    public JobBuilder option(String field, String value) {
        options.put(field, value);
        return this;
    }

    public JobBuilder gpus(int count) {
        gpus = count;
        return option("gpusPerNode", Integer.toString(count));
    }

    public JobBuilder needs(int nodeCount, int cpus) {
        this.nodeCount = nodeCount;
        this.cpus = cpus;
        return this;
    }

    public JobBuilder estimate(Instant start, String hosts) {
        estimate = new JobView.Estimate(start, HostList.parse(hosts).names(), true);
        return this;
    }

    public JobBuilder on(String hosts, int cpus) {
        nodes = HostList.parse(hosts).names();
        phase = Phase.RUNNING;
        return needs(nodes.size(), cpus);
    }

    /** After two seconds. */
    public JobBuilder ended(Phase phase, Exit exit) {
        this.phase = phase;
        this.exit = exit;
        return this;
    }

    public JobBuilder step(String id, String name, int cpus, Phase phase, Exit exit) {
        steps.add(new JobRecord.Step(
                id, name, phase, nodes.subList(0, 1), 1, cpus, Site.START, end(phase), exit, Usage.UNKNOWN));
        return this;
    }

    private static Instant end(Phase phase) {
        return phase.isFinal() ? Site.START.plusSeconds(2) : null;
    }

    public JobRecord build() {
        var size = new JobView.Size(
                nodeCount,
                cpus / Integer.parseInt(options.getOrDefault("cpusPerTask", "1")),
                cpus,
                new Memory(1000L * cpus),
                gpus);
        var times = new JobView.Times(Site.START, nodes.isEmpty() ? null : Site.START, end(phase));
        String output = "slurm-" + id + ".out";
        var files = new JobFiles(
                dir,
                options.getOrDefault("input", "/dev/null"),
                options.getOrDefault("output", output),
                options.getOrDefault("error", output),
                false,
                dir + "/job.sh");
        Long cancelledBy = phase == Phase.CANCELLED ? Long.valueOf(0) : null;
        return new JobRecord(
                new JobView(
                        new JobId(id),
                        "default/" + name,
                        name,
                        owner,
                        partition,
                        phase,
                        reason,
                        message,
                        100_000 - id,
                        options,
                        size,
                        limit,
                        times,
                        nodes,
                        estimate,
                        exit,
                        cancelledBy,
                        0,
                        files,
                        host),
                steps);
    }
}
