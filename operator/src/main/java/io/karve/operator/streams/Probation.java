package io.karve.operator.streams;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** What a stranger may send, and for how long, before it has registered. */
final class Probation extends FilterInputStream {
    private static final int BYTES = 256 << 10;
    private static final Duration TIME = Duration.ofSeconds(10);

    private final CompletableFuture<Boolean> passed = new CompletableFuture<>();
    private long left = BYTES;

    Probation(InputStream in) {
        super(in);
    }

    void end(boolean registered) {
        passed.complete(registered);
    }

    /** Waits for the end, or the deadline. */
    boolean isPassed() {
        return passed.completeOnTimeout(false, TIME.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public int read() throws IOException {
        charge(1);
        return super.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        charge(count);
        return count;
    }

    private void charge(int count) throws IOException {
        left -= count;
        if (left < 0 && !passed.getNow(false)) {
            throw new IOException("more than " + BYTES + " bytes before registering");
        }
    }
}
