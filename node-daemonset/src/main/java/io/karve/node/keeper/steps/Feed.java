package io.karve.node.keeper.steps;

import io.karve.node.keeper.launch.Waits;
import io.karve.node.keeper.linux.Descriptor;
import io.karve.protocol.link.Call;
import io.karve.protocol.step.StepIo;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A step's input. Bytes are counted, so a piece that is sent again is not fed twice, and one piece is held at most. */
final class Feed {
    private static final int MOST_BYTES = 1 << 20;

    private final List<Descriptor> readers;
    private CompletableFuture<?> delivery = CompletableFuture.completedFuture(true);
    private final Backlog backlog;
    private long taken;

    Feed(List<Descriptor> readers, Backlog backlog) {
        this.backlog = backlog;
        this.readers = readers;
    }

    StepIo.Written write(StepIo.WriteStep piece) {
        Waits.forAny(Instant.now().plus(Call.LONGEST_WAIT), delivery());
        return take(piece);
    }

    private synchronized CompletableFuture<?> delivery() {
        return delivery;
    }

    private synchronized StepIo.Written take(StepIo.WriteStep piece) {
        int length = piece.bytes().length();
        long skip = taken - piece.offset();
        if (delivery.isDone() && skip >= 0 && skip <= length) {
            int end = (int) Math.min(length, skip + backlog.share(MOST_BYTES));
            deliver(Arrays.copyOfRange(piece.bytes().array(), (int) skip, end), piece.last() && end == length);
        } else if (piece.last() && skip == length) {
            // An end of input that takes no bytes cannot be refused by the count, so it waits its turn.
            delivery = delivery.thenRun(() -> readers.forEach(Descriptor::close));
        }
        return new StepIo.Written(taken, readers.stream().anyMatch(Descriptor::isOpen));
    }

    private void deliver(byte[] bytes, boolean last) {
        taken += bytes.length;
        int length = bytes.length;
        backlog.add(length);
        delivery = CompletableFuture.allOf(readers.stream()
                        .filter(Descriptor::isOpen)
                        .map(reader -> Waits.inBackground(() -> {
                            if (!reader.write(bytes) || last) {
                                reader.close();
                            }
                            return true;
                        }))
                        .toArray(CompletableFuture<?>[]::new))
                .whenComplete((_, _) -> backlog.add(-length));
    }
}
