package io.karve.dist;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Applies the chart's resource definitions from inside a pod, since Helm never updates them. */
public final class ApplyDefinitions {
    private static final Path ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");
    private static final String DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/";
    /** Under another name, a later install would find the fields taken. */
    private static final String AS_HELM = "fieldManager=helm&force=true";

    private ApplyDefinitions() {}

    /** Takes files that are named like the definitions in them. */
    public static void main(String[] files)
            throws IOException, GeneralSecurityException, URISyntaxException, InterruptedException {
        String host = System.getenv("KUBERNETES_SERVICE_HOST");
        int port = Integer.parseInt(Objects.requireNonNull(System.getenv("KUBERNETES_SERVICE_PORT")));
        try (var client =
                HttpClient.newBuilder().sslContext(trustInTheCluster()).build()) {
            for (String name : files) {
                Path file = Path.of(name);
                var address = new URI("https", null, host, port, DEFINITIONS + file.getFileName(), AS_HELM, null);
                var reply = client.send(apply(file, address), HttpResponse.BodyHandlers.ofString());
                if (reply.statusCode() >= HttpURLConnection.HTTP_MULT_CHOICE) {
                    throw new IOException("the API server refused " + file.getFileName() + ": " + reply.body());
                }
                System.out.println("applied " + file.getFileName());
            }
        }
    }

    private static HttpRequest apply(Path file, URI address) throws IOException {
        return HttpRequest.newBuilder(address)
                .timeout(Duration.ofMinutes(1))
                .header("Authorization", "Bearer " + Files.readString(ACCOUNT.resolve("token")))
                .header("Content-Type", "application/apply-patch+yaml")
                .method("PATCH", HttpRequest.BodyPublishers.ofFile(file))
                .build();
    }

    private static SSLContext trustInTheCluster() throws IOException, GeneralSecurityException {
        var trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(ACCOUNT.resolve("ca.crt"))) {
            for (Certificate authority : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                trusted.setCertificateEntry("ca" + trusted.size(), authority);
            }
        }
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
