package io.karve.e2e.power;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.karve.e2e.TestLab;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A Redfish service on loopback for one lab node. Off kills its agent, and on starts that with a new boot id. */
final class StandInBmc implements AutoCloseable {
    private static final String SYSTEM = "/redfish/v1/Systems/Self.1";
    private static final String RESET = SYSTEM + "/Actions/ComputerSystem.Reset";
    private static final String INFO = SYSTEM + "/ResetActionInfo";
    private static final String ALLOWED = "['ForceOn', 'ForceOff', 'GracefulShutdown']";
    private static final String LOGIN = "Basic " + Base64.getEncoder().encodeToString("karve:sesame".getBytes(UTF_8));

    final List<String> resets = new CopyOnWriteArrayList<>();
    final List<String> refusedLogins = new CopyOnWriteArrayList<>();
    /** Whether it redirects each request, and lists its resets in a resource of their own. */
    volatile boolean roundabout;

    volatile String target = RESET;
    volatile boolean broken;
    volatile boolean hangsInShutdown;

    private final TestLab lab;
    private final String node;
    private final HttpsServer server;
    private final ExecutorService host = Executors.newSingleThreadExecutor();
    private volatile String state = "On";

    /** The key store's password is "stand-in". */
    StandInBmc(TestLab lab, String node, Path keyStore) throws IOException, GeneralSecurityException {
        this.lab = lab;
        this.node = node;
        char[] password = "stand-in".toCharArray();
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
        var tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", this::serve);
        server.start();
    }

    String address() {
        return "https://127.0.0.1:" + server.getAddress().getPort();
    }

    private void serve(HttpExchange call) throws IOException {
        if (!LOGIN.equals(call.getRequestHeaders().getFirst("Authorization"))) {
            refusedLogins.add(call.getRequestHeaders().getFirst("Authorization"));
            reply(call, 401, "{}");
        } else if (roundabout && !call.getRequestURI().toString().endsWith("?moved")) {
            call.getResponseHeaders().add("Location", call.getRequestURI() + "?moved");
            reply(call, 301, "{}");
        } else if (broken) {
            reply(call, 500, "{'error': {'message': 'The power supply has failed'}}");
        } else {
            switch (call.getRequestMethod() + " " + call.getRequestURI().getPath()) {
                case "GET /redfish/v1/Systems" -> reply(call, 200, "{'Members': [{'@odata.id': '" + SYSTEM + "'}]}");
                case "GET " + SYSTEM ->
                    reply(
                            call,
                            200,
                            "{'PowerState': '%s', 'Actions': {'#ComputerSystem.Reset': {'target': '%s', %s}}}"
                                    .formatted(
                                            state,
                                            target,
                                            roundabout
                                                    ? "'@Redfish.ActionInfo': '" + INFO + "'"
                                                    : "'ResetType@Redfish.AllowableValues': " + ALLOWED));
                case "GET " + INFO ->
                    reply(call, 200, "{'Parameters': [{'Name': 'ResetType', 'AllowableValues': " + ALLOWED + "}]}");
                case "POST " + RESET ->
                    reset(
                            call,
                            new ObjectMapper()
                                    .readTree(call.getRequestBody())
                                    .path("ResetType")
                                    .asText());
                default -> reply(call, 404, "{}");
            }
        }
    }

    private void reset(HttpExchange call, String type) throws IOException {
        resets.add(type);
        switch (type) {
            case "GracefulShutdown" -> {
                state = "PoweringOff";
                host.execute(() -> {
                    lab.dev("kill agent-" + node).orFail();
                    state = hangsInShutdown ? "On" : "Off";
                });
            }
            case "ForceOff" -> state = "Off";
            case "ForceOn" -> {
                state = "On";
                Files.writeString(
                        lab.labDir().resolve("nodes/" + node + "/host/proc/sys/kernel/random/boot_id"),
                        UUID.randomUUID() + "\n");
                host.execute(() -> lab.dev("start agent-" + node).orFail());
            }
            default -> {
                reply(call, 400, "{}");
                return;
            }
        }
        call.sendResponseHeaders(204, -1);
        call.close();
    }

    private static void reply(HttpExchange call, int status, String json) throws IOException {
        byte[] body = json.replace('\'', '"').getBytes(UTF_8);
        call.sendResponseHeaders(status, body.length);
        call.getResponseBody().write(body);
        call.close();
    }

    @Override
    public void close() {
        server.stop(0);
        host.close();
    }
}
