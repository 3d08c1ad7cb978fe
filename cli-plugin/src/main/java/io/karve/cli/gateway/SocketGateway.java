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
public final class SocketGateway implements Gateway {
    private final Path socket;
    private @Nullable Link link;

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

    private synchronized Link link() {
        if (link == null || !link.isOpen()) {
            try {
                var channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
                link = Link.open(Link.Streams.of(channel), Link.Limits.TRUSTED, Receiver.NONE);
            } catch (IOException e) {
                throw new CallException(
                        CallException.Kind.UNAVAILABLE, "no agent answers on " + socket + ": " + e.getMessage());
            }
        }
        return link;
    }
}
