package io.karve.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.CustomResourceInfo;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRule;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRuleBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.karve.crds.account.KarveAccount;
import io.karve.crds.account.KarveQos;
import io.karve.crds.cluster.KarveCluster;
import io.karve.crds.cron.KarveCronJob;
import io.karve.crds.job.KarveJob;
import io.karve.crds.node.KarveNode;
import io.karve.crds.partition.KarvePartition;
import io.karve.crds.reservation.KarveReservation;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fabric8's definition of a resource class, with what its annotations cannot say. */
final class Definitions {

    static final List<Class<? extends HasMetadata>> KINDS = List.of(
            KarveJob.class,
            KarvePartition.class,
            KarveNode.class,
            KarveCluster.class,
            KarveReservation.class,
            KarveAccount.class,
            KarveQos.class,
            KarveCronJob.class);
    private static final Path SCRATCH = Path.of("target");
    private static final long LONGEST_ITEM = 4096;
    private static final List<String> MUTABLE_JOB_FIELDS = List.of("ttlSecondsAfterFinished", "suspend");

    private Definitions() {}

    static CustomResourceDefinition of(Class<? extends HasMetadata> kind) throws IOException {
        new CRDGenerator()
                .customResources(CustomResourceInfo.fromClass(kind))
                .inOutputDir(SCRATCH.toFile())
                .generate();
        String yaml = Files.readString(SCRATCH.resolve(HasMetadata.getFullResourceName(kind) + "-v1.yml"));
        var definition = new KubernetesSerialization().unmarshal(yaml, CustomResourceDefinition.class);
        var version = definition.getSpec().getVersions().getFirst();
        orderColumns(version, kind);
        var root = version.getSchema().getOpenAPIV3Schema();
        var parts = root.getProperties();
        var types = ((ParameterizedType) kind.getGenericSuperclass()).getActualTypeArguments();
        describe(root, kind);
        describe(parts.get("spec"), (Class<?>) types[0]);
        describe(parts.get("status"), (Class<?>) types[1]);
        parts.get("spec").getProperties().values().forEach(Definitions::boundItems);
        // A field's default applies only where the object around it exists.
        parts.get("status").setDefault(JsonNodeFactory.instance.objectNode());
        if (kind == KarveJob.class) {
            moveRulesToTheirFields(parts.get("spec"));
            freeze(parts.get("spec"));
            // Each has one writer, so the API server need not track who owns its fields, which it does at every write.
            parts.get("status").setXKubernetesMapType("atomic");
            parts.get("spec").getProperties().get("submission").setXKubernetesMapType("atomic");
        } else if (kind == KarveReservation.class || kind == KarveCronJob.class) {
            // The API server refuses a default that breaks the spec's own rules.
            root.setRequired(List.of("spec"));
        } else {
            parts.get("spec").setDefault(JsonNodeFactory.instance.objectNode());
        }
        if (kind == KarveCronJob.class) {
            var template = parts.get("spec")
                    .getProperties()
                    .get("jobTemplate")
                    .getProperties()
                    .get("spec");
            template.getProperties().values().forEach(Definitions::boundItems);
            moveRulesToTheirFields(template);
        }
        if (kind == KarveCluster.class) {
            keyList(parts.get("spec"), "tenants", "namespace");
            keyList(parts.get("spec"), "users", "kubernetesUser");
        }
        if (kind == KarveAccount.class) {
            keyList(parts.get("spec"), "users", "name");
        }
        return definition;
    }

    private static void describe(JSONSchemaProps schema, Class<?> type) {
        schema.setDescription(type.getAnnotation(JsonClassDescription.class).value());
    }

    /** The API server refuses a rule over a list unless it can bound the rule's cost. */
    private static void boundItems(JSONSchemaProps field) {
        if (field.getMaxItems() != null
                && field.getItems().getSchema().getType().equals("string")) {
            field.getItems().getSchema().setMaxLength(LONGEST_ITEM);
        }
    }

    /** The generator sorts columns by their JSON path. */
    private static void orderColumns(CustomResourceDefinitionVersion version, Class<?> kind) {
        var names = Stream.of(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
                .map(AdditionalPrinterColumn::name)
                .toList();
        version.getAdditionalPrinterColumns().sort(Comparator.comparingInt(column -> names.indexOf(column.getName())));
    }

    /**
     * On the spec, because a rule on a field is skipped when the field is added or removed. The rules run at every write
     * of a status too, where comparing field by field would take as long as all the rest.
     */
    private static void freeze(JSONSchemaProps spec) {
        String fields = spec.getProperties().keySet().stream()
                .filter(field -> !MUTABLE_JOB_FIELDS.contains(field))
                .map(field -> "dyn(SPEC.?" + field + ")")
                .collect(Collectors.joining(", ", "[", "]"));
        spec.getXKubernetesValidations()
                .add(new ValidationRuleBuilder()
                        .withRule("self == oldSelf ||\n" + fields.replace("SPEC", "self") + " ==\n"
                                + fields.replace("SPEC", "oldSelf"))
                        .withMessage(
                                "a Job's spec cannot be changed, except "
                                        + String.join(" and ", MUTABLE_JOB_FIELDS)
                                        + "; create a Job with another name, or use scontrol to hold, release or requeue this one")
                        .build());
    }

    /** There a rule costs nothing where its field is absent. The generator would emit it twice from a record's component. */
    private static void moveRulesToTheirFields(JSONSchemaProps spec) {
        for (ValidationRule rule : List.copyOf(spec.getXKubernetesValidations())) {
            if (rule.getFieldPath() != null) {
                String field = rule.getFieldPath().substring(1);
                spec.getXKubernetesValidations().remove(rule);
                rule.setRule(rule.getRule()
                        .replace("!has(self." + field + ") || ", "")
                        .replace("self." + field, "self"));
                rule.setFieldPath(null);
                spec.getProperties().get(field).setXKubernetesValidations(List.of(rule));
            }
        }
    }

    /** Has the API server refuse two entries with the same key. */
    private static void keyList(JSONSchemaProps spec, String field, String key) {
        var list = spec.getProperties().get(field);
        list.setXKubernetesListType("map");
        list.setXKubernetesListMapKeys(List.of(key));
    }
}
