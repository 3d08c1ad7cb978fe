package io.karve.crds;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.lang.reflect.ParameterizedType;
import java.util.HashSet;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A resource that can always be read, if need be without some fields. The API server hands out what it stored under any
 * earlier schema, and one resource that failed to deserialize would fail the list and the watch of its whole kind.
 */
public abstract class KarveResource<S, T> extends CustomResource<S, T> {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private transient @Nullable String specFlaw;
    private transient @Nullable String statusFlaw;

    /** Why a part of the spec was left out, if one was. */
    public final Optional<String> specFlaw() {
        return Optional.ofNullable(specFlaw);
    }

    /** The same for the spec or the status. */
    public final Optional<String> flaw() {
        return specFlaw().or(() -> Optional.ofNullable(statusFlaw));
    }

    /** What stands in for the spec's fields that cannot be read. With none they are absent. */
    protected @Nullable S fallback() {
        return null;
    }

    @JsonSetter("spec")
    final void readSpec(JsonNode tree) {
        setSpec(read("spec", tree, typeOf(0), fallback(), flaw -> specFlaw = flaw));
    }

    @JsonSetter("status")
    final void readStatus(JsonNode tree) {
        setStatus(read("status", tree, typeOf(1), null, flaw -> statusFlaw = flaw));
    }

    @SuppressWarnings("unchecked")
    private <P> Class<P> typeOf(int part) {
        return (Class<P>) ((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[part];
    }

    private static <P> @Nullable P read(
            String part, JsonNode tree, Class<P> type, @Nullable P fallback, Consumer<String> flawed) {
        var replaced = new HashSet<String>();
        while (true) {
            try {
                return JSON.convertValue(tree, type);
            } catch (IllegalArgumentException e) {
                String field = e.getCause() instanceof JsonMappingException cause
                                && !cause.getPath().isEmpty()
                        ? cause.getPath().getFirst().getFieldName()
                        : null;
                if (replaced.isEmpty()) {
                    flawed.accept(part + (field == null ? "" : "." + field)
                            + " has a value that this version of Karve cannot read");
                }
                if (field == null || !(tree instanceof ObjectNode fields) || !replaced.add(field)) {
                    return fallback;
                }
                fields.set(
                        field,
                        fallback == null
                                ? null
                                : JSON.convertValue(fallback, JsonNode.class).get(field));
            }
        }
    }
}
