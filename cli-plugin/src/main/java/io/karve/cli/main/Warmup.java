package io.karve.cli.main;

import io.karve.protocol.link.Codec;
import java.math.BigDecimal;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.function.Supplier;

/** Readies the slowest parts of a fresh JVM's first call on other CPUs, while the command reads its words. */
final class Warmup {
    private Warmup() {}

    static void jackson(Supplier<Codec> codec, Class<?>... likely) {
        begin(() -> {
            var _ = codec.get();
            // Every parser needs this class, which starts by working out a table of huge powers.
            var _ = BigDecimal.ZERO;
            for (Class<?> type : likely) {
                codec.get().prepare(type);
            }
        });
    }

    /** Every TLS handshake makes a key on this curve, and the first works out a table of its points. */
    static void curve() {
        begin(() -> {
            try {
                var keys = KeyPairGenerator.getInstance("EC");
                keys.initialize(new ECGenParameterSpec("secp256r1"));
                var _ = keys.generateKeyPair();
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static void begin(Runnable work) {
        Thread.ofPlatform().daemon().name("warmup").start(work);
    }
}
