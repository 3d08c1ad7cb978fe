package io.karve.crds.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = "!self.guardPods || has(self.guardImage)", message = "guardPods needs a guardImage")
public record KubeletSettings(
        @Default("false")
        @JsonPropertyDescription(
                "Whether compute nodes get the taint karve.io/compute=true:NoSchedule, which keeps ordinary pods away.")
        boolean taintComputeNodes,

        @Default("false")
        @JsonPropertyDescription(
                "Whether each compute node gets a pod with a disruption budget, so that kubectl drain waits for its jobs. A node takes jobs only while that pod is Ready.")
        boolean guardPods,

        @Size(min = 1)
        @JsonPropertyDescription("The image of the guard pods: any that has sleep on its PATH.")
        @Nullable
        String guardImage,

        @Pattern("^(Always|IfNotPresent|Never)$") @JsonPropertyDescription("The pull policy of that image.") @Nullable
        String guardImagePullPolicy,

        @JsonPropertyDescription("The names of Secrets in the operator's namespace to pull that image with.")
        List<String> guardImagePullSecrets) {

    static final KubeletSettings OFF = new KubeletSettings(false, false, null, null, List.of());

    public KubeletSettings {
        guardImagePullSecrets = requireNonNullElse(guardImagePullSecrets, List.of());
    }
}
