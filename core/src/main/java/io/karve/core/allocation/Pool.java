package io.karve.core.allocation;

import io.karve.core.site.PartitionConfig;
import io.karve.jobspec.value.TimeLimit;
import java.util.List;

/** A partition with its nodes, in host list order. One that does not exist has none. */
public record Pool(PartitionConfig config, List<Host> hosts, boolean exists) {
    static Pool missing(String name) {
        return new Pool(
                new PartitionConfig(
                        name,
                        false,
                        PartitionConfig.State.UP,
                        List.of(),
                        null,
                        TimeLimit.UNLIMITED,
                        null,
                        1,
                        null,
                        null,
                        null,
                        0,
                        false),
                List.of(),
                false);
    }
}
