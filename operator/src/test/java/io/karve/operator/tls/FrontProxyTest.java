package io.karve.operator.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import java.security.cert.X509Certificate;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnableKubernetesMockClient(crud = true, https = false)
class FrontProxyTest {
    KubernetesClient client;
    private Issuer proxyCa;

    @BeforeEach
    void makeCa() throws Exception {
        proxyCa = Issuer.create("front-proxy-ca", Instant.now());
    }

    private FrontProxy allowing(String names) throws Exception {
        client.resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withNamespace("kube-system")
                        .withName("extension-apiserver-authentication")
                        .endMetadata()
                        .addToData(
                                "requestheader-client-ca-file",
                                Pem.of(Issuer.create("retired", Instant.now()).certificate())
                                        + Pem.of(proxyCa.certificate()))
                        .addToData("requestheader-allowed-names", names)
                        .addToData("requestheader-username-headers", "[\"X-Remote-User\"]")
                        .addToData("requestheader-group-headers", "[\"X-Remote-Group\",\"X-Team\"]")
                        .build())
                .create();
        try (var watch = new FrontProxyWatch(client)) {
            return watch.current();
        }
    }

    private static X509Certificate clientCertificate(Issuer issuer, String name) throws Exception {
        return issuer.forNode(name, Issuer.newKeys().getPublic(), Instant.now());
    }

    @Test
    void acceptsOnlyAClientCertificateOfItsCaWithAnAllowedName() throws Exception {
        var proxy = allowing("[\"aggregator\"]");
        var otherCa = Issuer.create("front-proxy-ca", Instant.now());

        assertThat(proxy.accepts(clientCertificate(proxyCa, "aggregator"))).isTrue();
        assertThat(proxy.accepts(clientCertificate(proxyCa, "someone"))).isFalse();
        assertThat(proxy.accepts(clientCertificate(otherCa, "aggregator"), otherCa.certificate()))
                .isFalse();
        assertThat(proxy.accepts(
                        proxyCa.forServer("aggregator", Issuer.newKeys().getPublic(), Instant.now())))
                .isFalse();
        assertThat(proxy.accepts()).isFalse();
        assertThat(proxy.usernameHeaders()).containsExactly("X-Remote-User");
        assertThat(proxy.groupHeaders()).containsExactly("X-Remote-Group", "X-Team");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[]", "null"})
    void withNoAllowedNamesAnyClientOfItsCaIsAccepted(String names) throws Exception {
        assertThat(allowing(names).accepts(clientCertificate(proxyCa, "someone")))
                .isTrue();
    }

    @Test
    void anApiServerWithoutTheAggregationLayerIsNamedAsTheCause() {
        assertThatThrownBy(() -> new FrontProxyWatch(client)).hasMessageContaining("--requestheader-*");
    }
}
