package io.karve.protocol.launch;

import io.karve.core.hardware.Allocation;
import io.karve.core.hardware.Share;
import io.karve.core.job.Association;
import io.karve.core.job.Attempt;
import io.karve.core.job.HetPart;
import io.karve.core.job.Owner;
import io.karve.core.job.Size;
import io.karve.core.node.Stake;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.Dialect;
import io.karve.jobspec.value.Licenses;
import io.karve.jobspec.value.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What every node of an attempt is told. It holds no script and no environment.
 *
 * @param options the job's request, by field, with its script's directives merged in
 * @param restarts how many earlier attempts ran
 * @param agents each node's agent, as host:port
 * @param maxProcesses the limit on the job's processes and threads on each node
 * @param switches those above the node that is told, from the top level down
 */
public record Launch(
        Attempt attempt,
        Owner owner,
        String name,
        String partition,
        String cluster,
        Map<String, String> options,
        Allocation allocation,
        Map<String, String> agents,
        TimeLimit timeLimit,
        Duration killGrace,
        int maxProcesses,
        int restarts,
        JobFiles files,
        String submitHost,
        String submitDir,
        List<String> switches) {
    /** A job that came through the API server has only {@code ~}. Its scripts are told their working folder instead. */
    public boolean hasSubmitDir() {
        return submitDir.startsWith("/");
    }

    public boolean isInteractive() {
        return Boolean.parseBoolean(options.get(Field.INTERACTIVE.name()));
    }

    public Optional<ArrayTask> arrayTask() {
        return Optional.ofNullable(options.get(Field.ARRAY_TASK.name())).map(ArrayTask::parse);
    }

    public boolean hasImage() {
        return options.containsKey(Field.IMAGE.name());
    }

    public Dialect dialect() {
        String named = options.get(Field.DIALECT.name());
        return named == null ? Dialect.SLURM : Dialect.parse(named);
    }

    public Launch with(Crew crew) {
        return new Launch(
                attempt,
                owner,
                name,
                partition,
                cluster,
                options,
                crew.allocation(),
                crew.agents(),
                timeLimit,
                killGrace,
                maxProcesses,
                restarts,
                files,
                submitHost,
                submitDir,
                switches);
    }

    public Stake stake() {
        String licenses = options.get(Field.LICENSES.name());
        return new Stake(
                attempt,
                owner.name(),
                new Association(
                        options.getOrDefault(Field.ACCOUNT.name(), ""), options.getOrDefault(Field.QOS.name(), "")),
                partition,
                Size.of(allocation),
                licenses == null ? Licenses.NONE : Licenses.parse(licenses),
                HetPart.in(options));
    }

    /** Each part of a heterogeneous job, as if it were a job of its own. An ordinary job is its own one part. */
    public List<Launch> parts() {
        List<HetPart> parts = HetPart.in(options);
        if (parts.isEmpty()) {
            return List.of(this);
        }
        List<JobRequest> requests = JobRequest.fromMap(options).parts();
        List<List<Share>> shares = HetPart.cut(allocation.shares(), parts);
        return IntStream.range(0, parts.size())
                .mapToObj(at -> new Launch(
                        attempt,
                        owner,
                        requests.get(at).name().orElse(name),
                        parts.get(at).partition(),
                        cluster,
                        requests.get(at).toMap(),
                        new Allocation(shares.get(at)),
                        agents,
                        timeLimit,
                        killGrace,
                        maxProcesses,
                        restarts,
                        files,
                        submitHost,
                        submitDir,
                        switches))
                .toList();
    }
}
