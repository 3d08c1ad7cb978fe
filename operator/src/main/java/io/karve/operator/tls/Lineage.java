package io.karve.operator.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The newest CA and the one before it. Both are trusted while they are valid, and the newer signs only once all have had
 * time to learn of it.
 */
record Lineage(Issuer newest, @Nullable Issuer previous) {
    /** Longer than the overlap and a certificate's life together. */
    static final Duration RENEW_BEFORE = Duration.ofDays(365);

    static final Duration OVERLAP = Duration.ofDays(7);

    boolean isDue(Instant now) {
        return !now.plus(RENEW_BEFORE).isBefore(newest.expiry());
    }

    Lineage renewed(Instant now) throws GeneralSecurityException, IOException {
        return new Lineage(Issuer.create("Karve CA", now), newest);
    }

    Issuer signer(Instant now) {
        return previous != null
                        && now.isBefore(newest.made().plus(OVERLAP))
                        && now.plus(OVERLAP).isBefore(previous.expiry())
                ? previous
                : newest;
    }

    /** In PEM form. */
    String trusted(Instant now) throws GeneralSecurityException, IOException {
        String bundle = Pem.of(newest.certificate());
        return previous != null && now.isBefore(previous.expiry()) ? bundle + Pem.of(previous.certificate()) : bundle;
    }
}
