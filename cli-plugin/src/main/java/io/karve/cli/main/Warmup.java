package io.karve.cli.main;

import io.karve.protocol.link.Codec;
import java.math.BigDecimal;
import java.util.function.Supplier;

/** Readies Jackson, the slowest part of a fresh JVM's first call, on another CPU while the command reads its words. */
final class Warmup {
    private Warmup() {}

    static void begin(Supplier<Codec> codec) {
        Thread.ofPlatform().daemon().name("warmup").start(() -> {
            var _ = codec.get();
            // Every parser needs this class, which starts by working out a table of huge powers.
            var _ = BigDecimal.ZERO;
        });
    }
}
