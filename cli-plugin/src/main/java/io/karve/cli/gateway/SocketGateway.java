package io.karve.cli.gateway;

import io.karve.cli.command.Gateway;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.step.StepCall;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Calls through the agent of this node, which learns from the kernel who is calling. */
public final class SocketGateway implements Gateway, AutoCloseable {
    private final Path socket;
    private @Nullable SocketChannel channel;
    private @Nullable Link link;
    private boolean closed;

    public SocketGateway(Path socket) {
        this.socket = socket;
    }

    @Override
    public <R> R call(GatewayCall<R> call) {
        return Patience.BRIEF.repeat(() -> link().call(call));
    }

    @Override
    public <R> R callPatiently(GatewayCall<R> call) {
        return Patience.ENDLESS.repeat(() -> link().call(call));
    }

    @Override
    public <R> R callStep(StepCall<R> call) {
        return Patience.FOR_A_STEP.repeat(() -> link().call(call));
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (channel != null) {
            channel.close();
        }
    }

    private synchronized Link link() {
        if (closed) {
            throw new CallException(CallException.Kind.INVALID, "the command has ended");
        }
        if (link == null || !link.isOpen()) {
            try {
                channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
                // Virtual threads would leave the JDK's poller in a system call, for which the JVM's exit waits 300 ms.
                link = Link.open(
                        Link.Streams.of(channel),
                        Link.Limits.TRUSTED,
                        Receiver.NONE,
                        Thread.ofPlatform().daemon());
            } catch (IOException e) {
                throw new CallException(
                        CallException.Kind.UNAVAILABLE, "no agent answers on " + socket + ": " + e.getMessage());
            }
        }
        return link;
    }
}
