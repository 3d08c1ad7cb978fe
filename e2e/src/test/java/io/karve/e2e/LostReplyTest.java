package io.karve.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LostReplyTest extends LabTest {
    @Test
    void submissionWhoseReplyIsLostMakesOneJob() throws IOException {
        var address = UnixDomainSocketAddress.of(sh.dir().resolve("lossy.sock"));
        var connections = new AtomicInteger();
        try (var listener =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address)) {
            var _ = Executors.newVirtualThreadPerTaskExecutor().submit(() -> {
                while (listener.isOpen()) {
                    relay(listener.accept(), connections.incrementAndGet() == 1);
                }
                return null;
            });
            String id = sh.out("KARVE_SOCKET=" + address.getPath() + " sbatch --parsable --hold -J lossy --wrap true");
            assertThat(connections).hasValue(2);
            assertThat(sh.out("squeue -h -t all -n lossy -o %i")).isEqualTo(id);
        }
    }

    /** Passes one connection on to the agent. Losing the reply means hanging up at its first byte. */
    private void relay(SocketChannel command, boolean loseReply) throws IOException {
        try (command;
                var agent = SocketChannel.open(
                        UnixDomainSocketAddress.of(lab.labDir().resolve("nodes/n1/agent.sock")))) {
            var _ = Executors.newVirtualThreadPerTaskExecutor().submit(() -> copy(command, agent));
            if (loseReply) {
                agent.read(ByteBuffer.allocate(1));
            } else {
                copy(agent, command);
            }
        }
    }

    private static long copy(SocketChannel from, SocketChannel to) throws IOException {
        return Channels.newInputStream(from).transferTo(Channels.newOutputStream(to));
    }
}
