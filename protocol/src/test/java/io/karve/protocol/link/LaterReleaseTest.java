package io.karve.protocol.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One end has the messages of {@link Known}, and the other those of a release that has added to them. */
@Timeout(30)
class LaterReleaseTest {
    private interface Known {
        enum Unit {
            CPU
        }

        sealed interface Shape {}

        record Round() implements Known.Shape {}

        record Report(Known.Unit unit, Known.Shape shape, Map<Known.Unit, Long> used) implements Notice {}

        record Part(String name, Map<Known.Unit, Long> limits) {}

        record Order(Known.Part part) implements Notice, Binding {}

        record Start(Known.Part part) implements Call<Call.Done>, Binding {}
    }

    private interface Later {
        enum Unit {
            CPU,
            QPU
        }

        sealed interface Shape {}

        record Round() implements Later.Shape {}

        record Square() implements Later.Shape {}

        record Report(String remark, Later.Unit unit, Later.Shape shape, Map<Later.Unit, Long> used)
                implements Notice {}

        record Part(
                @Nullable String fence,
                String name,
                Map<Later.Unit, Long> limits,
                boolean secret,
                int slots,
                List<String> mounts) {}

        record Order(Later.Part part) implements Notice {}

        record Start(Later.Part part) implements Call<Call.Done> {}

        record Gossip() implements Notice {}
    }

    private static final Later.Part PLAIN = new Later.Part(null, "a", Map.of(), false, 0, List.of());
    private static final Known.Order KNOWN = new Known.Order(new Known.Part("a", Map.of()));

    private final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();
    private Link later;
    private Link known;

    @BeforeEach
    void connect(@TempDir Path dir) throws IOException {
        var address = UnixDomainSocketAddress.of(dir.resolve("socket"));
        try (var listener =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address)) {
            later = Link.open(Link.Streams.of(SocketChannel.open(address)), Link.Limits.TRUSTED, Receiver.NONE);
            known = Link.open(Link.Streams.of(listener.accept()), Link.Limits.TRUSTED, new Receiver() {
                @Override
                public Vocabulary vocabulary() {
                    return new Vocabulary(Known.Report.class, Known.Order.class, Known.Start.class);
                }

                @Override
                public void receive(Link link, Notice notice) {
                    heard.add(notice);
                }

                @Override
                public void unreadable(Link link, String problem) {
                    heard.add(problem);
                }
            });
        }
    }

    @AfterEach
    void linkStillCarriesWhatBothKnow() throws InterruptedException {
        later.send(new Later.Order(PLAIN));
        assertThat(heard.take()).isEqualTo(KNOWN);
        later.close();
        known.close();
    }

    @Test
    void reportIsReadWithoutItsNewFieldsAndMeters() throws InterruptedException {
        later.send(new Later.Gossip());
        later.send(new Later.Report(
                "new", Later.Unit.CPU, new Later.Round(), Map.of(Later.Unit.CPU, 1L, Later.Unit.QPU, 2L)));
        assertThat(heard.take())
                .isEqualTo(new Known.Report(Known.Unit.CPU, new Known.Round(), Map.of(Known.Unit.CPU, 1L)));
    }

    @Test
    void newValueOrKindIsNeverTakenForAnother() throws InterruptedException {
        later.send(new Later.Report("", Later.Unit.QPU, new Later.Round(), Map.of()));
        assertThat(heard.take()).asString().contains("cannot read Report", "QPU");
        later.send(new Later.Report("", Later.Unit.CPU, new Later.Square(), Map.of()));
        assertThat(heard.take()).asString().contains("cannot read Report", "Square");
    }

    @Test
    void orderThatAsksForSomethingNewIsNotObeyedInPart() throws InterruptedException {
        Map<String, Later.Part> asking = Map.of(
                "fence", new Later.Part("high", "a", Map.of(), false, 0, List.of()),
                "QPU", new Later.Part(null, "a", Map.of(Later.Unit.QPU, 1L), false, 0, List.of()),
                "secret", new Later.Part(null, "a", Map.of(), true, 0, List.of()),
                "slots", new Later.Part(null, "a", Map.of(), false, 2, List.of()),
                "mounts", new Later.Part(null, "a", Map.of(), false, 0, List.of("/data")));
        for (var novelty : asking.entrySet()) {
            String words = novelty.getKey() + " is not known to this release";
            later.send(new Later.Order(novelty.getValue()));
            assertThat(heard.take()).asString().contains("cannot read Order", words);
            assertThatThrownBy(() -> later.call(new Later.Start(novelty.getValue())))
                    .hasMessageContaining(words);
        }
    }
}
