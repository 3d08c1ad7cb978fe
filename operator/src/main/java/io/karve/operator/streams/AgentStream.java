package io.karve.operator.streams;

import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One agent's connection. Its token alone says which node it speaks for. */
final class AgentStream implements Receiver {
    private static final Vocabulary VOCABULARY = new Vocabulary(ToOperator.class);

    /** Notices that the loop has not taken in. Past this many, the stream is not read. */
    private static final int BACKLOG = 256;

    private final Registrar registrar;
    private final Probation probation;
    private final AtomicBoolean tried = new AtomicBoolean();
    private final Semaphore backlog = new Semaphore(BACKLOG);
    private volatile @Nullable String node;

    AgentStream(Registrar registrar, Probation probation) {
        this.registrar = registrar;
        this.probation = probation;
    }

    @Override
    public Vocabulary vocabulary() {
        return VOCABULARY;
    }

    @Override
    public Object answer(Link link, Call<?> call) {
        String name = node;
        if (call instanceof ToOperator.Relay<?> relay && name != null) {
            return registrar.gateway().answer(registrar.gateway().callers().onNode(name, relay.caller()), relay.call());
        }
        if (call instanceof ToOperator.FindJob find && name != null) {
            return registrar.find(name, find.job());
        }
        if (call instanceof ToOperator.FindLogins find && name != null) {
            return registrar.logins(name, find);
        }
        if (call instanceof ToOperator.CheckVoucher check && name != null) {
            registrar.gateway().callers().requireVoucher(check.node(), check.user());
            return new Call.Done();
        }
        if (call instanceof ToOperator.Register register && !tried.getAndSet(true)) {
            var registered = registrar.register(link, register);
            node = registered.node();
            probation.end(true);
            if (!link.isOpen()) {
                closed(link);
            }
            return registered;
        }
        throw new CallException(CallException.Kind.FORBIDDEN, "a stream begins with one Register, which must succeed");
    }

    @Override
    public void receive(Link link, Notice notice) {
        String name = node;
        if (name == null) {
            link.close();
            return;
        }
        if (notice instanceof ToOperator.Sampled(var sample)) {
            registrar.samples().hear(name, sample);
            return;
        }
        backlog.acquireUninterruptibly();
        registrar.loop().execute(backlog::release);
        if (notice instanceof ToOperator.Report report) {
            registrar.nodes().streams().said(name, link, report.message());
        } else if (notice instanceof ToOperator.Health health) {
            registrar.nodes().streams().health(name, link, health);
        }
    }

    @Override
    public void closed(Link link) {
        probation.end(false);
        String name = node;
        if (name != null) {
            registrar.nodes().streams().disconnected(name, link);
        }
    }
}
