package io.karve.cli.srun;

import io.karve.cli.command.Gateway;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Together;
import io.karve.protocol.step.Branch;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepCall.Part;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.StepTree;
import io.karve.protocol.step.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A step on all of its nodes, which are reached in branches when they are many. */
final class StepNodes {
    /** What a node has to say. Each node's last word is {@link Finished} or {@link Lost}. */
    sealed interface News {}

    record Happened(String node, List<StepIo.Event> events) implements News {}

    record Finished() implements News {}

    /** The time given has passed. */
    record Overdue() implements News {}

    record Lost(Part part, String reason) implements News {}

    private final StepCall.Layout layout;
    private final Gateway gateway;
    private final Map<String, Part> parts;
    private final List<Branch> branches;
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();

    private final Queue<Thread> closings = new ConcurrentLinkedQueue<>();

    // A reader waits here while srun's own output is slow, and so acknowledges nothing, which in turn stalls the tasks.
    private final BlockingQueue<News> news = new LinkedBlockingQueue<>(1);

    StepNodes(StepCall.Layout layout, int width, Gateway gateway) {
        this.layout = layout;
        this.gateway = gateway;
        parts = layout.parts().stream().collect(Collectors.toMap(Part::node, part -> part));
        branches = new Branch(layout.parts().stream().map(Part::node).toList(), width).split();
    }

    /** The branches that have one of these nodes. */
    List<Branch> branchesOf(List<String> nodes) {
        Set<String> wanted = Set.copyOf(nodes);
        return branches.stream()
                .filter(branch -> branch.nodes().stream().anyMatch(wanted::contains))
                .toList();
    }

    StepId step() {
        return layout.step();
    }

    int count() {
        return layout.parts().size();
    }

    /** Starts the tasks on every node, or leaves none running. */
    void start(Function<String, StepCall.StartStep> call) {
        String image = layout.options().get(Field.IMAGE.name());
        try {
            if (image != null) {
                Together.map(
                        branches,
                        branch -> gateway.callStep(forAll(branch, new StepIo.PullImage(branch.head(), step(), image))));
            }
            Together.map(branches, branch -> gateway.callStep(forAll(branch, call.apply(branch.head()))));
        } catch (CallException e) {
            Together.map(branches, this::close);
            throw e;
        }
        started.complete(true);
        branches.forEach(branch -> Thread.ofVirtual().start(() -> read(branch)));
    }

    /** A node's last word means that no process is left there, so closing it need not hold up the step's release. */
    void awaitClosed() throws InterruptedException {
        for (Thread closing : closings) {
            closing.join();
        }
    }

    News next() throws InterruptedException {
        return news.take();
    }

    News nextBefore(long nanoTime) throws InterruptedException {
        long left = nanoTime - System.nanoTime();
        News next = left > 0 ? news.poll(left, TimeUnit.NANOSECONDS) : null;
        return next == null ? new Overdue() : next;
    }

    /** Returns at once. A signal that comes while the tasks are starting is sent when they have. */
    void signal(int signal) {
        for (Branch branch : branches) {
            Thread.ofVirtual().start(() -> {
                started.join();
                tell(forAll(branch, new StepIo.SignalStep(branch.head(), step(), signal)));
            });
        }
    }

    /** Returns when every node has this piece of a fence. */
    void release(int fence, long offset, Bytes bytes, boolean last) {
        Together.map(
                branches,
                branch -> tell(
                        forAll(branch, new StepIo.ReleaseFence(branch.head(), step(), fence, offset, bytes, last))));
    }

    /** Waits until the tasks have started, and rank 0's terminal has this size. */
    void resize(Window window) {
        started.join();
        layout.parts().stream()
                .filter(part -> part.ranks().contains(0))
                .forEach(part -> tell(new StepIo.ResizeStep(part.node(), step(), window)));
    }

    /** A refusal means that the step is no longer on that node, which its reader reports. */
    private boolean tell(StepCall<Call.Done> call) {
        try {
            gateway.callStep(call);
            return true;
        } catch (CallException e) {
            return false;
        }
    }

    private static StepCall<Call.Done> forAll(Branch branch, StepCall<Call.Done> call) {
        return branch.nodes().size() == 1 ? call : new StepTree.TellNodes(branch, call);
    }

    private boolean close(Branch branch) {
        return tell(forAll(branch, new StepIo.CloseStep(branch.head(), step())));
    }

    private void read(Branch branch) {
        var seen = new HashMap<String, Long>();
        branch.nodes().forEach(node -> seen.put(node, 0L));
        try {
            while (!seen.isEmpty()) {
                for (StepTree.Report report : ask(branch, seen)) {
                    String node = report.node();
                    seen.merge(node, (long) report.events().events().size(), Long::sum);
                    news.put(new Happened(node, report.events().events()));
                    if (report.events().last()) {
                        seen.remove(node);
                        if (seen.isEmpty() && report.lost() == null) {
                            closings.add(Thread.startVirtualThread(() -> close(branch)));
                        }
                        news.put(
                                report.lost() == null
                                        ? new Finished()
                                        : new Lost(Objects.requireNonNull(parts.get(node)), report.lost()));
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<StepTree.Report> ask(Branch branch, Map<String, Long> seen) {
        try {
            if (branch.nodes().size() > 1) {
                return gateway.callStep(new StepTree.ReadNodes(branch, step(), seen))
                        .reports();
            }
            var read = new StepIo.ReadStep(branch.head(), step(), seen.getOrDefault(branch.head(), 0L));
            return List.of(new StepTree.Report(branch.head(), gateway.callStep(read), null));
        } catch (RuntimeException e) {
            return seen.keySet().stream()
                    .map(node -> StepTree.Report.lost(node, String.valueOf(e.getMessage())))
                    .toList();
        }
    }
}
