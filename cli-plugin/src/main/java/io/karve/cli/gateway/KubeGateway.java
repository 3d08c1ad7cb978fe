package io.karve.cli.gateway;

import io.karve.cli.command.Caller;
import io.karve.cli.command.Gateway;
import io.karve.cli.kubeconfig.KubeChoice;
import io.karve.cli.kubeconfig.Kubeconfig;
import io.karve.jobspec.value.Bytes;
import io.karve.jobspec.value.Environment;
import io.karve.protocol.gateway.GatewayCall;
import io.karve.protocol.link.Call;
import io.karve.protocol.link.CallException;
import io.karve.protocol.link.CallException.Kind;
import io.karve.protocol.link.Codec;
import io.karve.protocol.link.Link;
import io.karve.protocol.step.StepCall;
import io.karve.protocol.step.StreamCall;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Calls through the API server, which authenticates the caller and applies RBAC. */
public final class KubeGateway implements Gateway, AutoCloseable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int LONGEST_RETRY_AFTER_SECONDS = 10;
    private static final Duration READ_TIMEOUT = Call.LONGEST_WAIT.multipliedBy(2);

    /** The part of a Kubernetes Status that is for the user. */
    record Status(String message) {}

    private record Reply(int status, Bytes body) {}

    private final KubeChoice choice;
    private final Environment environment;
    private final KubeStream stream = new KubeStream(this::dial);
    private volatile @Nullable Kubeconfig kubeconfig;

    public KubeGateway(KubeChoice choice, Environment environment) {
        this.environment = environment;
        this.choice = choice.orInherited();
    }

    @Override
    public <R> R call(GatewayCall<R> call) {
        return Patience.BRIEF.repeat(() -> callOnce(call));
    }

    @Override
    public <R> R callPatiently(GatewayCall<R> call) {
        return Patience.ENDLESS.repeat(() -> callOnce(call));
    }

    @Override
    public <R> R callStep(StepCall<R> call) {
        return Patience.FOR_A_STEP.repeat(() -> stream.link().call(call));
    }

    @Override
    public boolean isLocal() {
        return false;
    }

    @Override
    public GatewayCall.SiteSettings greet() {
        var call = new GatewayCall.DescribeSettings();
        Reply reply = post(kubeconfig(null), call);
        // RBAC is asked first, so this is what most people get from a cluster with no Karve.
        if (reply.status() == HttpURLConnection.HTTP_FORBIDDEN) {
            throw new CallException(Kind.NOT_FOUND, failure(reply).getMessage());
        }
        return read(reply, call);
    }

    @Override
    public Map<String, Gateway> contexts(Caller caller) {
        return contexts(choice, caller);
    }

    /** They carry calls and no steps, so they need no closing. */
    static Map<String, Gateway> contexts(KubeChoice choice, Caller caller) {
        var contexts = new LinkedHashMap<String, Gateway>();
        for (String name : Kubeconfig.contexts(choice)) {
            contexts.put(
                    name,
                    new KubeGateway(new KubeChoice(choice.file(), name, choice.namespace()), caller.environment()));
        }
        return contexts;
    }

    @Override
    public Environment signposts() {
        return choice.asVariables();
    }

    /** Ends the steps that the command has left open. */
    @Override
    public void close() {
        stream.leave();
    }

    private Link.Streams dial() {
        String ticket = callOnce(new StreamCall.OpenStream()).ticket();
        Kubeconfig config = kubeconfig(null);
        var headers = new HashMap<>(config.credentials());
        headers.put(StreamCall.TICKET_HEADER, ticket);
        try {
            Socket socket = config.connect(CONNECT_TIMEOUT);
            try {
                return WebSocket.open(
                        Link.Streams.of(socket), config.address(StreamCall.RESOURCE + "/" + StreamCall.NAME), headers);
            } catch (IOException e) {
                socket.close();
                throw e;
            }
        } catch (WebSocket.Refused e) {
            throw failure(new Reply(e.status, e.body));
        } catch (IOException e) {
            throw unreached(config, e);
        }
    }

    /** Read again if it is still the one that was found stale. */
    private synchronized Kubeconfig kubeconfig(@Nullable Kubeconfig stale) {
        Kubeconfig config = kubeconfig;
        if (config == null || config.equals(stale)) {
            config = Kubeconfig.read(choice, environment);
            kubeconfig = config;
        }
        return config;
    }

    private <R> R callOnce(Call<R> call) {
        boolean mayBeStale = kubeconfig != null;
        if (!mayBeStale) {
            // On another CPU, while this one reads the kubeconfig and shakes hands.
            Thread.ofPlatform()
                    .daemon()
                    .name("prepare")
                    .start(() -> Codec.json().prepare(call));
        }
        Kubeconfig config = kubeconfig(null);
        Reply reply = post(config, call);
        // A token may expire under a command that waits, and reading the kubeconfig again renews it.
        if (mayBeStale && reply.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            reply = post(kubeconfig(config), call);
        }
        return read(reply, call);
    }

    private static <R> R read(Reply reply, Call<R> call) {
        if (reply.status() / 100 != 2) {
            throw failure(reply);
        }
        try {
            return Codec.json().decodeReply(reply.body().array(), call);
        } catch (IOException e) {
            throw new CallException(Kind.INTERNAL, "the reply cannot be read: " + e.getMessage());
        }
    }

    private static Reply post(Kubeconfig kubeconfig, Call<?> call) {
        try {
            HttpURLConnection request = kubeconfig.open(GatewayCall.resource(call.getClass()));
            request.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
            request.setReadTimeout((int) READ_TIMEOUT.toMillis());
            request.setRequestProperty("Content-Type", "application/json");
            request.setRequestProperty("Accept", "application/json");
            request.setDoOutput(true);
            try (var body = request.getOutputStream()) {
                body.write(Codec.json().encode(call));
            }
            int status = request.getResponseCode();
            try (var body = status >= 400 ? request.getErrorStream() : request.getInputStream()) {
                var reply = new Reply(status, body == null ? Bytes.EMPTY : new Bytes(body.readAllBytes()));
                if (status == TOO_MANY_REQUESTS) {
                    // The API server is shedding load, which a quick repeat would add to.
                    LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(
                            Math.min(request.getHeaderFieldLong("Retry-After", 0), LONGEST_RETRY_AFTER_SECONDS)));
                }
                return reply;
            }
        } catch (IOException e) {
            throw unreached(kubeconfig, e);
        }
    }

    private static CallException unreached(Kubeconfig kubeconfig, IOException cause) {
        Kind kind = cause.getCause() instanceof CertificateException ? Kind.FORBIDDEN : Kind.UNAVAILABLE;
        return new CallException(kind, kubeconfig.server() + ": " + cause.getMessage());
    }

    private static CallException failure(Reply reply) {
        String message;
        try {
            message = Codec.json().decode(reply.body().array(), Status.class).message();
        } catch (IOException e) {
            // The gateway always answers with a Status, so this reply is the API server's or a proxy's.
            message = reply.status() == HttpURLConnection.HTTP_NOT_FOUND
                    ? "Karve is not installed in this cluster; check the kubeconfig's context"
                    : "the API server answered with status " + reply.status();
        }
        return switch (reply.status()) {
            case 401 ->
                new CallException(
                        Kind.FORBIDDEN, "the cluster does not accept the kubeconfig's credentials; log in again");
            case 403 -> new CallException(Kind.FORBIDDEN, message);
            case 404 -> new CallException(Kind.NOT_FOUND, message);
            case 400, 413, 422 -> new CallException(Kind.INVALID, message);
            case TOO_MANY_REQUESTS, 502, 503, 504 -> new CallException(Kind.UNAVAILABLE, message);
            default -> new CallException(Kind.INTERNAL, message);
        };
    }
}
