package io.karve.node.pmix;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import jdk.net.ExtendedSocketOptions;

/** Joins each caller of the port that the keeper held to the library, which insists on opening a port of its own. */
final class Relay {
    private static final int BUFFER_BYTES = 16 << 10;

    private final InetSocketAddress library;
    private final Runnable beforeCaller;
    private final IntConsumer onClose;
    private final AtomicInteger open = new AtomicInteger();

    /** At each close, it says how many connections are left. */
    Relay(int libraryPort, Runnable beforeCaller, IntConsumer onClose) {
        this.beforeCaller = beforeCaller;
        library = new InetSocketAddress(InetAddress.getLoopbackAddress(), libraryPort);
        this.onClose = onClose;
    }

    /** Returns only by failing. */
    void serve(ServerSocketChannel held) throws IOException {
        // The JDK takes an inherited socket for a blocking one, and the keeper's is not.
        held.configureBlocking(false).configureBlocking(true);
        while (true) {
            SocketChannel rank = held.accept();
            beforeCaller.run();
            SocketChannel server = SocketChannel.open(library);
            open.incrementAndGet();
            new Thread(() -> copy(server, rank)).start();
            new Thread(() -> {
                        copy(rank, server);
                        onClose.accept(open.decrementAndGet());
                    })
                    .start();
        }
    }

    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
        try (from;
                to) {
            to.setOption(StandardSocketOptions.TCP_NODELAY, true);
            // The library leaves Nagle's algorithm on, so a delayed acknowledgement would hold its next write for 40
            // ms.
            while (from.setOption(ExtendedSocketOptions.TCP_QUICKACK, true).read(buffer.clear()) >= 0) {
                to.write(buffer.flip());
            }
        } catch (IOException e) {
            // One end has gone, which the other learns from being closed.
        }
    }
}
