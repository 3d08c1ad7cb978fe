package io.karve.operator.power;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.karve.operator.secrets.SiteSecret;
import io.karve.operator.tls.Trust;
import java.io.IOException;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/** The Secret that all BMCs share, and a client that trusts what it says. */
final class BmcAccess implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(20);

    /** A BMC may lock the account after a few wrong passwords, and then refuses the right one too. */
    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(10);

    record Login(HttpClient http, String authorization) {}

    private record Trusted(String authorities, boolean anyone) {}

    private record Refusal(String authorization, Instant until, String words) {}

    private final SiteSecret secret;
    private final Map<String, Refusal> refusals = new HashMap<>();
    private @Nullable Trusted trusted;
    private @Nullable HttpClient http;

    BmcAccess(KubernetesClient client, String namespace) {
        secret = new SiteSecret(client, namespace, "karve-bmc");
    }

    /** Fails as that BMC last did, if it has lately refused this login. */
    synchronized Login login(String address, boolean trustAnyone) throws SwitchException {
        Login login = read(trustAnyone);
        Refusal last = refusals.get(address);
        if (last != null
                && last.authorization().equals(login.authorization())
                && Instant.now().isBefore(last.until())) {
            throw new SwitchException(last.words());
        }
        refusals.remove(address);
        return login;
    }

    synchronized void refused(String address, Login login, String words) {
        refusals.put(address, new Refusal(login.authorization(), Instant.now().plus(AFTER_REFUSAL), words));
    }

    private Login read(boolean trustAnyone) throws SwitchException {
        try {
            String user = secret.text("username");
            String password = secret.text("password");
            if (user.isEmpty() || password.isEmpty()) {
                throw new SwitchException(secret + " needs the keys username and password");
            }
            return new Login(
                    clientFor(new Trusted(secret.text("ca.crt"), trustAnyone)),
                    "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
        } catch (KubernetesClientException e) {
            throw new SwitchException(secret + " could not be read");
        } catch (GeneralSecurityException | IOException e) {
            throw new SwitchException("ca.crt in " + secret + " is not a certificate in PEM");
        }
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
