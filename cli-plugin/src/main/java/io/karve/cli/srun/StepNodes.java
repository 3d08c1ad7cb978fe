package io.karve.cli.srun;

import io.karve.cli.command.Gateway;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StepCall.Part;
import io.karve.protocol.step.StepId;
import io.karve.protocol.step.StepIo;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** A step on all of its nodes. */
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
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();

    // A reader waits here while srun's own output is slow, and so acknowledges nothing, which in turn stalls the tasks.
    private final BlockingQueue<News> news = new LinkedBlockingQueue<>(1);

    StepNodes(StepCall.Layout layout, Gateway gateway) {
        this.layout = layout;
        this.gateway = gateway;
    }

    StepId step() {
        return layout.step();
    }

    int count() {
        return layout.parts().size();
    }

    /** Starts the tasks on every node, or leaves none running. */
    void start(Function<Part, StepCall.StartStep> call) {
        try {
            Together.map(layout.parts(), part -> gateway.callStep(call.apply(part)));
        } catch (CallException e) {
            Together.map(layout.parts(), part -> tell(new StepIo.CloseStep(part.node(), step())));
            throw e;
        }
        started.complete(true);
        layout.parts().forEach(part -> Thread.ofVirtual().start(() -> read(part)));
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
        for (Part part : layout.parts()) {
            Thread.ofVirtual().start(() -> {
                started.join();
                tell(new StepIo.SignalStep(part.node(), step(), signal));
            });
        }
    }

    /** A refusal means that the step is no longer on that node, which its reader reports. */
    private boolean tell(StepIo<Call.Done> call) {
        try {
            gateway.callStep(call);
            return true;
        } catch (CallException e) {
            return false;
        }
    }

    private void read(Part part) {
        try {
            news.put(readToEnd(part));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private News readToEnd(Part part) throws InterruptedException {
        try {
            long seen = 0;
            StepIo.Events batch;
            do {
                batch = gateway.callStep(new StepIo.ReadStep(part.node(), step(), seen));
                seen += batch.events().size();
                news.put(new Happened(part.node(), batch.events()));
            } while (!batch.last());
        } catch (RuntimeException e) {
            return new Lost(part, String.valueOf(e.getMessage()));
        }
        tell(new StepIo.CloseStep(part.node(), step()));
        return new Finished();
    }
}
