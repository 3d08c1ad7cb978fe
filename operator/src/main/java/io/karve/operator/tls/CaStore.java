package io.karve.operator.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonDeletingOperation;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;

/** Where the CAs are in Kubernetes: their keys in a Secret, their certificates in a ConfigMap and the APIService. */
record CaStore(KubernetesClient client, String namespace) {
    static final String NAME = "karve-ca";

    private static final String API_SERVICE = "v1.gateway.karve.io";
    private static final String NEWEST = "tls";
    private static final String PREVIOUS = "previous";

    /** What is stored, after making a CA if there is none or a new one is due. Of two that do so at once, one wins. */
    Lineage current(Instant now) throws GeneralSecurityException, IOException {
        while (true) {
            Secret stored =
                    client.secrets().inNamespace(namespace).withName(NAME).get();
            try {
                if (stored == null) {
                    var first = new Lineage(Issuer.create("Karve CA", now), null);
                    client.resource(holding(first, new SecretBuilder().withType("kubernetes.io/tls")))
                            .create();
                    return first;
                }
                var lineage = new Lineage(
                        issuer(stored, NEWEST),
                        stored.getData().containsKey(PREVIOUS + ".key") ? issuer(stored, PREVIOUS) : null);
                if (lineage.isDue(now)) {
                    lineage = lineage.renewed(now);
                    client.resource(holding(lineage, stored.edit())).update();
                }
                return lineage;
            } catch (KubernetesClientException e) {
                if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                    throw e;
                }
            }
        }
    }

    /** Tells agents and the API server whom to trust. Writes only where that differs. */
    void publish(String bundle) {
        ConfigMap published =
                client.configMaps().inNamespace(namespace).withName(NAME).get();
        if (published == null || !bundle.equals(published.getData().get("ca.crt"))) {
            client.resource(new ConfigMapBuilder()
                            .withNewMetadata()
                            .withNamespace(namespace)
                            .withName(NAME)
                            .endMetadata()
                            .addToData("ca.crt", bundle)
                            .build())
                    .createOr(NonDeletingOperation::update);
        }
        var service = client.apiServices().withName(API_SERVICE);
        if (!base64(bundle).equals(service.require().getSpec().getCaBundle())) {
            String patch =
                    client.getKubernetesSerialization().asJson(Map.of("spec", Map.of("caBundle", base64(bundle))));
            service.patch(PatchContext.of(PatchType.JSON_MERGE), patch);
        }
    }

    private Secret holding(Lineage lineage, SecretBuilder secret) throws GeneralSecurityException, IOException {
        secret.addToData(entries(NEWEST, lineage.newest()));
        if (lineage.previous() != null) {
            secret.addToData(entries(PREVIOUS, lineage.previous()));
        }
        return secret.editOrNewMetadata()
                .withNamespace(namespace)
                .withName(NAME)
                .endMetadata()
                .build();
    }

    private static Map<String, String> entries(String name, Issuer issuer)
            throws GeneralSecurityException, IOException {
        return Map.of(name + ".crt", base64(Pem.of(issuer.certificate())), name + ".key", base64(Pem.of(issuer.key())));
    }

    private static Issuer issuer(Secret secret, String name) throws GeneralSecurityException, IOException {
        return new Issuer(
                Pem.privateKey(entry(secret, name + ".key")),
                Pem.certificates(entry(secret, name + ".crt")).getFirst());
    }

    private static String entry(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
