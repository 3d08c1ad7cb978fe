package io.karve.protocol.launch;

import io.karve.core.hardware.Allocation;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.Codec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/** The part of a {@link Launch} that grows with its nodes. Each of those gets all of it, so it is packed only once. */
public record Crew(Allocation allocation, Map<String, String> agents) {
    public Bytes pack() {
        try (var in =
                new DeflaterInputStream(new ByteArrayInputStream(Codec.binary().encode(this)))) {
            return new Bytes(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Crew unpack(Bytes packed) {
        try (var in = new InflaterInputStream(new ByteArrayInputStream(packed.array()))) {
            return Codec.binary().decode(in.readAllBytes(), Crew.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
