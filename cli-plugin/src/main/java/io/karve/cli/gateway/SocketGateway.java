package io.karve.cli.gateway;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.kubeconfig.KubeChoice;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.step.StepCall;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Calls through the agent of this node, which learns from the kernel who is calling. */
public final class SocketGateway implements Gateway, AutoCloseable {
    /** What is done with each new connection before calls use it. */
    public interface Opening {
        Link.Streams open(Link.Streams connection) throws IOException;
    }

    private final Path socket;
    private final Thread.Builder threads;
    private final Opening opening;
    private @Nullable SocketChannel channel;
    private @Nullable Link link;
    private boolean closed;

    public SocketGateway(Path socket) {
        // Virtual threads would leave the JDK's poller in a system call, for which the JVM's exit waits 300 ms.
        this(socket, Thread.ofPlatform().daemon(), connection -> connection);
    }

    public SocketGateway(Path socket, Thread.Builder threads, Opening opening) {
        this.socket = socket;
        this.threads = threads;
        this.opening = opening;
    }

    @Override
    public <R> R call(GatewayCall<R> call) {
        return call(call, Patience.BRIEF);
    }

    @Override
    public <R> R callPatiently(GatewayCall<R> call) {
        return call(call, Patience.ENDLESS);
    }

    @Override
    public <R> R callStep(StepCall<R> call) {
        return call(call, Patience.FOR_A_STEP);
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public Map<String, Gateway> contexts(Caller caller) {
        if (!hasKubeconfig(caller)) {
            return Map.of();
        }
        caller.needOwnProcess();
        return KubeGateway.contexts(KubeChoice.CURRENT.orInherited(), caller);
    }

    /** Most users of a login node have none, and are spared a JVM of their own. */
    private static boolean hasKubeconfig(Caller caller) {
        try {
            return caller.environment().nonEmpty("KUBECONFIG").isPresent()
                    || !caller.describe(caller.environment().get("HOME").orElse("") + "/.kube/config")
                            .isFolder();
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (channel != null) {
            channel.close();
        }
    }

    private <R> R call(Call<R> call, Patience patience) {
        return patience.repeat(() -> link().callUnlessSilent(call, patience.limit()))
                .orElseThrow(() -> CallException.unreachable("the agent on " + socket + " has been silent for "
                        + patience.limit().toSeconds() + " s; ask an admin to restart this node's agent pod"));
    }

    /** A connect that may block would wait for ever behind the full queue of a frozen agent. */
    private SocketChannel connect() throws IOException {
        var fresh = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            fresh.configureBlocking(false);
            fresh.connect(UnixDomainSocketAddress.of(socket));
            fresh.configureBlocking(true);
            return fresh;
        } catch (IOException e) {
            fresh.close();
            throw e;
        }
    }

    private synchronized Link link() {
        if (closed) {
            throw new CallException(CallException.Kind.INVALID, "the command has ended");
        }
        if (link == null || !link.isOpen()) {
            try {
                channel = connect();
                link = Link.open(opening.open(Link.Streams.of(channel)), Link.Limits.TRUSTED, Receiver.NONE, threads);
            } catch (IOException e) {
                throw new CallException(
                        CallException.Kind.UNAVAILABLE, "no agent answers on " + socket + ": " + e.getMessage());
            }
        }
        return link;
    }
}
