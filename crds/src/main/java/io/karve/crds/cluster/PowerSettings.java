package io.karve.crds.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = "has(self.redfish) != has(self.commands)", message = "give exactly one of redfish and commands")
@ValidationRule(
        value = "self.bootSeconds <= self.wakeTimeoutSeconds",
        fieldPath = ".wakeTimeoutSeconds",
        message = "must be at least bootSeconds")
public record PowerSettings(
        @JsonPropertyDescription(
                "Switches each node through its BMC, with the keys username, password and perhaps ca.crt of the Secret karve-bmc in the operator's namespace.")
        @Nullable
        Redfish redfish,

        @JsonPropertyDescription(
                "Command lines that /bin/sh runs as root on a login node, or failing that on another that is on. KARVE_NODE names the node to switch.")
        @Nullable
        Commands commands,

        @Default("" + IDLE)
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "Seconds without a job after which a node is powered down. With 0 only scontrol does that.")
        Integer idleSeconds,

        @Default("" + BOOT)
        @Min(1)
        @Max(86400)
        @JsonPropertyDescription(
                "Seconds from power-on until a node takes jobs. It is woken so long before it is needed.")
        Integer bootSeconds,

        @Default("" + WAKE_TIMEOUT)
        @Min(1)
        @Max(86400)
        @JsonPropertyDescription("Seconds after which a node that has not woken is marked down.")
        Integer wakeTimeoutSeconds,

        @Default("" + SHUTDOWN) @Min(1) @Max(86400) @JsonPropertyDescription("Seconds that a node may take to go off.")
        Integer shutdownSeconds,

        @Default("" + PER_MINUTE)
        @Min(1)
        @Max(MOST_PER_MINUTE)
        @JsonPropertyDescription("The most nodes that are powered down in any minute.")
        Integer downPerMinute,

        @Default("" + PER_MINUTE)
        @Min(1)
        @Max(MOST_PER_MINUTE)
        @JsonPropertyDescription("The most nodes that are powered up in any minute.")
        Integer upPerMinute,

        @Size(min = 1, max = 65536)
        @JsonPropertyDescription("Nodes that stay on when idle, as a host list such as n[1-4],gpu1.")
        @Nullable
        String keepNodes,

        @Size(max = 1000) @JsonPropertyDescription("Partitions whose nodes stay on when idle.")
        List<String> keepPartitions) {
    private static final int IDLE = 1800;
    private static final int BOOT = 300;
    private static final int WAKE_TIMEOUT = 900;
    private static final int SHUTDOWN = 180;
    private static final int PER_MINUTE = 60;
    private static final int MOST_PER_MINUTE = 100_000;

    public PowerSettings {
        idleSeconds = requireNonNullElse(idleSeconds, IDLE);
        bootSeconds = requireNonNullElse(bootSeconds, BOOT);
        wakeTimeoutSeconds = requireNonNullElse(wakeTimeoutSeconds, WAKE_TIMEOUT);
        shutdownSeconds = requireNonNullElse(shutdownSeconds, SHUTDOWN);
        downPerMinute = requireNonNullElse(downPerMinute, PER_MINUTE);
        upPerMinute = requireNonNullElse(upPerMinute, PER_MINUTE);
        keepPartitions = requireNonNullElse(keepPartitions, List.of());
    }

    @ValidationRule(
            value = "!has(self.address) || self.address.contains('{node}')",
            fieldPath = ".address",
            message = "must have {node} where the node's name goes")
    public record Redfish(
            @Size(max = 2048)
            @Pattern("^https://[A-Za-z0-9.:{}\\[\\]-]+(/[A-Za-z0-9._~/{}-]*)?$")
            @JsonPropertyDescription(
                    "The BMC of each Node that has no bmc, such as https://{node}-bmc.example.org. Default: such nodes stay on.")
            @Nullable
            String address,

            @JsonPropertyDescription(
                    "Whether to accept any certificate, which gives the password to whoever can pose as a BMC. Default: false.")
            @Nullable
            Boolean insecureSkipTlsVerify) {}

    public record Commands(
            @Required
            @Size(min = 1, max = ScriptSettings.LONGEST)
            @Pattern(ScriptSettings.NO_SHEBANG)
            @JsonPropertyDescription("Powers the node down.")
            String down,

            @Required
            @Size(min = 1, max = ScriptSettings.LONGEST)
            @Pattern(ScriptSettings.NO_SHEBANG)
            @JsonPropertyDescription("Powers the node up.")
            String up) {}
}
