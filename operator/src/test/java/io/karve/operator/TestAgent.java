package io.karve.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.karve.core.hardware.Hardware;
import io.karve.core.hardware.Share;
import io.karve.core.job.Attempt;
import io.karve.core.job.Exit;
import io.karve.core.job.Meter;
import io.karve.core.job.Owner;
import io.karve.core.node.End;
import io.karve.core.node.FromNode;
import io.karve.core.node.Holding;
import io.karve.core.node.Order;
import io.karve.core.node.ToNode;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.JobId;
import io.karve.jobspec.value.Memory;
import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.agent.ToOperator;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.launch.Launch;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.link.Notice;
import io.karve.protocol.link.Receiver;
import io.karve.protocol.link.Vocabulary;
import java.net.Socket;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** An agent's end of the stream, whose jobs run until a test ends them. It keeps its holdings between connections. */
final class TestAgent implements Receiver {
    private static final Hardware HARDWARE = new Hardware(
            List.of(new Hardware.Core(0, 0, IndexSet.of(0)), new Hardware.Core(0, 0, IndexSet.of(1))),
            new Memory(8000),
            List.of());

    final List<ToAgent.Payload> foretold = new CopyOnWriteArrayList<>();
    final List<ToAgent.Payload> started = new CopyOnWriteArrayList<>();
    final Map<Attempt, Holding> holdings = new ConcurrentHashMap<>();
    final Map<String, String> files = new ConcurrentHashMap<>();
    volatile ToAgent.Configure configuration;
    volatile Link link;
    /** What it gives as the launch of any attempt, if it is to lie. */
    volatile Launch claimed;

    final List<String> scripts = new CopyOnWriteArrayList<>();
    volatile String scriptFailure;
    volatile ToOperator.Health health = ToOperator.Health.GOOD;
    volatile String bootId = "boot";
    volatile Hardware hardware = HARDWARE;
    volatile List<HostCall.Finding> findings = List.of();
    private final String name;

    TestAgent(String name) {
        this.name = name;
    }

    static ToOperator.Register register(String token) throws Exception {
        return register(token, HARDWARE);
    }

    private static ToOperator.Register register(String token, Hardware hardware) throws Exception {
        return new ToOperator.Register(
                token, "127.0.0.1:1", new Bytes(Rig.newKeys().getPublic().getEncoded()), hardware, true);
    }

    void connect(Socket socket) throws Exception {
        configuration = null;
        link = Link.open(Link.Streams.of(socket), Link.Limits.TRUSTED, this);
        assertThat(link.call(register("karve.io karve-system:karve-agent " + name, hardware))
                        .node())
                .isEqualTo(name);
        link.send(new ToOperator.Report(new FromNode.AllHoldings(bootId, List.copyOf(holdings.values()))));
        await().until(() -> configuration != null);
    }

    <R> R relay(Owner caller, GatewayCall<R> call) {
        return link.call(new ToOperator.Relay<>(caller, call));
    }

    ToAgent.Payload awaitStart(JobId id) {
        return await().until(
                        () -> started.stream()
                                .filter(payload ->
                                        payload.launch().attempt().job().equals(id))
                                .findFirst(),
                        Optional::isPresent)
                .get();
    }

    synchronized void exit(Attempt attempt, Exit exit) {
        end(attempt, holdings.get(attempt).share(), End.Cause.EXITED, exit);
    }

    synchronized void exitHavingUsed(Attempt attempt, Map<Meter, Long> used) {
        Instant now = Instant.now();
        var end = new End(End.Cause.EXITED, Exit.SUCCESS, "", now, now, List.of(), new End.Used(used, used));
        report(new Holding(attempt, holdings.get(attempt).share(), Holding.Stage.ENDED, end));
    }

    private void end(Attempt attempt, Share share, End.Cause cause, Exit exit) {
        report(new Holding(
                attempt,
                share,
                Holding.Stage.ENDED,
                new End(cause, exit, "", Instant.now(), Instant.now(), List.of())));
    }

    private void report(Holding holding) {
        holdings.put(holding.attempt(), holding);
        link.send(new ToOperator.Report(new FromNode.OneHolding(holding)));
    }

    @Override
    public Vocabulary vocabulary() {
        return new Vocabulary(ToAgent.class, HostCall.class);
    }

    @Override
    public Object answer(Link from, Call<?> call) {
        if (call instanceof HostCall.FindGroups find) {
            return new HostCall.Groups(List.of("users", find.user()));
        }
        if (call instanceof HostCall.RunScript script) {
            scripts.add(script.command());
            return new HostCall.ScriptRun(true, scriptFailure);
        }
        if (call instanceof HostCall.FindLaunch && claimed != null) {
            return claimed;
        }
        if (call instanceof HostCall.FindLaunch find) {
            return started.stream()
                    .map(ToAgent.Payload::launch)
                    .filter(launch -> launch.attempt().equals(find.attempt()))
                    .findFirst()
                    .orElseThrow(() -> new CallException(CallException.Kind.NOT_FOUND, "not on this host"));
        }
        if (call instanceof HostCall.ConfirmStart) {
            return new Call.Done();
        }
        if (call instanceof HostCall.Inspect) {
            return new HostCall.Findings(findings);
        }
        Optional<?> reply = call instanceof HostCall.ReadFile read
                ? Optional.ofNullable(files.get(read.user().name() + ":" + read.workingDir() + "/" + read.path()))
                        .map(text -> new HostCall.Content(Bytes.of(text.substring((int) read.offset()))))
                : Stream.of(Rig.ADA, Rig.BOB, Rig.ROOT)
                        .filter(user -> call.equals(new HostCall.FindUser(user.name())))
                        .findFirst();
        return reply.orElseThrow(() -> new CallException(CallException.Kind.NOT_FOUND, "not on this host"));
    }

    @Override
    public synchronized void receive(Link from, Notice notice) {
        switch ((ToAgent) notice) {
            case ToAgent.Foretell news -> foretold.add(news.payload());
            case ToAgent.Configure configure -> {
                from.send(health);
                configuration = configure;
            }
            case ToAgent.Instruct(ToNode.AllOrders all, var payloads) ->
                all.orders().forEach(order -> obey(order, payloads));
            case ToAgent.Instruct(ToNode.OneOrder one, var payloads) ->
                obey(
                        one.order(),
                        ((ToAgent.Instruct) notice)
                                .after(foretold.isEmpty() ? null : foretold.getLast())
                                .payloads());
            case ToAgent.Instruct(ToNode.Forget forget, var none) -> holdings.remove(forget.attempt());
        }
    }

    private void obey(Order order, List<ToAgent.Payload> payloads) {
        Attempt attempt = order.attempt();
        Holding.Stage stage =
                holdings.containsKey(attempt) ? holdings.get(attempt).stage() : null;
        if (order.want() == Order.Want.STOP && stage != Holding.Stage.ENDED) {
            end(attempt, order.share(), End.Cause.STOPPED, stage == Holding.Stage.RUNNING ? new Exit(0, 15) : null);
        } else if (order.want() == Order.Want.HOLD && stage == null) {
            report(new Holding(attempt, order.share(), Holding.Stage.HELD, null));
        } else if (order.want() == Order.Want.RUN && (stage == null || stage == Holding.Stage.HELD)) {
            report(new Holding(attempt, order.share(), Holding.Stage.RUNNING, null));
            payloads.stream()
                    .filter(payload -> payload.launch().attempt().equals(attempt))
                    .forEach(started::add);
        }
    }
}
