package io.karve.crds.node;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.karve.crds.Forms;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("An admin's settings for the host. Its hardware is discovered, and is in the status.")
@ValidationRule(
        value = "!has(self.features) || self.features.all(f, f.matches('^[A-Za-z0-9][A-Za-z0-9_.:=/+-]*$'))",
        fieldPath = ".features",
        message = "each must be one word that starts with a letter or digit, and may also have _ . : = / + -")
@ValidationRule(
        value = "!has(self.mounts) || self.mounts.all(m, m.startsWith('/'))",
        fieldPath = ".mounts",
        message = "each must be an absolute path")
public record NodeSpec(
        @Size(max = 64) @JsonPropertyDescription("Words that jobs can ask for with --constraint, such as avx512.")
        List<String> features,

        @Size(max = 64)
        @JsonPropertyDescription(
                "Countable resources that jobs can ask for with --gres. GPUs are discovered, and are not listed here.")
        List<Gres> gres,

        @JsonPropertyDescription(
                "What is kept from jobs, for the system and for pods. What is not given here is worked out from the kubelet's reserve and the requests of the node's pods.")
        @Nullable
        Reserved reserved,

        @JsonPropertyDescription("Set this to let the node finish its jobs and take no more.") @Nullable
        Drain drain,

        @Size(max = 64)
        @JsonPropertyDescription("Paths that must be mounted before the node takes a job, besides the Cluster's.")
        List<String> mounts,

        @JsonPropertyDescription(
                "Whether this is a login node, which vouches for any user, admins too. Other nodes vouch only for users with a job on them. Default: whether the Kubernetes node has the label karve.node-restriction.kubernetes.io/login=true.")
        @Nullable
        Boolean login,

        @JsonPropertyDescription(
                "Whether the node runs jobs. Default: whether the Kubernetes node has the label karve.io/compute=true.")
        @Nullable
        Boolean compute,

        @JsonPropertyDescription("The size of its temporary disk, which jobs can require with --tmp: "
                + Forms.MEMORY_HINT + ". Default: 0.")
        @Nullable
        IntOrString tmpDisk,

        @Size(max = 2048)
        @Pattern("^https://[A-Za-z0-9.:\\[\\]-]+(/[A-Za-z0-9._~/-]*)?$")
        @JsonPropertyDescription(
                "The URL of its BMC, or of its Redfish system where the BMC has several. Default: by the Cluster's power.redfish.address.")
        @Nullable
        String bmc) {
    public static final NodeSpec DEFAULT =
            new NodeSpec(List.of(), List.of(), null, null, List.of(), null, null, null, null);

    public NodeSpec {
        features = requireNonNullElse(features, List.of());
        gres = requireNonNullElse(gres, List.of());
        mounts = requireNonNullElse(mounts, List.of());
    }

    @ValidationRule(
            value = "!has(self.memory) || string(self.memory).matches('" + Forms.MEMORY + "')",
            fieldPath = ".memory",
            message = "must be " + Forms.MEMORY_HINT)
    public record Reserved(
            @Min(0) @Max(Integer.MAX_VALUE) @JsonPropertyDescription("How many physical cores.") @Nullable
            Integer cores,

            @JsonPropertyDescription("How much memory: " + Forms.MEMORY_HINT + ".") @Nullable
            IntOrString memory) {}

    @ValidationRule(value = "has(self.count) != has(self.devices)", message = "give exactly one of count and devices")
    @ValidationRule(
            value = "!has(self.devices) || self.devices.all(d, d.startsWith('/'))",
            fieldPath = ".devices",
            message = "each must be an absolute path")
    public record Gres(
            @Required
            @Pattern("^[a-z][a-z0-9_.-]{0,62}$")
            @JsonPropertyDescription("What jobs call it, such as scratch.")
            String name,

            @JsonPropertyDescription(
                    "How much there is: a whole number, which may end in K, M, G, T or P for powers of 1024.")
            @Nullable
            IntOrString count,

            @Size(max = 256)
            @JsonPropertyDescription("One device file for each unit. A job can open only those that it is given.")
            @Nullable
            List<String> devices) {}

    public record Drain(
            @Required @Size(min = 1) @JsonPropertyDescription("Why, as sinfo -R shows it.")
            String reason) {}
}
