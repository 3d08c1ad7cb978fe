package io.karve.protocol.launch;

import io.karve.core.hardware.Allocation;
import io.karve.jobspec.value.Bytes;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Deflated;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** The part of a {@link Launch} that grows with its nodes. Each of those gets all of it, so it is packed only once. */
public record Crew(Allocation allocation, Map<String, String> agents) {
    public Bytes pack() {
        return new Bytes(Deflated.of(Codec.binary().encode(this)));
    }

    public static Crew unpack(Bytes packed) {
        try {
            return Codec.binary().decode(Deflated.read(packed.array(), Integer.MAX_VALUE), Crew.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
