package io.karve.crds.node;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;

/** The counts repeat what the lists say, for people and for printer columns. */
public record NodeHardware(
        @JsonPropertyDescription("How many processor sockets.")
        int sockets,

        @JsonPropertyDescription("How many NUMA nodes.") int numaNodes,
        @JsonPropertyDescription("How many physical cores.") int coreCount,

        @JsonPropertyDescription("How many hardware threads.")
        int threadCount,

        @JsonPropertyDescription("How many GPUs.") int gpuCount,

        @JsonPropertyDescription("The memory, in megabytes of 2^20 bytes.")
        long memoryMegabytes,

        @Required @JsonPropertyDescription("The physical cores. A job's share names them by their position here.")
        List<Core> cores,

        @Required @JsonPropertyDescription("The GPUs. A job's share names them by their position here.")
        List<Gpu> gpus) {
    public static NodeHardware of(List<Core> cores, int threadCount, long memoryMegabytes, List<Gpu> gpus) {
        int sockets = (int) cores.stream().map(Core::socket).distinct().count();
        int numaNodes = (int) cores.stream().map(Core::numa).distinct().count();
        return new NodeHardware(
                sockets, numaNodes, cores.size(), threadCount, gpus.size(), memoryMegabytes, cores, gpus);
    }

    public record Core(
            @JsonPropertyDescription("The socket that it is on.")
            int socket,

            @JsonPropertyDescription("Its NUMA node.") int numa,

            @Required @JsonPropertyDescription("The kernel's numbers for its hardware threads, such as 0,32.")
            String threads) {}

    public record Gpu(
            @Required @JsonPropertyDescription("The model, in lower case.")
            String model,

            @JsonPropertyDescription("The NUMA node that it is attached to.")
            int numa,

            @Required @JsonPropertyDescription("Its device file on the host.")
            String device) {}
}
