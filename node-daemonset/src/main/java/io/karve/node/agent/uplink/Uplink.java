package io.karve.node.agent.uplink;

import io.karve.core.hardware.Hardware;
import io.karve.core.job.Owner;
import io.karve.node.agent.discovery.Confiner;
import io.karve.node.agent.discovery.HardwareWatch;
import io.karve.node.agent.health.HostChecks;
import io.karve.node.agent.host.PamHelper;
import io.karve.node.agent.identity.Credentials;
import io.karve.node.agent.identity.Tls;
import io.karve.node.agent.jobs.NodeLoop;
import io.karve.node.agent.keeping.KeeperLink;
import io.karve.node.agent.keeping.Keepers;
import io.karve.node.agent.network.Endpoint;
import io.karve.node.agent.network.Redialler;
import io.karve.node.agent.sampling.Sampler;
import io.karve.node.agent.steps.RemoteClients;
import io.karve.node.agent.steps.StepRouter;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import io.karve.protocol.step.RemoteCall;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The stream to the operator. Each one rests on one connection to the keeper, and ends with it. */
public final class Uplink implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Uplink.class.getName());

    /**
     * How the operator is reached, and what it is told.
     *
     * @param name the one that the operator's certificate must have
     * @param allowUnenforced whether the node may take jobs when the keeper cannot hold them to their limits
     */
    public record Settings(Endpoint address, String name, Path tokenFile, boolean allowUnenforced) {}

    /** What the node says of itself, beside its key. */
    public record Self(
            Endpoint address,
            HardwareWatch hardware,
            Confiner confiner,
            Credentials credentials,
            Inspector inspector,
            PamHelper pam,
            Sampler sampler) {}

    private final Settings settings;
    private final Self self;
    private final Tls tls;
    private final KeeperLink keeper;
    private final NodeLoop node;
    private final StepRouter steps;
    private final Redialler redialler;
    private final HostChecks checks = new HostChecks();
    private volatile @Nullable Link registered;

    public Uplink(Settings settings, Self self, Tls tls, KeeperLink keeper, NodeLoop node, StepRouter steps) {
        this.steps = steps;
        this.settings = settings;
        this.self = self;
        this.tls = tls;
        this.keeper = keeper;
        this.node = node;
        redialler = new Redialler("the operator at " + settings.address(), this::session);
    }

    public void start() {
        redialler.start();
    }

    public <R> R relay(Owner caller, GatewayCall<R> call) {
        return link().call(new ToOperator.Relay<>(caller, call));
    }

    /** The reply stays as it came, since a long listing would take several times its size to read and write again. */
    public Object pass(Owner caller, GatewayCall<?> call) {
        return link().pass(new ToOperator.Relay<>(caller, call));
    }

    private Link link() {
        Link link = registered;
        if (link == null) {
            throw new CallException(
                    CallException.Kind.UNAVAILABLE,
                    "this node cannot reach the operator at " + settings.address() + "; running jobs carry on");
        }
        return link;
    }

    private void session() throws IOException, InterruptedException {
        Keepers host = keeper.await();
        String token = Files.readString(settings.tokenFile()).strip();
        var health =
                new HealthWatch(host, self.hardware(), checks, settings.allowUnenforced() ? null : host.unenforced());
        var streams = Link.Streams.of(tls.dialOperator(settings.address(), settings.name()));
        try (var link = Link.open(streams, Link.Limits.TRUSTED, new Orders(health))) {
            Hardware hardware = self.hardware().get();
            Runnable review = () -> review(hardware, link, health);
            self.hardware().onChange(review);
            review.run();
            var reply = link.call(new ToOperator.Register(
                    token,
                    self.address().toString(),
                    self.credentials().publicKey(),
                    hardware,
                    host.unenforced() == null));
            Instant expiry = self.credentials().accept(reply.certificate());
            LOG.log(Level.INFO, "registered as " + reply.node());
            node.objectionTo(reply.term()).ifPresent(health::refuse);
            node.operatorConnected(link, host);
            registered = link;
            steps.visits().operatorConnected(link);
            Thread watch = Thread.ofVirtual().start(() -> health.reportTo(link));
            Thread sampling = self.sampler().start(host, link);
            Thread renewal = Thread.ofVirtual().start(() -> renew(link, expiry));
            try {
                link.awaitClose();
            } finally {
                registered = null;
                node.operatorLost(link);
                watch.interrupt();
                sampling.interrupt();
                renewal.interrupt();
            }
        }
    }

    /** Registering again is how the operator learns of a change. */
    private void review(Hardware registeredWith, Link link, HealthWatch health) {
        if (registeredWith.equals(self.hardware().get())) {
            health.recheck();
        } else {
            link.close();
        }
    }

    /** Every registration brings a new certificate, so renewing is reconnecting, with half the old one's time to spare. */
    private static void renew(Link link, Instant expiry) {
        try {
            Thread.sleep(Math.max(1000, Duration.between(Instant.now(), expiry).toMillis() / 2));
            LOG.log(Level.INFO, "registering again, to renew the certificate that expires at " + expiry);
            link.close();
        } catch (InterruptedException e) {
            LOG.log(Level.DEBUG, "the stream ended before its certificate was due");
        }
    }

    private final class Orders implements Receiver {
        private static final Vocabulary VOCABULARY = new Vocabulary(ToAgent.class, HostCall.class, RemoteCall.class);

        private final HealthWatch health;
        private final RemoteClients remote = new RemoteClients(steps);

        Orders(HealthWatch health) {
            this.health = health;
        }

        @Override
        public Vocabulary vocabulary() {
            return VOCABULARY;
        }

        @Override
        public Object answer(Link link, Call<?> call) {
            if (call instanceof RemoteCall<?> relayed) {
                return remote.answer(relayed);
            }
            return call instanceof HostCall.Inspect inspect ? self.inspector().inspect(inspect) : keeper.call(call);
        }

        @Override
        public void receive(Link link, Notice notice) {
            switch ((ToAgent) notice) {
                case ToAgent.Configure configure -> {
                    self.pam().listAdmins(configure.admins());
                    self.confiner().manage(configure.devices());
                    self.hardware().setDrained(configure.drained());
                    health.configure(configure);
                }
                case ToAgent.Foretell news -> node.foretell(link, news.payload());
                case ToAgent.Instruct instruct -> node.instruct(link, instruct);
            }
        }

        @Override
        public void unreadable(Link link, String problem) {
            health.refuse("its agent is older than the operator, and must be upgraded: it " + problem);
        }
    }

    @Override
    public void close() {
        redialler.close();
    }
}
