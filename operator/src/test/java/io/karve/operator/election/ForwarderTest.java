package io.karve.operator.election;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class ForwarderTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private static InetSocketAddress addressOf(ServerSocket socket) {
        return new InetSocketAddress(LOOPBACK, socket.getLocalPort());
    }

    private static InetSocketAddress freeAddress() throws IOException {
        try (var socket = new ServerSocket(0, 1, LOOPBACK)) {
            return addressOf(socket);
        }
    }

    @Test
    void aConnectionWaitsForALeaderAndEndsWhenAnotherTakesOver() throws IOException {
        InetSocketAddress address = freeAddress();
        try (var forwarder = new Forwarder(address);
                var caller = new Socket(LOOPBACK, address.getPort());
                var leader = new ServerSocket(0, 1, LOOPBACK)) {
            caller.getOutputStream().write(1);
            forwarder.passTo(freeAddress());
            forwarder.passTo(addressOf(leader));

            try (Socket passed = leader.accept()) {
                assertThat(passed.getInputStream().read()).isEqualTo(1);
                passed.getOutputStream().write(2);
                assertThat(caller.getInputStream().read()).isEqualTo(2);

                forwarder.passTo(null);
                assertThat(caller.getInputStream().read()).isEqualTo(-1);
            }
        }
    }
}
