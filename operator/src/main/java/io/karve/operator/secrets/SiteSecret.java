package io.karve.operator.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;

/** Read when it is needed, so that a change takes no restart, but no more than once in a few seconds. */
public final class SiteSecret {
    private static final Duration FRESH_FOR = Duration.ofSeconds(5);

    private final KubernetesClient client;
    private final String namespace;
    private final String name;
    private Map<String, String> data = Map.of();
    private Instant read = Instant.EPOCH;

    public SiteSecret(KubernetesClient client, String namespace, String name) {
        this.client = client;
        this.namespace = namespace;
        this.name = name;
    }

    /** Empty where the key or the Secret is missing. */
    public synchronized String text(String key) {
        if (Instant.now().isAfter(read.plus(FRESH_FOR))) {
            Secret secret =
                    client.secrets().inNamespace(namespace).withName(name).get();
            data = secret == null ? Map.of() : secret.getData();
            read = Instant.now();
        }
        return asTyped(new String(Base64.getDecoder().decode(data.getOrDefault(key, "")), UTF_8));
    }

    /** A Secret's value without what an editor adds to a file. */
    public static String asTyped(String value) {
        return value.replaceAll("^\\uFEFF|[\\r\\n]+$", "");
    }

    @Override
    public String toString() {
        return "the Secret " + namespace + "/" + name;
    }
}
