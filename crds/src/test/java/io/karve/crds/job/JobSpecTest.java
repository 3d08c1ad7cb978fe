package io.karve.crds.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.karve.jobspec.request.Field;
import io.karve.jobspec.request.FurtherParts;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobSpecTest {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();
    private static final JobSubmission SUBMISSION = new JobSubmission(
            7,
            new JobOwner("ada", 1000, 1000, "lab"),
            "login1",
            "n1",
            null,
            "/home/ada",
            "/home/ada/job.sh",
            18,
            -1,
            null,
            false,
            "H4sI");

    private static JobSpec stored(JobSpec spec) {
        return JSON.unmarshal(JSON.asJson(spec), JobSpec.class);
    }

    @Test
    void aCommandsRequestComesBackFromTheStoreAsItWas() {
        var request = Map.of(
                "nodes", "2-4", "tasks", "8", "memory", "500", "hold", "true", "requeue", "false", "name", "007",
                "comment", "");

        var spec = stored(JobSpec.submitted(request, "echo é".getBytes(UTF_8), List.of("a b"), SUBMISSION));

        assertThat(spec.request()).isEqualTo(request);
        assertThat(spec.tasks()).isEqualTo(8);
        assertThat(spec.script()).isEqualTo("echo é");
        assertThat(spec.args()).containsExactly("a b");
        assertThat(spec.submission()).isEqualTo(SUBMISSION);
    }

    @Test
    void theSpecHasEachFieldOfTheOptionTableAndNoOtherRequestField() throws IllegalAccessException {
        var request = new HashMap<String, String>();
        for (var constant : Field.class.getFields()) {
            if (constant.getGenericType() instanceof ParameterizedType type) {
                request.put(
                        ((Field<?>) constant.get(null)).name(),
                        type.getActualTypeArguments()[0].equals(Boolean.class) ? "true" : "2");
            }
        }
        // Only the operator sets it, on a task, which has no spec of its own.
        request.remove(Field.ARRAY_TASK.name());
        request.remove(Field.PART_SIZES.name());
        request.remove(Field.FURTHER_PARTS.name());

        assertThat(stored(JobSpec.submitted(request, new byte[] {'x'}, List.of(), SUBMISSION))
                        .request())
                .isEqualTo(request);
        assertThat(Stream.of(JobSpec.class.getRecordComponents())
                        .map(RecordComponent::getName)
                        .filter(name -> !request.containsKey(name)))
                .containsExactly(
                        "script",
                        "scriptBase64",
                        "args",
                        "env",
                        "envFrom",
                        "furtherParts",
                        "suspend",
                        "ttlSecondsAfterFinished",
                        "submission");
    }

    @Test
    void aScriptThatIsNotUtf8KeepsItsBytes() {
        byte[] script = "echo é".getBytes(ISO_8859_1);

        var spec = stored(JobSpec.submitted(Map.of(), script, List.of(), SUBMISSION));

        assertThat(spec.script()).isNull();
        assertThat(spec.scriptBytes()).isEqualTo(script);
    }

    @Test
    void numbersInYamlReachTheRequestAsText() {
        var spec = JSON.unmarshal(
                "{\"script\": \"hostname\", \"nodes\": 2, \"timeLimit\": 90, \"env\": {\"A\": \"1\"}}", JobSpec.class);

        assertThat(spec.request()).isEqualTo(Map.of("nodes", "2", "timeLimit", "90"));
    }

    @Test
    void aPartHasTheFieldsThatAreEachPartsOwn() {
        assertThat(Stream.of(JobPart.class.getRecordComponents()).map(RecordComponent::getName))
                .containsExactlyInAnyOrderElementsOf(
                        FurtherParts.OWN.stream().map(Field::name).toList());
    }
}
