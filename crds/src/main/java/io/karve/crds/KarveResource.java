package io.karve.crds;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.ParameterizedType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A resource that can always be read, if need be without some fields. The API server hands out what it stored under any
 * earlier schema, and one resource that failed to deserialize would fail the list and the watch of its whole kind.
 */
public abstract class KarveResource<S, T> extends CustomResource<S, T> {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    /** The paths that were left out, such as spec.timeouts, or all of the spec. */
    private transient List<String> unread = List.of();

    /** Why a part of the spec was left out, if one was. */
    public final Optional<String> specFlaw() {
        return flawAt("spec");
    }

    /** The same for the spec or the status. */
    public final Optional<String> flaw() {
        return specFlaw().or(() -> flawAt("status"));
    }

    /** The same for one path: spec, status, or a field of either. */
    public final Optional<String> flawAt(String path) {
        return unread.stream()
                .filter(left -> (left + ".").startsWith(path + ".") || path.startsWith(left + "."))
                .findFirst()
                .map(left -> left + " has a value that this version of Karve cannot read");
    }

    /** What stands in for the spec's fields that cannot be read. With none they are absent. */
    protected @Nullable S fallback() {
        return null;
    }

    @JsonSetter("spec")
    final void readSpec(JsonNode tree) {
        setSpec(read("spec", tree, typeOf(0), fallback()));
    }

    @JsonSetter("status")
    final void readStatus(JsonNode tree) {
        setStatus(read("status", tree, typeOf(1), null));
    }

    private void leaveOut(String path) {
        unread = Stream.concat(unread.stream(), Stream.of(path)).toList();
    }

    @SuppressWarnings("unchecked")
    private <P> Class<P> typeOf(int part) {
        return (Class<P>) ((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[part];
    }

    private <P> @Nullable P read(String part, JsonNode tree, Class<P> type, @Nullable P fallback) {
        var replaced = new HashSet<String>();
        while (true) {
            try {
                return JSON.convertValue(tree, type);
            } catch (IllegalArgumentException e) {
                String field = e.getCause() instanceof JsonMappingException cause
                                && !cause.getPath().isEmpty()
                        ? cause.getPath().getFirst().getFieldName()
                        : null;
                if (field == null || !(tree instanceof ObjectNode fields) || !replaced.add(field)) {
                    leaveOut(part);
                    return fallback;
                }
                leaveOut(part + "." + field);
                fields.set(
                        field,
                        fallback == null
                                ? null
                                : JSON.convertValue(fallback, JsonNode.class).get(field));
            }
        }
    }
}
