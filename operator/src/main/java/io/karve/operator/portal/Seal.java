package io.karve.operator.portal;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.Codec;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cookie that holds a record, which only an operator can read or make. No replica then has to remember anything.
 *
 * @param keys gives 32 bytes for a purpose, the same on every replica
 */
record Seal<T>(String name, Class<T> type, Duration life, Function<String, byte[]> keys, InstantSource clock) {
    private static final JWEHeader HEADER = new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM);

    record Contents(Instant until, Bytes value) {}

    /** A browser takes a name with this prefix from no other host of the site, and only over TLS. */
    String cookieName() {
        return "__Host-" + name;
    }

    String cookie(T value) {
        var contents =
                new Contents(clock.instant().plus(life), new Bytes(Codec.json().encode(value)));
        var sealed = new JWEObject(HEADER, new Payload(Codec.json().encode(contents)));
        try {
            sealed.encrypt(new DirectEncrypter(keys.apply(name)));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return header(sealed.serialize(), life);
    }

    String removal() {
        return header("", Duration.ZERO);
    }

    Optional<T> open(@Nullable String cookie) {
        // A stranger's header is never parsed, so it chooses neither an algorithm nor compression.
        if (cookie == null || !cookie.startsWith(HEADER.toBase64URL() + ".")) {
            return Optional.empty();
        }
        try {
            JWEObject sealed = JWEObject.parse(cookie);
            sealed.decrypt(new DirectDecrypter(keys.apply(name)));
            Contents contents = Codec.json().decode(sealed.getPayload().toBytes(), Contents.class);
            return clock.instant().isBefore(contents.until())
                    ? Optional.of(Codec.json().decode(contents.value().array(), type))
                    : Optional.empty();
        } catch (ParseException | JOSEException | IOException e) {
            return Optional.empty();
        }
    }

    private String header(String value, Duration age) {
        return cookieName() + "=" + value + "; Max-Age=" + age.toSeconds() + "; Path=/; Secure; HttpOnly; SameSite=Lax";
    }
}
