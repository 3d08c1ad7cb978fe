package io.karve.jobspec.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.karve.jobspec.value.ImageName;
import io.karve.jobspec.value.InvalidInputException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerOptionsTest {
    private static JobRequest request(String line) {
        JobCommand srun = JobCommand.srun();
        return srun.request(srun.parser().parse(List.of(line.split(" "))));
    }

    @ParameterizedTest
    @CsvSource({
        "registry.example.org#team/solver:1.2, registry.example.org, registry.example.org/team/solver:1.2",
        "docker://localhost:5000#solver, localhost:5000, localhost:5000/solver",
        "registry.example.org/team/solver, registry.example.org, registry.example.org/team/solver",
        "team/solver:v1, '', team/solver:v1",
        "python:3.12, '', python:3.12"
    })
    void imagesAreNamedAsInPyxisOrKubernetes(String given, String registry, String name) {
        ImageName image = request("--container-image=" + given).get(Field.IMAGE).orElseThrow();

        assertThat(image).hasToString(name).isEqualTo(ImageName.parse(name));
        assertThat(image.registry()).isEqualTo(registry);
    }

    @Test
    void theOptionsBecomeFields() {
        JobRequest request = request("--container-image a --container-mounts=/a,./b:/x//y/:ro,/c:/d:rw"
                + " --container-workdir=/x --no-container-mount-home --container-env=A,B --no-container-remap-root");

        assertThat(request.toMap())
                .isEqualTo(Map.of(
                        "image", "a",
                        "containerMounts", "/a:/a,./b:/x/y:ro,/c:/d",
                        "containerWorkdir", "/x",
                        "containerMountHome", "false",
                        "containerEnv", "A,B"));
        assertThat(ContainerWish.of(request).orElseThrow().keptVariables()).containsExactly("A", "B");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --container-image=./a.sqsh | not from a file
            --container-image=a.sqsh | not from a file
            --container-image=me@registry.example.org#a | leave out USER@
            --container-image=Solver | lower case
            --container-image=registry.example.org | starts a comment
            --container-image=a --container-mounts=/a:b | whole path
            --container-image=a --container-mounts=/a:/b/../.. | without ..
            --container-image=a --container-mounts=/a:/ | below /
            --container-image=a --container-mounts=/a://.karve/sh | nothing can be mounted in /.karve
            --container-image=a --container-mounts=/a:/b:ro+rshared | "rshared" is not supported
            --container-image=a --container-env=A=b | names of variables
            --container-mounts=/a:/b | need an image
            --container-writable | read-only
            --container-name=a | share one container
            --container-remap-root | its own user
            """)
    void whatCannotBeDoneIsRefusedWithTheReason(String line, String reason) {
        assertThatThrownBy(() -> ContainerWish.of(request(line)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(reason);
    }
}
