package io.karve.crds.node;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

public record NodeUpkeep(
        @JsonPropertyDescription("What the node had on the boot in bootId, and must have after the next.") @Nullable
        Equipment equipment,

        @JsonPropertyDescription("A reboot that scontrol has asked for.") @Nullable
        Reboot reboot,

        @JsonPropertyDescription("Present from a boot, or a loss of hardware, until the node has passed its checks.")
        @Nullable
        Check check,

        @JsonPropertyDescription("Where it stands in being powered down and up; absent while it is simply on.")
        @Nullable
        Power power) {
    public record Power(
            @Required
            @JsonPropertyDescription(
                    "REQUESTED, REQUESTED_ASAP, POWERING_DOWN, POWERED_DOWN, POWERING_UP, WAKE_FAILED or STAYED_ON.")
            String stage,

            @Required @JsonPropertyDescription("Who began that.")
            String by,

            @Required @JsonPropertyDescription("When.") Instant since,

            @JsonPropertyDescription("Whether an admin wants it on again.")
            boolean called,

            @JsonPropertyDescription("Why an admin asked, or what last went wrong in switching it.") @Nullable
            String reason) {}

    public record Equipment(
            @JsonPropertyDescription("Physical cores.") int cores,

            @JsonPropertyDescription("Memory, in megabytes of 2^20 bytes.")
            long memoryMegabytes,

            @JsonPropertyDescription("GPU cards that work.") int gpuCards) {}

    public record Reboot(
            @JsonPropertyDescription("Whether the node takes no more jobs meanwhile.")
            boolean asap,

            @Required @JsonPropertyDescription("What becomes of its outage afterwards: UNCHANGED, RESUME or DOWN.")
            String nextState,

            @JsonPropertyDescription("Why.") @Nullable String reason,
            @Required @JsonPropertyDescription("Who asked.") String by,
            @Required @JsonPropertyDescription("When.") Instant since,

            @JsonPropertyDescription("The boot that is to be ended; absent until the node is idle.") @Nullable
            String issuedOn) {}

    public record Check(
            @JsonPropertyDescription("Whether Karve had issued the reboot.")
            boolean planned,

            @JsonPropertyDescription("Whether there was no boot, and the node lost hardware while it ran.")
            boolean lost,

            @Required @JsonPropertyDescription("What the node had before.")
            Equipment before,

            @Required @JsonPropertyDescription("When the boot or the loss was noticed.")
            Instant since,

            @JsonPropertyDescription("Why the last try failed.") @Nullable
            String problem) {}
}
