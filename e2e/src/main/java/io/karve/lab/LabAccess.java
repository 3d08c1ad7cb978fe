package io.karve.lab;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A lab's API server as its admin, and its operator as an agent, for more requests than kubectl could make. */
public final class LabAccess {
    private static final int CONFLICT = 409;
    private static final String SYSTEM = "/api/v1/namespaces/" + Release.NAMESPACE;
    private static final Pattern TOKEN = Pattern.compile("\"token\": ?\"([^\"]+)\"");

    private final Layout lab;
    private final Settings settings;
    private final HttpClient http;
    private final String adminToken;

    LabAccess(Layout lab, Settings settings) throws IOException {
        this.lab = lab;
        this.settings = settings;
        http = HttpClient.newBuilder().sslContext(trusting("apiserver.crt")).build();
        adminToken = Files.readString(lab.secret("tokens.csv")).split(",", 2)[0];
    }

    public SSLContext operatorTrust() throws IOException {
        return trusting("karve-ca.crt");
    }

    public int agentPort() {
        return settings.servicePorts().agents();
    }

    /** Makes what a node has before its agent first calls, unless that exists, and gives that agent's token. */
    public String enrol(String node) throws IOException, InterruptedException {
        Path kept = lab.secret(node + ".token");
        if (!Files.exists(kept)) {
            String[] documents = Release.host(node).split("---\n", -1);
            post("/api/v1/nodes", documents[1]);
            post(SYSTEM + "/pods", documents[2]);
            post("/apis/karve.io/v1/nodes", Release.node(node));
            Matcher token = TOKEN.matcher(post(SYSTEM + "/serviceaccounts/karve-agent/token", """
                    apiVersion: authentication.k8s.io/v1
                    kind: TokenRequest
                    spec:
                      audiences: [karve.io]
                      expirationSeconds: 31536000
                      boundObjectRef: {kind: Pod, name: karve-agent-%s}
                    """.formatted(node)));
            Files.writeString(kept, token.results().findFirst().orElseThrow().group(1));
        }
        return Files.readString(kept);
    }

    /** The API server's own, in Prometheus' text form. */
    public String metrics() throws IOException, InterruptedException {
        return send(request("/metrics"));
    }

    private String post(String path, String yaml) throws IOException, InterruptedException {
        return send(request(path)
                .header("Content-Type", "application/yaml")
                .POST(HttpRequest.BodyPublishers.ofString(yaml)));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + settings.apiServerPort() + path))
                .header("Authorization", "Bearer " + adminToken);
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() / 100 != 2 && reply.statusCode() != CONFLICT) {
            throw new LabException(reply + ": " + reply.body());
        }
        return reply.body();
    }

    private SSLContext trusting(String secret) throws IOException {
        try (var in = Files.newInputStream(lab.secret(secret))) {
            var store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509").generateCertificate(in));
            var trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            var context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }
}
