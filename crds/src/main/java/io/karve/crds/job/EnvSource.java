package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** One entry of envFrom, in the form that a pod's has. */
@ValidationRule(
        value = "has(self.configMapRef) != has(self.secretRef)",
        message = "give exactly one of configMapRef and secretRef")
public record EnvSource(
        @JsonPropertyDescription("A ConfigMap.") @Nullable Named configMapRef,

        @JsonPropertyDescription("A Secret with the label karve.io/env=true.") @Nullable
        Named secretRef,

        @Size(max = 64) @Pattern("^[A-Za-z_][A-Za-z0-9_]*$") @JsonPropertyDescription("Put before each key.") @Nullable
        String prefix) {

    public record Named(
            @Required
            @Size(max = 253)
            @Pattern("^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$")
            @JsonPropertyDescription("Its name, in the Job's namespace.")
            String name,

            @JsonPropertyDescription("Whether the job may start without it.") @Nullable
            Boolean optional) {}
}
