package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;

public record JobOwner(
        @Required @JsonPropertyDescription("The user's name.")
        String name,

        @Required @Min(0) @Max(4294967295.0) @JsonPropertyDescription("The user's id.")
        long uid,

        @Required @Min(0) @Max(4294967295.0) @JsonPropertyDescription("The id of the user's primary group.")
        long gid,

        @Required @JsonPropertyDescription("The name of the user's primary group.")
        String group) {}
