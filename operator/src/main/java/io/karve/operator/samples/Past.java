package io.karve.operator.samples;

import io.karve.protocol.samples.Metric;
import io.karve.protocol.samples.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The series of one subject, as far as this operator knows them. Any thread may call. */
abstract sealed class Past permits Tiers, Curve {
    final String subject;

    /** Whether the database may hold a part that is not here. Until that is read, nothing may be written over it. */
    volatile boolean incomplete;

    volatile Instant saved;
    private boolean changed;

    Past(String subject, boolean incomplete, Instant saved) {
        this.subject = subject;
        this.incomplete = incomplete;
        this.saved = saved;
    }

    abstract Duration betweenSaves(Instant now);

    abstract void put(long from, long until, Map<Metric, Double> figures);

    abstract List<Series> series();

    /** Begins again with these series, which are as {@link #series} gives them, each followed by its later one. */
    abstract void refill(List<Series> earlier, List<Series> later);

    final synchronized void add(Instant from, Instant until, Map<Metric, Double> figures) {
        put(from.toEpochMilli(), until.toEpochMilli(), figures);
        changed = true;
    }

    /** Takes in what the database holds, once. */
    final synchronized void complete(byte @Nullable [] stored) {
        if (incomplete && stored != null) {
            refill(Packing.unpack(stored), series());
        }
        incomplete = false;
    }

    final synchronized boolean isUnsaved() {
        return changed;
    }

    final synchronized byte[] pack() {
        changed = false;
        return Packing.pack(series());
    }

    final synchronized void saveFailed() {
        changed = true;
    }
}
