package io.karve.node.agent.steps;

import io.karve.core.hardware.GpuBinding;
import io.karve.core.hardware.Share;
import io.karve.core.steps.CpuBinder;
import io.karve.jobspec.request.JobRequest;
import io.karve.jobspec.script.MultiProg;
import io.karve.jobspec.value.CpuBind;
import io.karve.jobspec.value.GpuBind;
import io.karve.jobspec.value.IndexSet;
import io.karve.node.agent.discovery.Confiner;
import io.karve.protocol.keeper.KeeperCall;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.TaskOptions;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where on this node a step and each of its tasks run, and what a task runs if that depends on its rank. */
final class TaskSetups {
    private final Confiner confiner;
    private final StepCall.Part part;
    private final List<String> command;
    private final List<String> wrapper;
    private final CpuBind bind;
    private final @Nullable MultiProg programs;
    private final boolean wholeShare;
    private final boolean labelled;
    private final int tasks;
    private final IndexSet threads;
    private final List<IndexSet> ofTasks;

    TaskSetups(Confiner confiner, Share share, StepCall.StartStep start, StepCall.Part part) {
        this.confiner = confiner;
        this.part = part;
        command = start.program().command();
        wrapper = start.tasks().wrapper();
        bind = CpuBind.parse(start.tasks().cpuBind());
        programs = start.tasks().multiProg() == null
                ? null
                : MultiProg.parse(start.tasks().multiProg());
        labelled = start.tasks().labelled();
        tasks = start.layout().parts().stream()
                .mapToInt(each -> each.ranks().size())
                .sum();
        wholeShare = part.cpus() == share.cpus();
        var binder = new CpuBinder(
                confiner.hardware(),
                share,
                part.slots(),
                JobRequest.fromMap(start.layout().options()));
        threads = binder.threads();
        ofTasks = binder.bind(bind, part.ranks().size());
    }

    /** Those of the step's GPUs that a task is shown. */
    IndexSet gpus(GpuBind gpuBind, int localRank) {
        return GpuBinding.ofTask(gpuBind, part.gpus(), localRank, ofTasks.get(localRank), confiner.hardware());
    }

    KeeperCall.Bounds bounds() {
        return new KeeperCall.Bounds(wholeShare ? IndexSet.EMPTY : confiner.real(threads), part.memory(), part.gpus());
    }

    KeeperCall.Setup of(int rank, int localRank) {
        IndexSet own = ofTasks.get(localRank);
        boolean bound = !own.equals(threads);
        return new KeeperCall.Setup(
                programs == null && wrapper.isEmpty()
                        ? List.of()
                        : Stream.concat(wrapper.stream(), commandOf(rank)).toList(),
                bound ? confiner.real(own) : IndexSet.EMPTY,
                bind.verbose() ? report(rank, localRank, own, bound) : "",
                labelled ? TaskOptions.label(rank, tasks) : "");
    }

    private Stream<String> commandOf(int rank) {
        return programs == null
                ? command.stream()
                : Stream.concat(
                        programs.commandOf(rank).stream(), command.stream().skip(1));
    }

    private String report(int rank, int localRank, IndexSet own, boolean bound) {
        BigInteger mask = own.stream().mapToObj(BigInteger.ZERO::setBit).reduce(BigInteger.ZERO, BigInteger::or);
        boolean set = bound || (bind.to() != CpuBind.To.UNSAID && bind.to() != CpuBind.To.NONE);
        return "cpu-bind=%s - %s, task %2d %2d [$$]: mask 0x%x%s"
                .formatted(set ? "MASK" : "NONE", part.node(), rank, localRank, mask, set ? " set" : "");
    }
}
