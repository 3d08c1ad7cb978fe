package io.karve.protocol.link;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** How much of something, such as memory, one party may hold at once, perhaps as part of a larger allowance. */
public final class Allowance {
    private final long most;
    private final @Nullable Allowance whole;
    private final String refusal;
    private long held;

    public Allowance(long most, @Nullable Allowance whole, String refusal) {
        this.most = most;
        this.whole = whole;
        this.refusal = refusal;
    }

    /** What is taken for one purpose, and given back together. */
    public final class Tab implements AutoCloseable {
        private final AtomicLong taken = new AtomicLong();

        /** Takes more, or throws a {@link CallException} of kind UNAVAILABLE. */
        public Tab add(long amount) {
            take(amount);
            taken.addAndGet(amount);
            return this;
        }

        @Override
        public void close() {
            giveBack(taken.getAndSet(0));
        }
    }

    public Tab open() {
        return new Tab();
    }

    private synchronized void take(long amount) {
        if (amount > most - held) {
            throw new CallException(CallException.Kind.UNAVAILABLE, refusal);
        }
        if (whole != null) {
            whole.take(amount);
        }
        held += amount;
    }

    private synchronized void giveBack(long amount) {
        held -= amount;
        if (whole != null) {
            whole.giveBack(amount);
        }
    }
}
