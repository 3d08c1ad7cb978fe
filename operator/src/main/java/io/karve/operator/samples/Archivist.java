package io.karve.operator.samples;

import io.karve.operator.accounting.StoredSeries;
import io.karve.operator.jobs.Ledger;
import io.karve.operator.loop.Loop;
import io.karve.protocol.samples.Series;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Moves pasts to and from the database, a few in each transaction so that the ends of jobs get in between. */
record Archivist(Ledger ledger) {
    private static final int AT_ONCE = 200;

    /** Adds to each what an earlier operator has saved of it. */
    void complete(Stream<? extends Past> pasts) {
        batches(pasts.filter(past -> past.incomplete)).forEach(batch -> {
            List<String> subjects = batch.stream().map(past -> past.subject).toList();
            Map<String, byte[]> stored = ledger.read(database -> new StoredSeries(database).get(subjects));
            batch.forEach(past -> past.complete(stored.get(past.subject)));
        });
    }

    void save(Stream<? extends Past> pasts) {
        batches(pasts.filter(Past::isUnsaved)).forEach(batch -> {
            complete(batch.stream());
            Instant now = Loop.now();
            var packed = new HashMap<String, byte[]>();
            batch.forEach(past -> packed.put(past.subject, past.pack()));
            try {
                ledger.read(StoredSeries::new).put(packed, now);
            } catch (RuntimeException e) {
                batch.forEach(Past::saveFailed);
                throw e;
            }
            batch.forEach(past -> past.saved = now);
        });
    }

    List<Series> read(String subject) {
        byte[] stored = ledger.read(database -> new StoredSeries(database).get(List.of(subject)))
                .get(subject);
        return stored == null ? List.of() : Packing.unpack(stored);
    }

    private static Stream<List<Past>> batches(Stream<? extends Past> pasts) {
        return pasts.map(Past.class::cast).gather(Gatherers.windowFixed(AT_ONCE));
    }
}
