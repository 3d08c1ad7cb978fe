package io.karve.operator.accounts;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.karve.crds.KarveResource;
import io.karve.jobspec.value.InvalidInputException;
import io.karve.operator.loop.Feed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The stored specs of one kind by the name that jobs use, to be changed in place and then written back. */
final class Drafts<S, R extends KarveResource<S, ?>> {
    static final ObjectMapper MAPPER = new ObjectMapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    private static final String SLURM_NAME = "slurmName";
    private static final int LONGEST_NAME = 63;

    private final KubernetesClient client;
    private final Supplier<R> blank;
    private final Class<S> specType;
    private final Map<String, R> stored = new HashMap<>();
    private final Map<String, ObjectNode> specs = new TreeMap<>();

    Drafts(KubernetesClient client, Class<R> type, Supplier<R> blank, Class<S> specType) {
        this.client = client;
        this.blank = blank;
        this.specType = specType;
        client.resources(type).list().getItems().stream()
                // Writing one back would drop what could not be read.
                .filter(resource -> resource.specFlaw().isEmpty())
                .sorted(Comparator.comparing(resource -> resource.getMetadata().getCreationTimestamp()))
                .forEach(resource -> {
                    ObjectNode spec = MAPPER.valueToTree(resource.getSpec());
                    String name =
                            spec.path(SLURM_NAME).asText(resource.getMetadata().getName());
                    stored.putIfAbsent(name, resource);
                    specs.putIfAbsent(name, spec);
                });
    }

    Map<String, ObjectNode> specs() {
        return specs;
    }

    ObjectNode add(String name) {
        if (!name.matches("[a-z0-9_][a-z0-9_.+-]*") || name.length() > LONGEST_NAME) {
            throw new InvalidInputException(
                    "\"" + name + "\" is no name; use up to " + LONGEST_NAME + " letters, digits and _ . + -");
        }
        ObjectNode spec = MAPPER.createObjectNode();
        if (!resourceName(name).equals(name)) {
            spec.put(SLURM_NAME, name);
        }
        specs.put(name, spec);
        return spec;
    }

    /** Kubernetes takes fewer characters than Slurm, and the hash keeps a_b apart from a-b. */
    private static String resourceName(String name) {
        String plain = name.replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
        return plain.equals(name) ? name : (plain.isEmpty() ? "" : plain + "-") + Integer.toHexString(name.hashCode());
    }

    private S typed(ObjectNode spec) {
        return MAPPER.convertValue(spec, specType);
    }

    /** As they stand. One that was broken already and is not being changed is passed over. */
    <C> List<C> read(BiFunction<String, S, C> reader) {
        var configs = new ArrayList<C>();
        specs.forEach((name, spec) -> {
            try {
                configs.add(reader.apply(name, typed(spec)));
            } catch (InvalidInputException e) {
                if (isChanged(name)) {
                    throw e;
                }
            }
        });
        return configs;
    }

    private boolean isChanged(String name) {
        return !Optional.ofNullable(specs.get(name))
                .map(this::typed)
                .equals(Optional.ofNullable(stored.get(name)).map(CustomResource::getSpec));
    }

    List<String> changed() {
        return Stream.concat(specs.keySet().stream(), stored.keySet().stream())
                .distinct()
                .filter(this::isChanged)
                .toList();
    }

    /** Each write holds only if the resource is as it was read. The feed hears at once, so that the next job does too. */
    void store(Feed<R> feed) {
        for (String name : changed()) {
            ObjectNode spec = specs.get(name);
            R resource = stored.get(name);
            if (resource == null) {
                R made = blank.get();
                made.setMetadata(
                        new ObjectMetaBuilder().withName(resourceName(name)).build());
                made.setSpec(typed(Objects.requireNonNull(spec)));
                feed.changed(client.resource(made).create());
            } else if (spec == null) {
                client.resource(resource).delete();
                feed.deleted(resource);
            } else {
                resource.setSpec(typed(spec));
                feed.changed(client.resource(resource).update());
            }
        }
    }
}
