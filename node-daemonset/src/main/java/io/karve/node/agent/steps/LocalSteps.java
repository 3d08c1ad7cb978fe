package io.karve.node.agent.steps;

import io.karve.core.hardware.GpuBinding;
import io.karve.core.hardware.Share;
import io.karve.jobspec.request.ContainerWish;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.value.ArrayTask;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.FileNames;
import io.karve.jobspec.value.GpuBind;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.node.agent.discovery.Confiner;
import io.karve.node.agent.environment.JobEnvironment;
import io.karve.node.agent.held.HeldJob;
import io.karve.node.agent.keeping.KeeperLink;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.step.MpiWorld;
import io.karve.protocol.step.PortCall;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepProgram;
import io.karve.protocol.step.StepTree;
import io.karve.protocol.step.StepTurn;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Answers the calls that are for this node, by way of its keeper. The caller is known to own the job. */
public final class LocalSteps {

    private final KeeperLink keeper;
    private final Confiner confiner;
    private final JobEnvironment environment;

    public LocalSteps(KeeperLink keeper, Confiner confiner, JobEnvironment environment) {
        this.keeper = keeper;
        this.confiner = confiner;
        this.environment = environment;
    }

    Object answer(HeldJob job, StepCall<?> call) {
        return switch (call) {
            case StepTurn<?> turn ->
                keeper.call(new KeeperCall.Queue<>(job.launch().attempt(), turn));
            case StepTree<?> _ -> throw new IllegalArgumentException("a call for many nodes is the relay's");
            case StepCall.StartStep start -> keeper.call(spawn(job, start));
            case StepIo<?> io -> keeper.call(io);
            case PortCall<?> port ->
                keeper.call(new HostCall.UsePort<>(job.launch().attempt(), port));
        };
    }

    private KeeperCall.SpawnStep spawn(HeldJob job, StepCall.StartStep whole) {
        StepCall.StartStep start = whole.on(job.share().node());
        StepCall.Layout layout = start.layout();
        int index = ownPart(job, layout);
        StepCall.Part part = layout.parts().get(index);
        var setups = new TaskSetups(confiner, job.share(), start, part);
        ArrayTask task = JobRequest.fromMap(job.launch().options()).arrayTask().orElse(null);
        GpuBind gpuBind = GpuBinding.of(
                JobRequest.fromMap(layout.options()),
                JobRequest.fromMap(job.ownPart().launch().options()));
        var tasks = new ArrayList<KeeperCall.Task>();
        for (int rank : part.ranks().stream().toArray()) {
            var names = new FileNames(
                    job.id(),
                    job.launch().name(),
                    job.launch().owner().name(),
                    part.node(),
                    index,
                    layout.step().number(),
                    rank,
                    task);
            tasks.add(new KeeperCall.Task(
                    rank,
                    JobEnvironment.forTask(rank, tasks.size())
                            .with(
                                    gpuBind.equals(GpuBind.NONE) || part.gpus().isEmpty()
                                            ? Environment.EMPTY
                                            : environment.forBoundTask(job, setups.gpus(gpuBind, tasks.size()))),
                    setups.of(rank, tasks.size()),
                    start.fed().contains(rank),
                    expand(names, start.input()),
                    expand(names, start.output()),
                    expand(names, start.error())));
        }
        StepProgram asked = start.program();
        var program = asked.withEnvironment(environment.forStep(job, layout, index, asked.environment()));
        return new KeeperCall.SpawnStep(
                layout.step(),
                JobRequest.fromMap(layout.options()).name().orElse(job.launch().name()),
                part.cpus(),
                setups.bounds(),
                program,
                tasks,
                MpiWorld.of(layout, index, whole.tasks()),
                ContainerWish.fieldsOf(layout.options()));
    }

    /** The layout has been through the user's hands, so it is held to the share again. */
    private static int ownPart(HeldJob job, StepCall.Layout layout) {
        Share share = job.share();
        boolean overcommits = JobRequest.fromMap(layout.options()).overcommits();
        for (int index = 0; index < layout.parts().size(); index++) {
            StepCall.Part part = layout.parts().get(index);
            if (part.node().equals(share.node())
                    && !part.ranks().isEmpty()
                    && part.cpus() >= (overcommits ? 1 : part.ranks().size())
                    && part.slots().stream().allMatch(slot -> slot < share.cpus())
                    && part.gpus().stream().allMatch(share.gpus()::contains)
                    && part.memory().compareTo(share.memory()) <= 0) {
                return index;
            }
        }
        throw new InvalidInputException("the layout has no part that fits the " + share.cpus() + " CPUs of job "
                + job.id() + " on " + share.node());
    }

    private static @Nullable String expand(FileNames names, @Nullable String pattern) {
        return pattern == null ? null : names.expand(pattern);
    }
}
