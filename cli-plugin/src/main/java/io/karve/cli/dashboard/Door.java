package io.karve.cli.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.karve.cli.command.Gateway;
import io.karve.protocol.sockets.TcpSocket;
import io.karve.protocol.web.Answer;
import io.karve.protocol.web.WebCalls;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.regex.Pattern;

/** Passes on the requests of the caller's own page, and nobody else's. */
record Door(String key, long uid, Gateway gateway) implements HttpHandler {
    /**
     * A name may be a site's that has been pointed at loopback. Even localhost also means ::1, where a stranger can serve
     * a page on the same port. The port is free, since ssh -L may change it.
     */
    private static final Pattern OWN_HOST = Pattern.compile("127\\.0\\.0\\.1(:\\d+)?");

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer = answer(exchange);
            answer.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(answer.status(), answer.body().length());
            exchange.getResponseBody().write(answer.body().array());
        }
    }

    private Answer answer(HttpExchange exchange) throws IOException {
        if (!isFromCaller(exchange)) {
            return Answer.text(403, "This dashboard is another user's. Start your own with: karve dashboard");
        }
        if (!OWN_HOST.matcher(header(exchange, "Host")).matches()) {
            return Answer.text(403, "Open the address that karve dashboard printed, with 127.0.0.1 and not a name.");
        }
        String path = exchange.getRequestURI().getRawPath();
        if (exchange.getRequestMethod().equals("GET")) {
            return WebCalls.file(path, gateway::call);
        }
        if (!exchange.getRequestMethod().equals("POST") || !path.startsWith(WebCalls.PREFIX)) {
            return Answer.text(405, "A call is a POST to " + WebCalls.PREFIX + "NAME.");
        }
        if (!MessageDigest.isEqual(header(exchange, WebCalls.KEY_HEADER).getBytes(UTF_8), key.getBytes(UTF_8))) {
            return Answer.unauthorized(
                    WebCalls.KEY_HEADER,
                    "Open the whole address that karve dashboard printed. Its key is new each time.");
        }
        return WebCalls.call(path, exchange.getRequestBody().readNBytes(WebCalls.LARGEST_BODY + 1), gateway::call);
    }

    /** The end of a tunnel belongs to whoever logged in. A socket that nobody holds any more may read as root's. */
    private boolean isFromCaller(HttpExchange exchange) throws IOException {
        return TcpSocket.between(exchange.getRemoteAddress(), exchange.getLocalAddress())
                .filter(other -> other.uid() == uid && other.inode() != 0)
                .isPresent();
    }

    private static String header(HttpExchange exchange, String name) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }
}
