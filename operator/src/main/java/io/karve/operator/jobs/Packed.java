package io.karve.operator.jobs;

import io.karve.jobspec.value.InvalidInputException;
import io.karve.protocol.link.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Bytes in a resource: compressed, and in base64. */
final class Packed {
    private Packed() {}

    static String of(byte[] bytes) {
        var packed = new ByteArrayOutputStream();
        try (var deflater = new Deflater(Deflater.BEST_SPEED);
                var out = new DeflaterOutputStream(packed, deflater)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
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
        try (var in = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            return in.readNBytes(most);
        } catch (IOException | IllegalArgumentException _) {
            throw new InvalidInputException(field + " is not as the operator writes it");
        }
    }
}
