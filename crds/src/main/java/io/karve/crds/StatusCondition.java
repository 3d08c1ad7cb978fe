package io.karve.crds;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.time.Instant;

/** A condition in the usual Kubernetes form, which {@code kubectl wait} and GitOps tools read. */
public record StatusCondition(
        @Required @JsonPropertyDescription("What the condition is about.")
        String type,

        @Required @JsonPropertyDescription("True, False or Unknown.")
        String status,

        @Required @JsonPropertyDescription("Why, in one word.")
        String reason,

        @Required @JsonPropertyDescription("Why, in a sentence.")
        String message,

        @Required @JsonPropertyDescription("When the status last changed.")
        Instant lastTransitionTime) {}
