package io.karve.operator.power;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.karve.operator.tls.Trust;
import java.io.IOException;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The Secret that all BMCs share, and a client that trusts what it says. Redirects are not followed. */
final class BmcAccess implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final String SECRET = "karve-bmc";
    private static final Duration FRESH_FOR = Duration.ofSeconds(5);

    record Login(HttpClient http, String authorization) {}

    private record Trusted(String authorities, boolean anyone) {}

    private final KubernetesClient client;
    private final String namespace;
    private Map<String, String> data = Map.of();
    private Instant read = Instant.EPOCH;
    private @Nullable Trusted trusted;
    private @Nullable HttpClient http;

    BmcAccess(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    synchronized Login login(boolean trustAnyone) throws SwitchException {
        String title = "the Secret " + namespace + "/" + SECRET;
        try {
            refresh();
            String user = text("username");
            String password = text("password");
            if (user.isEmpty() || password.isEmpty()) {
                throw new SwitchException(title + " needs the keys username and password");
            }
            return new Login(
                    clientFor(new Trusted(text("ca.crt"), trustAnyone)),
                    "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
        } catch (KubernetesClientException e) {
            throw new SwitchException(title + " could not be read");
        } catch (GeneralSecurityException | IOException e) {
            throw new SwitchException("ca.crt in " + title + " is not a certificate in PEM");
        }
    }

    private void refresh() {
        if (Instant.now().isAfter(read.plus(FRESH_FOR))) {
            Secret secret =
                    client.secrets().inNamespace(namespace).withName(SECRET).get();
            data = secret == null ? Map.of() : secret.getData();
            read = Instant.now();
        }
    }

    /** Without what an editor adds to a file. */
    private String text(String key) {
        return new String(Base64.getDecoder().decode(data.getOrDefault(key, "")), UTF_8)
                .replaceAll("^\\uFEFF|[\\r\\n]+$", "");
    }

    private HttpClient clientFor(Trusted wanted) throws GeneralSecurityException, IOException {
        if (http == null || !wanted.equals(trusted)) {
            var tls = SSLContext.getInstance("TLS");
            tls.init(
                    null,
                    wanted.anyone()
                            ? SSLUtils.trustManagers(null, null, true, null, null)
                            : wanted.authorities().isEmpty()
                                    ? null
                                    : new TrustManager[] {Trust.inPem(wanted.authorities())},
                    null);
            close();
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(PATIENCE)
                    .sslContext(tls)
                    .build();
            trusted = wanted;
        }
        return http;
    }

    @Override
    public synchronized void close() {
        if (http != null) {
            http.shutdown();
        }
    }
}
