package io.karve.crds.account;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

public record AccountUser(
        @Required @Size(min = 1, max = 256) @JsonPropertyDescription("The Unix user.")
        String name,

        @Default("1")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "The user's part of the account's share, against that of its other users and sub-accounts.")
        Integer shares,

        @JsonProperty("default")
        @JsonPropertyDescription(
                "Whether the user's jobs come here when they name no account. If false, only when the user has no other.")
        @Nullable
        Boolean isDefault,

        @JsonPropertyDescription("The QOS that this user may ask for, in place of the account's.") @Nullable
        List<String> qos,

        @JsonPropertyDescription("This user's default QOS, in place of the account's.") @Nullable
        String defaultQos,

        @JsonPropertyDescription("For this user's jobs, in place of the account's perUser.") @Nullable
        SharedLimits limits,

        @JsonPropertyDescription("For each job of this user, in place of the account's perJob.") @Nullable
        JobLimits perJob) {
    public AccountUser {
        shares = Objects.requireNonNullElse(shares, 1);
    }
}
