package io.karve.protocol.link;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/** Bytes in zlib's form. It is done on a job's way to its start, so speed counts for more than size. */
public final class Deflated {
    private Deflated() {}

    public static byte[] of(byte[] bytes) {
        try (var deflater = new Deflater(Deflater.BEST_SPEED);
                var in = new DeflaterInputStream(new ByteArrayInputStream(bytes), deflater)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** At most so many of the first bytes, since a few may stand for any number. */
    public static byte[] read(byte[] deflated, int most) throws IOException {
        try (var in = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
            return in.readNBytes(most);
        }
    }
}
