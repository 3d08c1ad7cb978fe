package io.karve.operator.images;

import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.karve.jobspec.value.ImageName;
import io.karve.protocol.launch.RegistryLogins;
import io.karve.protocol.link.CallException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A namespace's pull secrets: those of its default ServiceAccount, which its pods get too. */
public final class PullSecrets {
    /** So that all nodes of a wide job cost the API server one reading. */
    private static final Duration KEPT = Duration.ofSeconds(3);

    private static final Map<String, String> KEY_BY_TYPE =
            Map.of("kubernetes.io/dockerconfigjson", ".dockerconfigjson", "kubernetes.io/dockercfg", ".dockercfg");

    private record Reading(Keyring keyring, String problem, long at) {}

    private final KubernetesClient client;
    private final String operatorNamespace;
    private final String jobsNamespace;
    private final Map<String, Shelf> shelves = new ConcurrentHashMap<>();

    public PullSecrets(KubernetesClient client, String operatorNamespace, String jobsNamespace) {
        this.client = client;
        this.operatorNamespace = operatorNamespace;
        this.jobsNamespace = jobsNamespace;
    }

    public String jobsNamespace() {
        return jobsNamespace;
    }

    /** Blocks. Gives only the logins for this image. */
    public RegistryLogins find(String namespace, ImageName image) {
        Reading reading = shelves.computeIfAbsent(namespace, Shelf::new).reading();
        List<RegistryLogins.Login> logins = reading.keyring().loginsFor(image);
        String advice = logins.isEmpty()
                ? "If it is private, the ServiceAccount default in the namespace " + namespace
                        + " needs imagePullSecrets for its registry."
                : "The pull secrets of the namespace " + namespace + " were tried.";
        return new RegistryLogins(logins, (advice + " " + reading.problem()).strip());
    }

    private final class Shelf {
        private final String namespace;
        private @Nullable Reading last;

        Shelf(String namespace) {
            this.namespace = namespace;
        }

        synchronized Reading reading() {
            if (last == null || System.nanoTime() - last.at() > KEPT.toNanos()) {
                var keyring = new Keyring();
                last = new Reading(keyring, fill(keyring), System.nanoTime());
            }
            return last;
        }

        /** Says what could not be read. That fails no pull of a public image. */
        private String fill(Keyring keyring) {
            try {
                var unread = new ArrayList<String>();
                ServiceAccount account = client.serviceAccounts()
                        .inNamespace(namespace)
                        .withName("default")
                        .get();
                for (var named : account == null ? List.<LocalObjectReference>of() : account.getImagePullSecrets()) {
                    if (!content(named.getName()).map(keyring::add).orElse(false)) {
                        unread.add(named.getName());
                    }
                }
                return unread.isEmpty()
                        ? ""
                        : "These are missing, or are no docker-registry Secrets: " + String.join(", ", unread) + ".";
            } catch (KubernetesClientException e) {
                if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                    throw new CallException(
                            CallException.Kind.UNAVAILABLE, "the API server did not give the pull secrets");
                }
                return "An admin must also let the operator read them: kubectl create rolebinding karve-env-reader"
                        + " --clusterrole=karve-env-reader --serviceaccount=" + operatorNamespace
                        + ":karve-operator --namespace=" + namespace;
            }
        }

        private Optional<String> content(@Nullable String name) {
            Optional<Secret> secret = Optional.ofNullable(name)
                    .filter(given -> given.matches("[a-z0-9][a-z0-9.-]*"))
                    .map(given -> client.secrets()
                            .inNamespace(namespace)
                            .withName(given)
                            .get());
            return secret.map(Secret::getType)
                    .map(KEY_BY_TYPE::get)
                    .flatMap(key -> secret.map(found -> found.getData().get(key)));
        }
    }
}
