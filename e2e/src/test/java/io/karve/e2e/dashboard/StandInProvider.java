package io.karve.e2e.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An OpenID provider on loopback that signs in whoever the test says. It insists on PKCE and on the client's secret. */
final class StandInProvider implements AutoCloseable {
    static final String CLIENT = "karve";
    static final String SECRET = "not-much-of-a-secret";

    private static final ObjectMapper JSON = new ObjectMapper();

    /** What the next token says, over the usual claims. */
    volatile Map<String, Object> claims = Map.of();

    volatile boolean signsWithAnotherKey;

    private final KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    private final Map<String, Map<String, String>> grants = new ConcurrentHashMap<>();
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);

    StandInProvider() throws IOException, GeneralSecurityException {
        server.createContext(
                "/.well-known/openid-configuration",
                exchange -> reply(
                        exchange,
                        200,
                        Map.of(
                                "issuer", issuer(),
                                "authorization_endpoint", issuer() + "/authorize",
                                "token_endpoint", issuer() + "/token",
                                "jwks_uri", issuer() + "/keys",
                                "subject_types_supported", List.of("public"))));
        String modulus = base64(((RSAPublicKey) keys.getPublic()).getModulus().toByteArray());
        server.createContext(
                "/keys",
                exchange ->
                        reply(exchange, 200, Map.of("keys", List.of(Map.of("kty", "RSA", "e", "AQAB", "n", modulus)))));
        server.createContext("/authorize", this::authorize);
        server.createContext("/token", exchange -> {
            try {
                redeem(exchange);
            } catch (GeneralSecurityException e) {
                throw new IOException(e);
            }
        });
        server.start();
    }

    String issuer() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void authorize(HttpExchange exchange) throws IOException {
        Map<String, String> asked = form(exchange.getRequestURI().getRawQuery());
        String code = UUID.randomUUID().toString();
        grants.put(code, asked);
        exchange.getResponseHeaders()
                .set("Location", asked.get("redirect_uri") + "?code=" + code + "&state=" + asked.get("state"));
        reply(exchange, 302, Map.of());
    }

    private void redeem(HttpExchange exchange) throws IOException, GeneralSecurityException {
        Map<String, String> sent = form(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        Map<String, String> asked = grants.remove(sent.get("code"));
        String challenge = base64(MessageDigest.getInstance("SHA-256")
                .digest(sent.get("code_verifier").getBytes(UTF_8)));
        String client = "Basic " + Base64.getEncoder().encodeToString((CLIENT + ":" + SECRET).getBytes(UTF_8));
        if (asked == null
                || !challenge.equals(asked.get("code_challenge"))
                || !client.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            reply(exchange, 400, Map.of("error", "invalid_grant"));
            return;
        }
        long now = Instant.now().getEpochSecond();
        var all = new HashMap<String, Object>(Map.of(
                "iss", issuer(), "aud", CLIENT, "sub", "1", "iat", now, "exp", now + 300, "nonce", asked.get("nonce")));
        all.putAll(claims);
        String text =
                base64(JSON.writeValueAsBytes(Map.of("alg", "RS256"))) + "." + base64(JSON.writeValueAsBytes(all));
        var signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(
                (signsWithAnotherKey ? KeyPairGenerator.getInstance("RSA").generateKeyPair() : keys).getPrivate());
        signature.update(text.getBytes(UTF_8));
        reply(
                exchange,
                200,
                Map.of(
                        "access_token",
                        "unused",
                        "token_type",
                        "Bearer",
                        "id_token",
                        text + "." + base64(signature.sign())));
    }

    private static Map<String, String> form(String text) {
        return Stream.of(text.split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static void reply(HttpExchange exchange, int status, Object body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(JSON.writeValueAsBytes(body));
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
