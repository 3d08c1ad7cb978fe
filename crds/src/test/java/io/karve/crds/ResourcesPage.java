package io.karve.crds;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The manual's reference to the resources, made from their definitions. */
final class ResourcesPage {
    private static final String HEAD = """
            <!-- Generated from the records in the crds module by its DefinitionsTest. -->
            # Resources

            Karve's state is these kinds of resource, in the API group `karve.io/v1`. You write the `spec`, and only the operator
            writes the `status`. `kubectl explain kpart.spec` and the like give the same text.

            ```yaml
            apiVersion: karve.io/v1
            kind: Job
            metadata: {name: simulate}
            spec:
              nodes: 2
              memory: 4G
              timeLimit: 30
              script: srun hostname
            ```

            Use the short names, since `kubectl get jobs` and `kubectl get nodes` mean Kubernetes' own kinds. `kubectl get karve`
            lists them all. Sizes are in powers of 1024.

            | Kind | Short name | Scope |
            |---|---|---|
            """;

    /** A bound beyond this is only that of the field's Java type. */
    private static final double UNBOUNDED = Integer.MAX_VALUE;

    private final StringBuilder page = new StringBuilder(HEAD);

    /** Where each set of fields, with their descriptions, was first listed. */
    private final Map<Map<String, String>, String> listed = new HashMap<>();

    private ResourcesPage() {}

    static String of(List<CustomResourceDefinition> definitions) {
        var writer = new ResourcesPage();
        definitions.forEach(writer::list);
        definitions.forEach(writer::describe);
        return writer.page.toString();
    }

    private void list(CustomResourceDefinition definition) {
        var names = definition.getSpec().getNames();
        row(
                link(names.getKind()),
                code(names.getShortNames().getFirst()),
                definition.getSpec().getScope());
    }

    private void describe(CustomResourceDefinition definition) {
        String kind = definition.getSpec().getNames().getKind();
        var root = definition.getSpec().getVersions().getFirst().getSchema().getOpenAPIV3Schema();
        var spec = root.getProperties().get("spec");
        page.append("\n## %s\n\n%s\n\n%s\n\n| Spec | Takes | Meaning |\n|---|---|---|\n"
                .formatted(kind, root.getDescription(), spec.getDescription()));
        listed.put(descriptions(spec), link(kind) + "'s spec");
        fields(kind, "", spec);
        page.append("\n| Status | Meaning |\n|---|---|\n");
        descriptions(root.getProperties().get("status")).forEach((name, text) -> row(code(name), text));
    }

    private void fields(String kind, String prefix, JSONSchemaProps object) {
        new TreeMap<>(object.getProperties()).forEach((name, field) -> {
            var inner = field.getItems() == null ? field : field.getItems().getSchema();
            String path = prefix + name;
            String earlier = inner.getProperties().isEmpty()
                    ? null
                    : listed.putIfAbsent(descriptions(inner), link(kind) + "'s " + code(path));
            String meaning = field.getDescription() + standard(field.getDefault());
            row(
                    code(path),
                    takes(field, object.getRequired().contains(name)),
                    earlier == null ? meaning : meaning + " The fields are those of the " + earlier + ".");
            if (earlier == null) {
                fields(kind, path + (field.getItems() == null ? "." : "[]."), inner);
            }
        });
    }

    private static Map<String, String> descriptions(JSONSchemaProps object) {
        var descriptions = new TreeMap<String, String>();
        object.getProperties().forEach((name, field) -> descriptions.put(name, field.getDescription()));
        return descriptions;
    }

    private static String takes(JSONSchemaProps field, boolean required) {
        var words = new ArrayList<String>();
        if (!field.getEnum().isEmpty()) {
            words.add(field.getEnum().stream().map(one -> code(one.asText())).collect(Collectors.joining(", ")));
        } else {
            words.add(
                    switch (String.valueOf(field.getType())) {
                        case "null" -> "number or text";
                        case "string" -> "text";
                        case "array" -> "list";
                        case "object" -> field.getProperties().isEmpty() ? "map" : "object";
                        default -> field.getType();
                    });
        }
        if (field.getMinimum() != null && field.getMinimum() > -UNBOUNDED) {
            words.add("from " + field.getMinimum().longValue());
        }
        if (field.getMaximum() != null && field.getMaximum() < UNBOUNDED) {
            words.add("to " + field.getMaximum().longValue());
        }
        if (field.getMaxItems() != null) {
            words.add("of up to " + field.getMaxItems());
        }
        return String.join(" ", words) + (required ? ", required" : "");
    }

    /** An object's default is only those of its fields. */
    private static String standard(JsonNode value) {
        return value == null || !value.isValueNode() ? "" : " Default: " + value.asText() + ".";
    }

    private void row(String... cells) {
        for (String cell : cells) {
            page.append("| ")
                    .append(cell.replace("|", "\\|").replace("*", "\\*"))
                    .append(' ');
        }
        page.append("|\n");
    }

    private static String link(String kind) {
        return "[%s](#%s)".formatted(kind, kind.toLowerCase(Locale.ROOT));
    }

    private static String code(String text) {
        return "`" + text + "`";
    }
}
