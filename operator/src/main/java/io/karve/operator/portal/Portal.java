package io.karve.operator.portal;

import io.karve.operator.assets.Assets;
import io.karve.operator.gateway.Gateway;
import io.karve.operator.identity.KubernetesUser;
import io.karve.protocol.link.CallException;
import io.karve.protocol.web.Answer;
import io.karve.protocol.web.WebCalls;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** The port behind the Ingress. Only the page's files and the sign-in are open to those who have no session. */
public final class Portal implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Portal.class.getName());
    private static final int IDLE_SECONDS = 120;
    /** A site's other applications may set large cookies for its whole domain. */
    private static final int LARGEST_HEADERS = 64 << 10;

    private static final String USER = "user";

    private final Gateway gateway;
    private final Sessions sessions;
    private final HttpServer server;

    /** The secrets are 32 bytes for each purpose, the same on every replica. */
    public Portal(
            Vertx vertx,
            InetSocketAddress address,
            PortalSettings settings,
            Function<String, byte[]> secrets,
            Gateway gateway) {
        this.gateway = gateway;
        sessions = new Sessions(settings, secrets, gateway.callers().site()::policy);
        var router = Router.router(vertx);
        router.get("/login").handler(context -> answer(context, sessions::begin));
        router.get(PortalSettings.CALLBACK).handler(context -> answer(context, sessions::finish));
        router.get().handler(context -> answer(context, _ -> WebCalls.file(context.normalizedPath(), Assets::read)));
        router.post().handler(this::admit);
        router.post("/logout").handler(context -> send(context, sessions.end()));
        router.post(WebCalls.PREFIX + ":name")
                .handler(BodyHandler.create(false).setBodyLimit(WebCalls.LARGEST_BODY))
                .handler(context -> answer(context, _ -> call(context)));
        router.errorHandler(413, context -> send(context, Answer.failure(WebCalls.tooLarge())));
        server = vertx.createHttpServer(new HttpServerOptions()
                        .setIdleTimeout(IDLE_SECONDS)
                        .setMaxHeaderSize(LARGEST_HEADERS)
                        .setCompressionSupported(true))
                .requestHandler(router)
                .exceptionHandler(e -> LOG.log(Level.DEBUG, "a connection failed: " + e))
                .listen(address.getPort(), address.getHostString())
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    /** Comes before the body is read, so that a stranger cannot fill the heap. */
    private void admit(RoutingContext context) {
        Optional<KubernetesUser> user = sessions.userOf(context.request());
        if (context.request().getHeader(WebCalls.KEY_HEADER) == null) {
            send(context, Answer.text(403, "Only the dashboard's own page may call it."));
        } else if (user.isEmpty()) {
            send(context, Answer.unauthorized("Karve-Session", "You are not signed in."));
        } else {
            context.put(USER, user.get()).next();
        }
    }

    private Answer call(RoutingContext context) {
        KubernetesUser user = Objects.requireNonNull(context.get(USER));
        byte[] body = Objects.requireNonNullElseGet(context.body().buffer(), Buffer::buffer)
                .getBytes();
        return WebCalls.call(
                WebCalls.PREFIX + context.pathParam("name"),
                body,
                call -> gateway.answer(gateway.callers().bySignIn(user), call));
    }

    private static void answer(RoutingContext context, Function<HttpServerRequest, Answer> work) {
        Thread.ofVirtual().name("dashboard-call").start(() -> {
            try {
                send(context, work.apply(context.request()));
            } catch (CallException e) {
                send(context, Answer.text(Answer.failure(e).status(), e.getMessage()));
            } catch (RuntimeException e) {
                LOG.log(Level.ERROR, "answering the dashboard", e);
                send(
                        context,
                        Answer.failure(new CallException(
                                CallException.Kind.INTERNAL, "Karve has a fault, which the operator's log names.")));
            }
        });
    }

    private static void send(RoutingContext context, Answer answer) {
        context.response().headers().addAll(answer.headers());
        context.response()
                .setStatusCode(answer.status())
                .end(Buffer.buffer(answer.body().array()));
    }

    @Override
    public void close() {
        server.close().toCompletionStage().toCompletableFuture().join();
    }
}
