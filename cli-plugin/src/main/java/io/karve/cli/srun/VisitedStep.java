package io.karve.cli.srun;

import io.karve.cli.command.Gateway;
import io.karve.cli.command.RetryKey;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.jobspec.value.JobId;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.gateway.JobFilter;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Together;
import io.karve.protocol.step.Glimpse;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.Visit;
import io.karve.protocol.step.Window;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A step on all of its nodes, as sattach reaches it. */
final class VisitedStep {
    /** A keeper takes this much at once however busy it is. */
    private static final int CHUNK = 4 << 10;

    private final JobId job;
    private final int step;
    private final Gateway gateway;
    private final Map<String, Glimpse> first = new LinkedHashMap<>();

    private VisitedStep(JobId job, int step, Gateway gateway) {
        this.job = job;
        this.step = step;
        this.gateway = gateway;
    }

    static VisitedStep find(JobId job, int step, Gateway gateway) {
        List<String> nodes = gateway.jobs(JobFilter.of(List.of(job))).stream()
                .flatMap(view -> view.nodes().stream())
                .toList();
        var visited = new VisitedStep(job, step, gateway);
        List<Optional<Glimpse>> answers =
                Together.map(nodes, node -> visited.ask(node, new Visit.Look(0, false), gateway::call));
        for (int i = 0; i < nodes.size(); i++) {
            String node = nodes.get(i);
            answers.get(i).ifPresent(glimpse -> visited.first.put(node, glimpse));
        }
        if (visited.first.isEmpty()) {
            throw new InvalidInputException(
                    "step " + job + "." + step + " is not running; squeue --steps lists those that are");
        }
        return visited;
    }

    /** By node, in the job's order. */
    Map<String, IndexSet> ranks() {
        var ranks = new LinkedHashMap<String, IndexSet>();
        first.forEach((node, glimpse) -> ranks.put(node, glimpse.ranks()));
        return ranks;
    }

    boolean hasTerminal() {
        return first.values().stream().anyMatch(Glimpse::terminal);
    }

    /** Completes when the step has ended, with the highest of its tasks' exit codes. */
    CompletableFuture<Integer> follow(TaskOutput output, Runnable onGap) {
        return CompletableFuture.supplyAsync(
                () -> Collections.max(Together.map(List.copyOf(first.keySet()), node -> follow(node, output, onGap))),
                work -> Thread.ofPlatform().daemon().start(work));
    }

    private int follow(String node, TaskOutput output, Runnable onGap) {
        int code = 0;
        Glimpse glimpse = Objects.requireNonNull(first.get(node));
        while (true) {
            synchronized (output) {
                for (StepIo.Event event : glimpse.events()) {
                    if (event instanceof StepIo.Printed printed) {
                        output.print(printed);
                    } else if (event instanceof StepIo.Exited exited) {
                        output.finish(exited.rank());
                        code = Math.max(code, exited.exit().shellStatus());
                    }
                }
                if (!output.flush()) {
                    return 1;
                }
            }
            Optional<Glimpse> next = glimpse.last()
                    ? Optional.empty()
                    : ask(node, new Visit.Look(glimpse.next(), true), gateway::callPatiently);
            if (next.isEmpty()) {
                return code;
            }
            glimpse = next.get();
            if (glimpse.missed()) {
                onGap.run();
            }
        }
    }

    /** The end of this input is not the end of the tasks', which is their srun's to give. */
    void type(InputStream input) {
        byte[] buffer = new byte[CHUNK];
        try {
            for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
                tellAll(new Visit.Type(RetryKey.next(), new Bytes(Arrays.copyOf(buffer, count))));
            }
        } catch (IOException | CallException e) {
            // There is no input, or the caller is an admin, who may only look.
        }
    }

    void resize(Window window) {
        tellAll(new Visit.Resize(window));
    }

    private void tellAll(Visit visit) {
        var _ = Together.map(List.copyOf(first.keySet()), node -> ask(node, visit, gateway::callPatiently));
    }

    /** Absent if the step is not on that node, or no longer. */
    private Optional<Glimpse> ask(String node, Visit visit, Function<GatewayCall<Glimpse>, Glimpse> way) {
        try {
            return Optional.of(way.apply(new GatewayCall.VisitStep(job, step, node, visit)));
        } catch (CallException e) {
            if (e.kind() == CallException.Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
