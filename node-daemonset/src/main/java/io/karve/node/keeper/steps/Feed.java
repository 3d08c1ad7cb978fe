package io.karve.node.keeper.steps;

import io.karve.node.keeper.linux.Descriptor;
import io.karve.node.keeper.waiting.Waits;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.step.StepIo;
import io.karve.protocol.step.Visit;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;

/** A step's input. Bytes are counted, so a piece that is sent again is not fed twice, and one piece is held at most. */
final class Feed {
    private static final int MOST_BYTES = 1 << 20;
    private static final int KEYS_REMEMBERED = 16;
    private static final int LONGEST_KEY = 64;

    private final List<Descriptor> readers;
    private CompletableFuture<?> delivery = CompletableFuture.completedFuture(true);
    private final Backlog backlog;
    private final SequencedSet<String> interjected = new LinkedHashSet<>();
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
            taken += end - skip;
            byte[] all = piece.bytes().array();
            deliver(
                    end - skip == length ? all : Arrays.copyOfRange(all, (int) skip, end),
                    piece.last() && end == length);
        } else if (piece.last() && skip == length) {
            // An end of input that takes no bytes cannot be refused by the count, so it waits its turn.
            delivery = delivery.thenRun(() -> readers.forEach(Descriptor::close));
        }
        return new StepIo.Written(taken, readers.stream().anyMatch(Descriptor::isOpen));
    }

    /** Input from an onlooker, which goes between srun's pieces and is not counted with them. */
    void interject(Visit.Type typed) {
        Waits.forAny(Instant.now().plusSeconds(1), delivery());
        synchronized (this) {
            if (interjected.contains(typed.key())) {
                return;
            }
            if (!delivery.isDone()
                    || typed.bytes().length() > backlog.share(MOST_BYTES)
                    || typed.key().length() > LONGEST_KEY) {
                throw new CallException(CallException.Kind.UNAVAILABLE, "the step's tasks take no more input now");
            }
            interjected.add(typed.key());
            if (interjected.size() > KEYS_REMEMBERED) {
                interjected.removeFirst();
            }
            deliver(typed.bytes().array(), false);
        }
    }

    private void deliver(byte[] bytes, boolean last) {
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
