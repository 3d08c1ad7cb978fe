package io.karve.operator.agents;

import io.karve.protocol.agent.ToAgent;
import io.karve.protocol.keeper.HostCall;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.Link;
import io.karve.protocol.step.RemoteCall;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Each node's newest stream. Only the loop changes this; any thread may read it. */
public final class Agents {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int NODES_TRIED = 3;

    private record Stream(Link link, boolean login, AtomicReference<@Nullable Object> foretold) {}

    private final Map<String, Stream> streams = new ConcurrentHashMap<>();

    public void put(String node, Link link, boolean login) {
        streams.put(node, new Stream(link, login, new AtomicReference<>()));
    }

    public void remove(String node) {
        streams.remove(node);
    }

    public boolean isLogin(String node) {
        var stream = streams.get(node);
        return stream != null && stream.login();
    }

    public void send(String node, ToAgent notice) {
        var stream = streams.get(node);
        if (stream != null) {
            stream.link().send(notice);
        }
    }

    /** The subject is whatever stands for the payload in {@link #wasLastTold}. */
    public void foretell(String node, ToAgent.Foretell news, Object subject) {
        var stream = streams.get(node);
        if (stream != null) {
            stream.foretold().set(subject);
            stream.link().send(news);
        }
    }

    /** Whether the node's present stream has had no other since. */
    public boolean wasLastTold(String node, Object subject) {
        var stream = streams.get(node);
        return stream != null && subject.equals(stream.foretold().get());
    }

    /** Waits for as long as the agent is heard from. */
    public <R> R relay(String node, RemoteCall<R> call) {
        return link(node).call(call);
    }

    /** Waits some seconds at most for the script's end, and may be repeated. */
    public HostCall.ScriptRun run(String node, HostCall.RunScript script) {
        return link(node).call(script);
    }

    public void requireConnected(String node) {
        var _ = link(node);
    }

    private Link link(String node) {
        var stream = streams.get(node);
        if (stream == null) {
            throw unavailable("the agent of " + node + " is not connected");
        }
        return stream.link();
    }

    public <R> R ask(String node, HostCall<R> call) {
        Link link = link(node);
        var reply = new FutureTask<>(() -> link.call(call));
        Thread.ofVirtual().name("host-call").start(reply);
        try {
            return reply.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof CallException refusal ? refusal : new IllegalStateException(e);
        } catch (TimeoutException | InterruptedException e) {
            reply.cancel(true);
            throw unavailable(node + " gave no answer in " + PATIENCE.toSeconds() + " s");
        }
    }

    /** Login nodes are trusted with every user anyway, so a compute node is asked only where none is connected. */
    <R> R askAny(HostCall<R> call) {
        boolean anyLogin = streams.values().stream().anyMatch(Stream::login);
        var nodes = streams.entrySet().stream()
                .filter(entry -> entry.getValue().login() == anyLogin)
                .limit(NODES_TRIED)
                .map(Map.Entry::getKey)
                .toList();
        var failure = unavailable("no node's agent is connected yet, and only the nodes know Unix users");
        for (String node : nodes) {
            try {
                return ask(node, call);
            } catch (CallException e) {
                failure = e;
                if (e.kind() == CallException.Kind.NOT_FOUND) {
                    break;
                }
            }
        }
        throw failure;
    }

    private static CallException unavailable(String message) {
        return new CallException(CallException.Kind.UNAVAILABLE, message);
    }
}
