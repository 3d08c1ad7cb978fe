package io.karve.crds.job;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.karve.crds.account.PreemptionSpec;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record JobStart(
        @Required @JsonPropertyDescription("When the nodes were given.")
        Instant time,

        @Required @JsonPropertyDescription("The partition that they were given in.")
        String partition,

        @JsonPropertyDescription("The account that the attempt is charged to.") @Nullable
        String account,

        @JsonPropertyDescription("The attempt's QOS.") @Nullable
        String qos,

        @JsonPropertyDescription("The time limit, with the partition's default filled in; 0 is unlimited.")
        long timeLimitSeconds,

        @JsonPropertyDescription("When it was suspended before its last resumption.") @Nullable
        List<Suspension> suspensions,

        @JsonPropertyDescription("Since when it is suspended, if it is.") @Nullable
        Instant suspendedSince,

        @Required @JsonPropertyDescription("The nodes, as a host list.")
        String nodeList,

        @Required @JsonPropertyDescription("Each node's part of the job. The script runs on the first.")
        List<NodeShare> shares,

        @JsonPropertyDescription("What an hour of the attempt costs, by the partition's billing when it started.")
        double pricePerHour,

        @JsonPropertyDescription("The licences that it holds, such as ansys:4.") @Nullable
        String licenses,

        @JsonPropertyDescription("Present once it must make way for another job.") @Nullable
        Preempted preempted,

        @JsonPropertyDescription("The parts of a heterogeneous job. Each has so many of the shares, in their order.")
        @Nullable
        List<Part> parts,

        @JsonPropertyDescription("The last call for a checkpoint, by a command or a drain.") @Nullable
        CheckpointCalled checkpoint) {

    public record CheckpointCalled(
            @Required @JsonPropertyDescription("How many calls there have been.")
            int number,

            @Required @JsonPropertyDescription("SAVE; or MIGRATE or DRAIN, after which the job is requeued.")
            String purpose,

            @JsonPropertyDescription("The nodes that the next attempt keeps off.") @Nullable
            String avoid) {}

    public record Part(
            @Required @JsonPropertyDescription("The part's partition.")
            String partition,

            @JsonPropertyDescription("How many nodes it has.")
            int nodes,

            @JsonPropertyDescription("What an hour of it costs.")
            double pricePerHour) {}

    public record Preempted(
            @Required @JsonPropertyDescription("The id of the job that it makes way for.")
            long by,

            @Required @JsonPropertyDescription("Requeue, Cancel or Suspend.")
            PreemptionSpec.Mode mode,

            @Required @JsonPropertyDescription("When that was decided.")
            Instant time,

            @Required @JsonPropertyDescription("When its grace ends.")
            Instant due) {}

    public record Suspension(
            @Required @JsonPropertyDescription("When it was suspended.")
            Instant from,

            @Required @JsonPropertyDescription("When it was resumed.")
            Instant until) {}

    public record NodeShare(
            @Required @JsonPropertyDescription("The node's name.")
            String node,

            @Required @JsonPropertyDescription("The boot of the node that the share was given on; a reboot voids it.")
            String bootId,

            @Required
            @JsonPropertyDescription("The physical cores, by their position in the Node's hardware, such as 0-3,8.")
            String cores,

            @JsonPropertyDescription(
                    "What the job sees as CPUs: its cores, or their threads where the partition counts those.")
            int cpus,

            @JsonPropertyDescription("The memory, in megabytes of 2^20 bytes.")
            long memoryMegabytes,

            @Required @JsonPropertyDescription("The GPUs, by their position in the Node's hardware; empty for none.")
            String gpus,

            @JsonPropertyDescription("How many tasks.") int tasks,

            @JsonPropertyDescription("The Node's own resources, such as scratch:100G.") @Nullable
            String gres,

            @JsonPropertyDescription("The device files of those resources.") @Nullable
            List<String> devices) {}
}
