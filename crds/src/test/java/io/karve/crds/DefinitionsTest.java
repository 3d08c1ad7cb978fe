package io.karve.crds;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class DefinitionsTest {
    private static final Path CHART = Path.of("../charts/karve/crds");
    private static final String HEADER = "# Generated from the records in the crds module by its DefinitionsTest.\n";

    @ParameterizedTest
    @FieldSource("io.karve.crds.Definitions#KINDS")
    void chartHoldsTheCurrentDefinition(Class<? extends HasMetadata> kind) throws IOException {
        var yaml = YAMLMapper.builder()
                .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
                .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
                .build();
        keepCurrent(
                CHART.resolve(HasMetadata.getPlural(kind) + ".yaml"),
                HEADER + yaml.writeValueAsString(Definitions.of(kind)));
    }

    @Test
    void manualHoldsTheCurrentFields() throws IOException {
        var definitions = new ArrayList<CustomResourceDefinition>();
        for (var kind : Definitions.KINDS) {
            definitions.add(Definitions.of(kind));
        }
        keepCurrent(Path.of("../docs/reference/resources.md"), ResourcesPage.of(definitions));
    }

    /** Rewrites a stale file as it fails, so the next run passes and the change is there to commit. */
    private static void keepCurrent(Path file, String current) throws IOException {
        String committed = Files.readString(file);
        if (!committed.equals(current)) {
            Files.writeString(file, current);
        }
        assertThat(committed)
                .withFailMessage("%s was stale and has been rewritten; commit it", file)
                .isEqualTo(current);
    }

    @ParameterizedTest
    @FieldSource("io.karve.crds.Definitions#KINDS")
    void everyFieldIsDescribed(Class<? extends HasMetadata> kind) throws IOException {
        assertThat(fields(kind))
                .allSatisfy((path, field) ->
                        assertThat(field.getDescription()).as(path).endsWith("."));
    }

    /** One stored number that does not fit its Java field would break the operator's watch of the whole kind. */
    @ParameterizedTest
    @FieldSource("io.karve.crds.Definitions#KINDS")
    void everyNumberInASpecIsBounded(Class<? extends HasMetadata> kind) throws IOException {
        var numbers = fields(kind);
        numbers.entrySet()
                .removeIf(field -> !field.getKey().startsWith(".spec")
                        || !"integer".equals(field.getValue().getType()));

        assertThat(numbers).isNotEmpty().allSatisfy((path, field) -> {
            assertThat(field.getMinimum()).as(path).isNotNull();
            assertThat(field.getMaximum()).as(path).isNotNull();
        });
    }

    private static Map<String, JSONSchemaProps> fields(Class<? extends HasMetadata> kind) throws IOException {
        var fields = new TreeMap<String, JSONSchemaProps>();
        collect(
                "",
                Definitions.of(kind)
                        .getSpec()
                        .getVersions()
                        .getFirst()
                        .getSchema()
                        .getOpenAPIV3Schema(),
                fields);
        return fields;
    }

    private static void collect(String path, JSONSchemaProps schema, Map<String, JSONSchemaProps> fields) {
        fields.put(path, schema);
        var object = schema.getItems() == null ? schema : schema.getItems().getSchema();
        object.getProperties().forEach((name, field) -> collect(path + "." + name, field, fields));
    }
}
