package io.karve.cli.warm;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.gateway.SocketGateway;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.heap.Heap;
import io.karve.protocol.link.Link;
import io.karve.protocol.step.StepCall;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;

/** One command's way to the agent, on a connection of its own that names its caller, so the agent sees it end. */
final class VouchedGateway implements Gateway, AutoCloseable {
    private final long uid;
    private final Share share;
    private final Turn turn;
    private final SocketGateway agent;

    VouchedGateway(Path socket, User user, Share share) {
        uid = user.uid();
        turn = new Turn(user.listings(), Turn.LONGEST);
        this.share = share;
        agent = new SocketGateway(socket, Thread.ofVirtual(), this::vouch);
    }

    @Override
    public <R> R call(GatewayCall<R> call) {
        boolean listing = GatewayCall.lists(call);
        begin(listing || call instanceof GatewayCall.DescribeSettings || call instanceof GatewayCall.WhoAmI);
        return listing ? turn.take(() -> agent.call(call)) : agent.call(call);
    }

    @Override
    public <R> R callPatiently(GatewayCall<R> call) {
        begin(false);
        return agent.callPatiently(call);
    }

    @Override
    public <R> R callStep(StepCall<R> call) {
        begin(false);
        return agent.callStep(call);
    }

    private void begin(boolean onlyReads) {
        turn.close();
        share.calls(onlyReads);
        Heap.curb();
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public Map<String, Gateway> contexts(Caller caller) {
        return agent.contexts(caller);
    }

    @Override
    public void close() throws IOException {
        turn.close();
        agent.close();
    }

    private Link.Streams vouch(Link.Streams streams) throws IOException {
        share.check();
        try {
            streams.out().write(ByteBuffer.allocate(Long.BYTES).putLong(uid).array());
        } catch (IOException e) {
            streams.connection().close();
            throw e;
        }
        return new Link.Streams(new Metered(streams.in()), streams.out(), streams.connection());
    }

    /** Breaks the link when the share is used up. The call's next attempt then ends the command. */
    private final class Metered extends FilterInputStream {
        Metered(InputStream answers) {
            super(answers);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            try {
                share.received(Math.max(0, count));
            } catch (NeedsOwnProcess e) {
                throw new IOException(e);
            }
            return count;
        }
    }
}
