package io.karve.core.hardware;

import io.karve.jobspec.value.IndexSet;
import io.karve.jobspec.value.Memory;
import java.util.List;

/** What discovery found on a node. A core or GPU is named everywhere by its position in these lists. */
public record Hardware(List<Core> cores, Memory memory, List<Gpu> gpus) {
    /** A physical core, with the kernel's numbers for its hardware threads. */
    public record Core(int socket, int numa, IndexSet threads) {}

    /** A GPU, with its model in lower case ({@code v100-sxm2-16gb}) and its device file on the host. */
    public record Gpu(String model, int numa, String device) {}
}
