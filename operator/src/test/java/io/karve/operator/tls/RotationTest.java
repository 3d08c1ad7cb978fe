package io.karve.operator.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.karve.jobspec.value.Bytes;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnableKubernetesMockClient(crud = true, https = false)
class RotationTest {
    private static final Instant INSTALLED = Instant.parse("2030-01-01T00:00:00Z");

    KubernetesClient client;
    private Instant now = INSTALLED;
    private Authority authority;

    @BeforeEach
    void install() {
        AuthorityTest.installApiService(client);
        restart();
    }

    private void restart() {
        authority = Authority.open(client, "hpc", () -> now);
        authority.maintain();
    }

    private String bundle() {
        return client.configMaps()
                .inNamespace("hpc")
                .withName("karve-ca")
                .require()
                .getData()
                .get("ca.crt");
    }

    private X509Certificate server() {
        return authority.serverKeys().getCertificateChain("")[0];
    }

    private X509Certificate register() throws GeneralSecurityException {
        Bytes der =
                authority.certify("n1", new Bytes(Issuer.newKeys().getPublic().getEncoded()));
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der.array()));
    }

    private void assertTrusted(X509Certificate certificate, String bundle) throws GeneralSecurityException {
        var parameters = new PKIXParameters(Pem.certificates(bundle).stream()
                .filter(ca -> ca.getNotAfter().toInstant().isAfter(now))
                .map(ca -> new TrustAnchor(ca, null))
                .collect(Collectors.toSet()));
        parameters.setRevocationEnabled(false);
        parameters.setDate(Date.from(now));
        CertPathValidator.getInstance("PKIX")
                .validate(CertificateFactory.getInstance("X.509").generateCertPath(List.of(certificate)), parameters);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingBreaksWhileTheCaIsReplacedEvenForANodeThatLearnsOfItDaysLate(boolean restarts) throws Exception {
        String first = bundle();
        now = INSTALLED.plus(Issuer.LIFE).minus(Lineage.RENEW_BEFORE).minus(Duration.ofDays(20));
        authority.maintain();
        assertThat(bundle()).isEqualTo(first);
        X509Certificate agent = register();
        String late = first;

        while (now.isBefore(INSTALLED.plus(Issuer.LIFE).plus(Duration.ofDays(10)))) {
            now = now.plus(Duration.ofDays(6));
            assertTrusted(server(), late);
            assertTrusted(agent, late);
            if (restarts) {
                restart();
            } else {
                authority.maintain();
            }
            if (now.plus(Issuer.LEAF_LIFE.dividedBy(2))
                    .isAfter(agent.getNotAfter().toInstant())) {
                agent = register();
            }
            String fresh = bundle();
            for (X509Certificate certificate : List.of(server(), agent, register())) {
                assertTrusted(certificate, late);
                assertTrusted(certificate, fresh);
            }
            late = fresh;
        }

        assertThat(Pem.certificates(late)).hasSize(1).doesNotContainAnyElementsOf(Pem.certificates(first));
        assertThat(Base64.getDecoder()
                        .decode(client.apiServices()
                                .withName("v1.gateway.karve.io")
                                .require()
                                .getSpec()
                                .getCaBundle()))
                .asString(UTF_8)
                .isEqualTo(late);
    }

    @Test
    void anOperatorThatStartsAfterItsCaHasExpiredMakesANewOne() throws Exception {
        now = INSTALLED.plus(Issuer.LIFE).plus(Duration.ofDays(1));

        restart();

        assertTrusted(server(), bundle());
        assertTrusted(register(), bundle());
    }

    @Test
    void certificatesLastNinetyDays() throws Exception {
        assertThat(List.of(server(), register()))
                .allSatisfy(certificate ->
                        assertThat(certificate.getNotAfter().toInstant()).isEqualTo(now.plus(Duration.ofDays(90))));
    }
}
