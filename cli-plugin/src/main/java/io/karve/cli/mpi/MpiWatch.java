package io.karve.cli.mpi;

import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Controls;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.step.MpiEvent;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Follows the MPI ranks of a step, on the thread that follows the step. */
public final class MpiWatch {
    // Large enough that a piece is worth its trip down the tree of nodes, and far below what a call may carry.
    private static final int PIECE_BYTES = 1 << 20;

    /** Gives a piece of a completed fence to every node, and returns when all have it. */
    public interface Broadcast {
        void release(int fence, long offset, Bytes bytes, boolean last);
    }

    /** Why the step must end, and the exit code if a rank has named one. */
    public record Failure(String reason, OptionalInt code) {}

    private final Roster roster = new Roster();
    private final Gathering gathering;
    private final Broadcast nodes;
    private @Nullable Failure failure;
    private CompletableFuture<?> releases = CompletableFuture.completedFuture(true);

    public MpiWatch(int nodeCount, Broadcast nodes) {
        gathering = new Gathering(nodeCount);
        this.nodes = nodes;
    }

    /** The first reason why the step must end, if there has been one. */
    public Optional<Failure> failure() {
        return Optional.ofNullable(failure);
    }

    public void exited(int rank) {
        roster.exited(rank).ifPresent(this::fail);
    }

    public void hear(String node, MpiEvent event) {
        switch (event) {
            case MpiEvent.Joined joined -> roster.joined(joined.rank()).ifPresent(this::fail);
            case MpiEvent.Finalized finalized -> roster.finalized(finalized.rank());
            case MpiEvent.Aborted aborted ->
                fail(
                        "task " + aborted.rank() + " called MPI_Abort with code " + aborted.code(),
                        OptionalInt.of(Math.max(1, aborted.code() & 0xff)));
            // It may quote what a task wrote.
            case MpiEvent.Failed failed -> fail(node + ": " + Controls.masked(failed.reason()));
            case MpiEvent.Fenced piece -> gather(node, piece);
        }
    }

    private void gather(String node, MpiEvent.Fenced piece) {
        try {
            // In turn, and on another thread, so that output flows while a node is away.
            gathering
                    .add(node, piece)
                    .ifPresent(fence ->
                            releases = releases.thenRunAsync(() -> release(fence), Thread::startVirtualThread));
        } catch (InvalidInputException e) {
            fail(String.valueOf(e.getMessage()));
        }
    }

    private void release(Gathering.Complete fence) {
        var piece = new ByteArrayOutputStream();
        long offset = 0;
        for (Bytes bytes : fence.pieces()) {
            if (piece.size() >= PIECE_BYTES) {
                nodes.release(fence.fence(), offset, new Bytes(piece.toByteArray()), false);
                offset += piece.size();
                piece.reset();
            }
            piece.writeBytes(bytes.array());
        }
        nodes.release(fence.fence(), offset, new Bytes(piece.toByteArray()), true);
    }

    private void fail(String reason) {
        fail(reason, OptionalInt.empty());
    }

    private void fail(String reason, OptionalInt code) {
        if (failure == null) {
            failure = new Failure(reason, code);
        }
    }
}
