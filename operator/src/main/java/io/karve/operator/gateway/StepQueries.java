package io.karve.operator.gateway;

import io.karve.core.job.Attempt;
import io.karve.core.job.JobReport;
import io.karve.jobspec.value.JobId;
import io.karve.operator.agents.Agents;
import io.karve.operator.loop.Loop;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Together;
import io.karve.protocol.step.RunningStep;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Running steps, which only the first node of each job knows. */
public record StepQueries(Loop loop, Agents agents) {
    private record Running(Attempt attempt, String firstNode) {}

    GatewayCall.Steps list(GatewayCall.ListSteps call) {
        List<Running> jobs = loop.ask(() -> call.jobs().stream()
                .distinct()
                .flatMap(id -> running(id).stream())
                .toList());
        List<Optional<List<RunningStep>>> found = Together.map(jobs, this::ask);
        return new GatewayCall.Steps(
                found.stream().flatMap(Optional::stream).flatMap(List::stream).toList(),
                IntStream.range(0, jobs.size())
                        .filter(i -> found.get(i).isEmpty())
                        .mapToObj(i -> jobs.get(i).attempt().job())
                        .toList());
    }

    GatewayCall.Places places(GatewayCall.ListPlaces call) {
        return new GatewayCall.Places(loop.ask(() -> call.jobs().stream()
                .distinct()
                .flatMap(id -> loop
                        .machine()
                        .job(id, Loop.now())
                        .map(report -> report.status().start())
                        .stream()
                        .flatMap(start -> start.allocation().shares().stream())
                        .map(share ->
                                new GatewayCall.Place(id, share.node(), share.cores(), share.memory(), share.gpus())))
                .toList()));
    }

    private Optional<Running> running(JobId id) {
        return loop.machine()
                .job(id, Loop.now())
                .map(JobReport::status)
                .filter(status -> status.start() != null && !status.phase().isFinal())
                .map(status -> new Running(
                        new Attempt(id, status.attempt()),
                        Objects.requireNonNull(status.start())
                                .allocation()
                                .first()
                                .node()));
    }

    /** Empty if the node does not answer. */
    private Optional<List<RunningStep>> ask(Running job) {
        try {
            return Optional.of(agents.ask(job.firstNode(), new HostCall.FindSteps(job.attempt()))
                    .steps());
        } catch (CallException e) {
            return e.kind() == CallException.Kind.NOT_FOUND ? Optional.of(List.of()) : Optional.empty();
        }
    }
}
