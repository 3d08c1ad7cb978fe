package io.karve.operator.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.APIServiceBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.karve.jobspec.value.Bytes;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnableKubernetesMockClient(crud = true, https = false)
class AuthorityTest {
    private static final String NAMESPACE = "hpc";
    private static final String OPERATOR = "karve-gateway.hpc.svc";

    KubernetesClient client;
    private Instant now = Instant.now();

    @BeforeEach
    void install() {
        installApiService(client);
    }

    static void installApiService(KubernetesClient client) {
        client.resource(new APIServiceBuilder()
                        .withNewMetadata()
                        .withName("v1.gateway.karve.io")
                        .endMetadata()
                        .withNewSpec()
                        .withGroup("gateway.karve.io")
                        .endSpec()
                        .build())
                .create();
    }

    private Authority open() {
        return Authority.open(client, NAMESPACE, () -> now);
    }

    private String publishedCa() {
        return client.configMaps()
                .inNamespace(NAMESPACE)
                .withName("karve-ca")
                .require()
                .getData()
                .get("ca.crt");
    }

    private static X509Certificate certify(Authority authority, String node) throws GeneralSecurityException {
        Bytes der =
                authority.certify(node, new Bytes(Issuer.newKeys().getPublic().getEncoded()));
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der.array()));
    }

    /** Shakes hands over loopback as a client that trusts the published CA and expects this name. */
    private void connect(Authority authority, String name) throws Exception {
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry("ca", Pem.certificates(publishedCa()).getFirst());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        var loopback = InetAddress.getLoopbackAddress();
        try (var threads = Executors.newSingleThreadExecutor();
                var server = authority.serverContext().getServerSocketFactory().createServerSocket(0, 1, loopback);
                var socket = (SSLSocket) tls.getSocketFactory()
                        .createSocket(new Socket(loopback, server.getLocalPort()), name, 443, true)) {
            var _ = threads.submit(() -> {
                try (var accepted = server.accept()) {
                    return accepted.getInputStream().read();
                }
            });
            var parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            socket.startHandshake();
        }
    }

    @Test
    void thePublishedCaVouchesForTheOperatorsNameOnly() throws Exception {
        var authority = open();
        authority.maintain();

        connect(authority, OPERATOR);
        assertThatThrownBy(() -> connect(authority, "other.hpc.svc")).isInstanceOf(SSLHandshakeException.class);
        var spec =
                client.apiServices().withName("v1.gateway.karve.io").require().getSpec();
        assertThat(Base64.getDecoder().decode(spec.getCaBundle()))
                .asString(UTF_8)
                .isEqualTo(publishedCa());
        assertThat(spec.getGroup()).isEqualTo("gateway.karve.io");
    }

    @Test
    void operatorsThatStartTogetherOrLaterShareOneCa() throws Exception {
        var authorities = new ArrayList<Authority>();
        try (var threads = Executors.newFixedThreadPool(4)) {
            for (var opened : threads.invokeAll(Collections.<Callable<Authority>>nCopies(4, () -> open()))) {
                authorities.add(opened.get());
            }
        }
        authorities.add(open());

        authorities.getFirst().maintain();

        for (var authority : authorities) {
            connect(authority, OPERATOR);
        }
    }

    @Test
    void aNewCaReplacesThePublishedOne() throws Exception {
        open().maintain();
        String old = publishedCa();
        client.secrets().inNamespace(NAMESPACE).withName("karve-ca").delete();

        var authority = open();
        authority.maintain();

        assertThat(publishedCa()).isNotEqualTo(old);
        connect(authority, OPERATOR);
    }

    @Test
    void aNodesCertificateNamesItForBothEndsOfTlsAndCannotSign() throws Exception {
        var authority = open();
        authority.maintain();
        String node = "rack-" + "x".repeat(70) + ".example";

        X509Certificate certificate = certify(authority, node);

        certificate.verify(Pem.certificates(publishedCa()).getFirst().getPublicKey());
        assertThat(certificate.getSubjectX500Principal().getName()).isEqualTo("CN=" + node);
        assertThat(certificate.getExtendedKeyUsage())
                .containsExactlyInAnyOrder("1.3.6.1.5.5.7.3.1", "1.3.6.1.5.5.7.3.2");
        assertThat(certificate.getSubjectAlternativeNames()).isNull();
        assertThat(certificate.getBasicConstraints()).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(strings = {OPERATOR, OPERATOR + ".", "KARVE-GATEWAY.hpc.svc", "*.hpc.svc", "n1,CN=n2", ""})
    void noNodeIsCertifiedForANameThatCouldPassForAnother(String node) {
        var authority = open();

        assertThatThrownBy(() -> certify(authority, node)).hasMessageContaining("may not be named");
    }

    @Test
    void bytesThatAreNoKeyAreRefused() {
        var authority = open();

        assertThatThrownBy(() -> authority.certify("n1", Bytes.of("key"))).hasMessageContaining("not an EC public key");
    }

    @Test
    void aDamagedSecretIsReportedAndLeftAlone() {
        var damaged = client.resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace(NAMESPACE)
                        .withName("karve-ca")
                        .endMetadata()
                        .addToData("tls.key", "eA==")
                        .build())
                .create();

        assertThatThrownBy(() -> open()).hasMessageContainingAll("hpc/karve-ca", "restore the Secret");
        assertThat(client.resource(damaged).get()).isEqualTo(damaged);
    }
}
