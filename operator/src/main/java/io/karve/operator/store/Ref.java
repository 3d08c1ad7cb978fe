package io.karve.operator.store;

import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/** One incarnation of a resource: another of the same name has another uid. */
public record Ref(
        String apiVersion,
        String kind,
        String plural,
        @Nullable String namespace,
        String name,
        String uid) {
    public static Ref of(HasMetadata resource) {
        var metadata = resource.getMetadata();
        return new Ref(
                resource.getApiVersion(),
                resource.getKind(),
                resource.getPlural(),
                metadata.getNamespace(),
                metadata.getName(),
                metadata.getUid());
    }

    /** As namespace/name, or the name alone. */
    public String key() {
        return namespace == null ? name : namespace + "/" + name;
    }

    String path() {
        return collection() + "/" + name;
    }

    String collection() {
        return "apis/" + apiVersion + (namespace == null ? "" : "/namespaces/" + namespace) + "/" + plural;
    }
}
