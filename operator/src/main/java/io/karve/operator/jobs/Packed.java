package io.karve.operator.jobs;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Deflated;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;

/** Bytes in a resource: compressed, and in base64. */
final class Packed {
    private Packed() {}

    static String of(byte[] bytes) {
        return Base64.getEncoder().encodeToString(Deflated.of(bytes));
    }

    static String encode(Object value) {
        return of(Codec.json().encode(value));
    }

    static <T> T decode(String source, String packed, Class<T> type) {
        try {
            return Codec.json().decode(read(source, packed, Integer.MAX_VALUE), type);
        } catch (IOException e) {
            throw new UncheckedIOException(source + " is not as the operator writes it", e);
        }
    }

    static byte[] read(String field, String packed, int most) {
        try {
            return Deflated.read(Base64.getDecoder().decode(packed), most);
        } catch (IOException | IllegalArgumentException _) {
            throw new InvalidInputException(field + " is not as the operator writes it");
        }
    }
}
