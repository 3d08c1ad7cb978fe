package io.karve.crds.partition;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.karve.crds.Forms;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "!has(self.flagAfter) || string(self.flagAfter).matches('" + Forms.TIME + "')",
        fieldPath = ".flagAfter",
        message = "must be " + Forms.TIME_HINT)
@ValidationRule(
        value = "!has(self.endAfter) || string(self.endAfter).matches('" + Forms.TIME + "')",
        fieldPath = ".endAfter",
        message = "must be " + Forms.TIME_HINT)
public record IdleSpec(
        @JsonPropertyDescription("How long a job must be idle, or use far less than it holds, to be flagged: "
                + Forms.TIME_HINT + ". 0 is never. Default: 5 minutes.")
        @Nullable
        IntOrString flagAfter,

        @JsonPropertyDescription(
                "How long a job may be idle before it is cancelled: " + Forms.TIME_HINT + ". Default: it is not.")
        @Nullable
        IntOrString endAfter) {}
