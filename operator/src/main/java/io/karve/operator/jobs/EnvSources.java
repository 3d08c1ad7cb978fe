package io.karve.operator.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.crds.job.EnvSource;
import io.karve.jobspec.value.Environment;
import io.karve.jobspec.value.InvalidInputException;
import java.io.ByteArrayOutputStream;
import java.net.HttpURLConnection;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads the ConfigMaps and Secrets of an envFrom. No value gets into a message.
 */
public record EnvSources(KubernetesClient client, String operatorNamespace, String jobsNamespace) {
    /** The right to create Jobs is not the right to read a namespace's Secrets, so each must be offered. */
    private static final String OFFERED = "karve.io/env";

    /** Whether the namespace holds Karve's own secrets or everyone's jobs. */
    boolean isClosed(String namespace) {
        return namespace.equals(operatorNamespace) || namespace.equals(jobsNamespace);
    }

    /** Blocks. Throws an {@link InvalidInputException} that says what is missing, and the fix. */
    Environment read(String namespace, List<EnvSource> sources) {
        Environment all = Environment.EMPTY;
        long bytes = 0;
        for (EnvSource source : sources) {
            var entries = new ByteArrayOutputStream();
            values(namespace, source).forEach((key, value) -> {
                if (new String(value, ISO_8859_1).contains("\0")) {
                    throw new InvalidInputException("the key " + key + " of " + describe(source)
                            + " holds a NUL, which no variable can; encode the value");
                }
                entries.writeBytes((Objects.requireNonNullElse(source.prefix(), "") + key + "=").getBytes(UTF_8));
                entries.writeBytes(value);
                entries.write(0);
            });
            bytes += entries.size();
            if (bytes > Definition.MAX_ENVIRONMENT_BYTES) {
                throw new InvalidInputException("envFrom gives more than " + (Definition.MAX_ENVIRONMENT_BYTES >> 20)
                        + " MiB of variables; keep data in files");
            }
            all = all.with(Environment.fromBytes(entries.toByteArray()));
        }
        return all;
    }

    private Map<String, byte[]> values(String namespace, EnvSource source) {
        EnvSource.Named named = named(source);
        Optional<Map<String, byte[]>> found;
        try {
            found = source.secretRef() != null ? secret(namespace, named.name()) : configMap(namespace, named.name());
        } catch (KubernetesClientException e) {
            throw new InvalidInputException(
                    e.getCode() == HttpURLConnection.HTTP_FORBIDDEN
                            ? "the operator may not read " + describe(source)
                                    + "; an admin can allow it with: kubectl create rolebinding karve-env-reader --clusterrole=karve-env-reader --serviceaccount="
                                    + operatorNamespace + ":karve-operator --namespace=" + namespace
                            : "the API server did not give " + describe(source));
        }
        if (found.isEmpty() && !Boolean.TRUE.equals(named.optional())) {
            throw new InvalidInputException(describe(source) + " does not exist in the namespace " + namespace
                    + (source.secretRef() == null ? "" : ", or lacks the label " + OFFERED + "=true"));
        }
        return found.orElse(Map.of());
    }

    private Optional<Map<String, byte[]>> secret(String namespace, String name) {
        return Optional.ofNullable(
                        client.secrets().inNamespace(namespace).withName(name).get())
                .filter(secret -> "true".equals(secret.getMetadata().getLabels().get(OFFERED)))
                .map(Secret::getData)
                .map(data -> decoded(data, Base64.getDecoder()::decode));
    }

    private Optional<Map<String, byte[]>> configMap(String namespace, String name) {
        return Optional.ofNullable(client.configMaps()
                        .inNamespace(namespace)
                        .withName(name)
                        .get())
                .map(ConfigMap::getData)
                .map(data -> decoded(data, value -> value.getBytes(UTF_8)));
    }

    private static Map<String, byte[]> decoded(Map<String, String> data, Function<String, byte[]> decoder) {
        var values = new TreeMap<String, byte[]>();
        data.forEach((key, value) -> values.put(key, decoder.apply(Objects.requireNonNullElse(value, ""))));
        return values;
    }

    private static EnvSource.Named named(EnvSource source) {
        return Objects.requireNonNullElse(source.secretRef(), source.configMapRef());
    }

    private static String describe(EnvSource source) {
        return (source.secretRef() != null ? "the Secret " : "the ConfigMap ")
                + named(source).name();
    }
}
